"""Cutting an answer into responses: a listing into pages, and anything too large for one response into pieces.

A cursor says what has been delivered, not where a list was cut. So any server can go on from it, and can tell when
the answer has changed so that going on would skip or repeat something.
"""

import hashlib
import json
from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple, Self

from pydantic import Field

from wellkept.operations.base import Request
from wellkept.transports.wire import Endpoint

_DIGEST = "[0-9a-f]{20}"
_START = "0" * 20
_ENVELOPE = 150  # characters: the names, brackets and cursor around the items or the piece
_PAGE_CHARACTERS = 2_000_000


class Paging(Request):
    """The query parameters that every route takes."""

    cursor: Annotated[str, Field(pattern=rf"^{_DIGEST}\.{_DIGEST}\.{_DIGEST}\.[0-9]{{1,10}}$")] | None = Field(
        default=None, description="The `next_cursor` of the previous response to this same request."
    )
    page_size: int = Field(default=1_000, ge=1, le=10_000, description="The most items in one page of a listing.")
    max_characters: Annotated[int, Field(ge=1_000)] | None = Field(
        default=None, description="No response is longer. A result or an item that does not fit comes in pieces."
    )


@dataclass(frozen=True, slots=True)
class Piece:
    """Part of the JSON text of one result or item. Join the pieces up to the last, then parse them."""

    text: str
    last: bool


class Cursor(NamedTuple):
    answer: str
    """Under which a server may still hold the whole answer."""
    after: str = _START
    """The mark of the last item that was delivered whole."""
    within: str = _START
    """The digest of the item that is coming in pieces."""
    offset: int = 0

    @classmethod
    def parse(cls, text: str) -> Self:
        answer, after, within, offset = text.split(".")
        return cls(answer, after, within, int(offset))

    def __str__(self) -> str:
        return ".".join(map(str, self))


class Answer:
    """A result as the JSON text of each of its items. A result that is not a listing is one item."""

    def __init__(self, endpoint: Endpoint, result: Any) -> None:
        self._is_listing = endpoint.is_listing
        items, field = result if endpoint.is_listing else [result], endpoint.operation.ordered_by
        self._texts = [endpoint.item.dump_json(item).decode() for item in items]
        self.characters = sum(map(len, self._texts))
        # An item's mark stands for it alone if items keep their places, and otherwise for all that precedes it too.
        self._marks = [_START]
        for item, text in zip(items, self._texts, strict=True):
            self._marks.append(digest(getattr(item, field) if field else self._marks[-1] + text))
        self._places = {mark: place for place, mark in enumerate(self._marks)}

    def continues(self, cursor: Cursor) -> bool:
        place = self._places.get(cursor.after)
        if place is None or not cursor.offset:
            return place is not None and (self._is_listing or place == 0)
        return any(cursor.offset < len(text) and digest(text) == cursor.within for text in self._texts[place:][:1])

    def response(self, cursor: Cursor, paging: Paging) -> tuple[str, bool]:
        """Return the body that follows `cursor`, and whether more remains."""
        start, limit = self._places[cursor.after], paging.max_characters
        if not self._is_listing and not cursor.offset and self.characters <= (limit or self.characters):
            return self._texts[0], False
        room = (limit or _PAGE_CHARACTERS) - _ENVELOPE
        if cursor.offset or (limit and start < len(self._texts) and len(self._texts[start]) > room):
            content, following = self._piece(cursor, start, room)
        else:
            content, following = self._items(cursor, start, room, paging.page_size)
        return f'{{{content},"next_cursor":{json.dumps(following and str(following))}}}', following is not None

    def _items(self, cursor: Cursor, start: int, room: int, page_size: int) -> tuple[str, Cursor | None]:
        items: list[str] = []
        for text in self._texts[start : start + page_size]:
            room -= len(text) + len(",")
            if items and room < 0:
                break
            items.append(text)
        return f'"items":[{",".join(items)}]', self._before(start + len(items), cursor)

    def _piece(self, cursor: Cursor, place: int, room: int) -> tuple[str, Cursor | None]:
        text = self._texts[place]
        size = min(room, len(text) - cursor.offset)
        while len(quoted := json.dumps(text[cursor.offset : cursor.offset + size], ensure_ascii=False)) > room:
            size = size * room // len(quoted)  # quoting has lengthened it
        end = cursor.offset + size
        last = end == len(text)
        following = self._before(place + 1, cursor) if last else cursor._replace(within=digest(text), offset=end)
        items = '"items":[],' if self._is_listing else ""
        return f'{items}"piece":{{"text":{quoted},"last":{json.dumps(last)}}}', following

    def _before(self, place: int, cursor: Cursor) -> Cursor | None:
        return Cursor(cursor.answer, self._marks[place]) if place < len(self._texts) else None


def digest(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=10).hexdigest()
