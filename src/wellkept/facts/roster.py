"""The versions that nothing has ended, among which a new claim looks for those that it bears on."""

from collections import defaultdict

from wellkept.facts.comparison import Relation, Standing
from wellkept.facts.statements import Statement
from wellkept.facts.versions import Version
from wellkept.storage.rows import Claim


class Roster:
    def __init__(self) -> None:
        self.start_again()

    def start_again(self) -> None:
        self._standing = Standing()
        self.pinned: dict[Version, None] = {}
        self._by_key: dict[str | None, dict[Version, None]] = defaultdict(dict)
        self._tickets: dict[Version, int] = {}
        self._holders: list[Version] = []
        """The version to which each ticket was given."""

    def __contains__(self, version: Version) -> bool:
        return version in self._tickets

    def with_key(self, key: str | None) -> list[Version]:
        return list(self._by_key.get(key, ()))

    def admit(self, version: Version) -> dict[Version, Relation]:
        """Add a version, and return how its words relate to those that were here before."""
        ticket = self._tickets[version] = len(self._holders)
        self._holders.append(version)
        self.label(version)
        related = self._standing.meet(ticket, _statement(version.lead), version.lead.author)
        return {self._holders[other]: relation for other, relation in related}

    def label(self, version: Version, *, key: str | None = None, pinned: bool = False) -> None:
        """Give a version a key if it has none, and a pin."""
        version.key, version.pinned = version.key or key, version.pinned or pinned
        if version in self and version.key is not None:
            self._by_key[version.key][version] = None
        if version.pinned:
            self.pinned[version] = None

    def remove(self, version: Version) -> None:
        if (ticket := self._tickets.pop(version, None)) is not None:
            self._by_key.get(version.key, {}).pop(version, None)
            self._standing.discard(ticket)


def _statement(claim: Claim) -> Statement:
    return Statement(*(getattr(claim, name) for name in Statement.__match_args__))
