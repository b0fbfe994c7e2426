"""Finding the JSON in a reply, whatever it is wrapped in and wherever it is cut off."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Annotated, Any, NamedTuple

from pydantic import BaseModel, ConfigDict, StringConstraints, TypeAdapter, ValidationError, field_validator

from wellkept.models.llm import CallFailed

_REASONING = re.compile(r"\s*<(think|thinking|reasoning)>.*?(?:</\1>|\Z)", re.DOTALL | re.IGNORECASE)
_LIST = re.compile(r'(?P<keyed>"facts"\s*:\s*)\[|\[(?=\s*\{)')
_EMPTY_LIST = re.compile(r"\s*(?:```\w*\s*)?\[\s*\](?:\s*```)?\s*")
_SUMMARY = re.compile(r'"summary"\s*:\s*(?=")')
_BETWEEN_ENTRIES = re.compile(r"[\s,]*")
_DECODER = json.JSONDecoder(strict=False)  # models leave line breaks in strings

_Words = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=4_000)]
_Label = Annotated[str, StringConstraints(strip_whitespace=True, max_length=1_000)]


class Proposal(BaseModel):
    """One entry of a reply. It has no field for an id or an action, so a model cannot order anything."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True, defer_build=True)

    text: _Words
    quote: _Words
    message: int | None = None
    kind: _Label | None = None
    subject: _Label | None = None
    attribute: _Label | None = None
    value: _Label | None = None

    @field_validator("message", "kind", "subject", "attribute", "value", mode="wrap")
    @classmethod
    def _dropped_if_bad(cls, given: object, validate: Callable[[object], object]) -> object:
        """The text and the quote make a claim. A bad hint beside them does not spoil it."""
        try:
            return None if isinstance(given, bool) else validate(given)
        except ValueError:
            return None


class Listing(NamedTuple):
    proposals: list[Proposal | None]
    """None stands for an entry that is not a proposal."""
    complete: bool


def read_proposals(reply: str) -> Listing:
    """Return the last list of facts in `reply`, since any before it is a draft. Raise `CallFailed` if it has none."""
    answer = _without_reasoning(reply)
    if _EMPTY_LIST.fullmatch(answer):
        return Listing([], complete=True)
    listings = list(_listings(answer))
    if not listings:
        raise CallFailed("unusable")
    return listings[-1]


def read_summary(reply: str) -> str:
    answer = _without_reasoning(reply)
    try:
        *_, last = _SUMMARY.finditer(answer)
        summary: str = TypeAdapter(_Words).validate_python(_DECODER.raw_decode(answer, last.end())[0])
    except ValueError:
        raise CallFailed("unusable") from None
    return summary


def _without_reasoning(reply: str) -> str:
    return reply[found.end() :] if (found := _REASONING.match(reply)) else reply


def _listings(answer: str) -> Iterator[Listing]:
    position = 0
    while opening := _LIST.search(answer, position):
        entries, position, complete = _entries(answer, opening.end())
        proposals = [_proposal(entry) for entry in entries]
        if any(proposals) or (opening["keyed"] and not proposals):
            yield Listing(proposals, complete)


def _entries(answer: str, position: int) -> tuple[list[Any], int, bool]:
    """Read a list entry by entry, so that those before a cut are kept. Also return where and whether it ended."""
    entries: list[Any] = []
    while True:
        gap = _BETWEEN_ENTRIES.match(answer, position)
        position = gap.end() if gap else position
        if answer.startswith("]", position):
            return entries, position, True
        try:
            entry, position = _DECODER.raw_decode(answer, position)
        except (ValueError, RecursionError):
            return entries, len(answer), False
        entries.append(entry)


def _proposal(entry: Any) -> Proposal | None:
    try:
        return Proposal.model_validate(entry)
    except ValidationError:
        return None
