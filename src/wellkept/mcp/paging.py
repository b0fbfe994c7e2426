"""Fitting a result into a number of characters.

A long result is a series of JSON objects. Joining the texts and lists that have the same name gives the whole. No
state is kept: each call works the result out again, and its cursor vouches for what has been delivered.
"""

import hashlib
import json
import re
from bisect import bisect_right
from typing import Any, NamedTuple

from wellkept.errors import Conflict, InvalidInput
from wellkept.recall.lines import quote

Fields = dict[str, Any]

_CURSOR = re.compile(r"(\d{1,9})-(\d{1,9})-[0-9a-f]{12}")
_CURSOR_ROOM = 60
_SHORT = 200


class _Unit(NamedTuple):
    """A field, or one item of a list as a list of its own."""

    name: str
    value: Any

    def text(self) -> str:
        """What is cut into slices if the unit does not fit."""
        if isinstance(self.value, str):
            return self.value
        return encoded(self.value[0] if isinstance(self.value, list) and self.value else self.value)

    def slice(self, text: str, *, last: bool) -> Fields:
        if isinstance(self.value, str):
            return {self.name: text}
        return {"piece": {"of": self.name, "text": text, "last": last}}


def encoded(value: Any) -> str:
    """Return JSON on one line, in which no stored text can pass for a fence or a chat template's control token."""
    match value:
        case str():
            return quote(value)
        case dict():
            return "{" + ", ".join(f"{quote(name)}: {encoded(it)}" for name, it in value.items()) + "}"
        case list():
            return "[" + ", ".join(map(encoded, value)) + "]"
    return json.dumps(value)


def part_of(result: Fields, cursor: str, limit: int) -> Fields:
    """Return as much as fits of what follows `cursor`, with a `next_cursor` that is None at the end."""
    units = _units(result)
    index, offset = _position(units, cursor)
    part: Fields = {}
    room = whole_room = limit - _CURSOR_ROOM
    while index < len(units):
        name, value = unit = units[index]
        size = len(encoded({name: value}))
        if not offset and size <= room:
            part[name] = part[name] + value if name in part else value
            index, room = index + 1, room - size
            continue
        # What would fit the next part is not cut, and no item shares a part with a piece of another.
        if part and (size <= whole_room or not isinstance(value, str) or room < _SHORT):
            break
        text = unit.text()
        end = offset + _most_that_fits(unit, text[offset : offset + room], room)
        part |= unit.slice(text[offset:end], last=end == len(text))
        index, offset = (index + 1, 0) if end == len(text) else (index, end)
        break
    return part | {"next_cursor": _cursor(units, index, offset) if index < len(units) else None}


def shortened(result: Fields, limit: int) -> Fields:
    """Return the fields that fit, and name the others. For a write or an error, which cannot be asked for again.

    A field is whole or absent, since half a page could be written back as if it were all of it.
    """
    if len(encoded(result)) <= limit:
        return result
    kept, room = {}, limit - len(encoded({"omitted": list(result)}))
    for name, value in _short_first(result):
        if (size := len(encoded({name: value}))) <= room:
            kept[name], room = value, room - size
    return kept | {"omitted": [name for name in result if name not in kept]}


def _short_first(result: Fields) -> list[tuple[str, Any]]:
    return sorted(result.items(), key=lambda it: len(it[1]) > _SHORT if isinstance(it[1], str) else _has_items(it[1]))


def _has_items(value: object) -> bool:
    return isinstance(value, list) and bool(value)


def _units(result: Fields) -> list[_Unit]:
    return [
        _Unit(name, each)
        for name, value in _short_first(result)
        for each in ([[item] for item in value] if _has_items(value) else [value])
    ]


def _most_that_fits(unit: _Unit, text: str, room: int) -> int:
    def size(count: int) -> int:
        return len(encoded(unit.slice(text[:count], last=False)))

    return bisect_right(range(len(text) + 1), room, key=size) - 1


def _cursor(units: list[_Unit], index: int, offset: int) -> str:
    delivered = json.dumps([units[:index], units[index].text()[:offset]])
    return f"{index}-{offset}-{hashlib.sha256(delivered.encode()).hexdigest()[:12]}"


def _position(units: list[_Unit], cursor: str) -> tuple[int, int]:
    if not cursor:
        return 0, 0
    if not (found := _CURSOR.fullmatch(cursor)):
        raise InvalidInput("cursor: Give the next_cursor of the previous result as it is, or leave it out.")
    index, offset = int(found[1]), int(found[2])
    if index >= len(units) or cursor != _cursor(units, index, offset):
        raise Conflict("The result has changed since that cursor, or the arguments have. Start again without it.")
    return index, offset
