"""The fenced block of text that goes into a prompt, filled up to a budget."""

import math
from collections.abc import Callable, Hashable
from typing import Any

from wellkept.recall.lines import CLOSING, OPENING

Place = tuple[Any, ...]
"""Lines and headings are shown in the order of their places."""


class Block:
    def __init__(self, budget: int | None, tokens: Callable[[str], int]) -> None:
        self._tokens = tokens
        self.room = math.inf if budget is None else budget - sum(map(self._cost, f"{OPENING}\n{CLOSING}".split("\n")))
        self._sections: dict[Hashable, tuple[str, dict[Place, str]]] = {}

    def __bool__(self) -> bool:
        return bool(self._sections)

    def put(self, section: Hashable, heading: str, place: Place, line: str) -> bool:
        """Add a line, or exchange the one at its place, if there is room. A heading is paid for with its first line."""
        _, lines = self._sections.get(section, (heading, {}))
        if self.room < math.inf:
            room = self.room + (self._cost(lines[place]) if place in lines else 0 if lines else -self._cost(heading))
            if len(line) > 4 * room or (cost := self._cost(line)) > room:  # the first spares counting a huge line
                return False
            self.room = room - cost
        lines[place] = line
        self._sections[section] = heading, lines
        return True

    def text(self) -> str:
        if not self._sections:
            return ""
        shown = [OPENING]
        for heading, lines in sorted(self._sections.values(), key=lambda section: min(section[1])):
            shown += heading, *(lines[place] for place in sorted(lines))
        return "\n".join((*shown, CLOSING))

    def _cost(self, line: str) -> int:
        return self._tokens(line) + 1  # and its line break
