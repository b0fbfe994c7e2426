"""How a new statement bears on the ones that already stand."""

from enum import Enum

from wellkept.facts.statements import Statement
from wellkept.language.words import words

__all__ = ["Relation", "Standing"]


class Relation(Enum):
    RESTATES = "restates"
    REPLACES = "replaces"
    CONFLICTS = "conflicts"
    ENDS = "ends"


class Standing:
    """The statements that stand in one vault."""

    def __init__(self) -> None:
        self._standing: dict[int, tuple[list[str], Statement, str]] = {}

    def meet(self, key: int, statement: Statement, author: str) -> list[tuple[int, Relation]]:
        """Return how `statement` bears on each standing one. Afterwards it stands too, under `key`."""
        said, found = words(statement.text), []
        for other, (earlier_said, earlier, earlier_author) in self._standing.items():
            if said == earlier_said and author == earlier_author:
                found.append((other, Relation.RESTATES))
            elif "now" in said and said[:2] == earlier_said[:2] and statement.subject == earlier.subject:
                found.append((other, Relation.REPLACES))
        self._standing[key] = said, statement, author
        return found

    def discard(self, key: int) -> None:
        self._standing.pop(key, None)
