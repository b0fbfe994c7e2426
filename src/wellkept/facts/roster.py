"""The versions that nothing has ended, among which a new claim looks for those that it bears on."""

from collections import defaultdict
from collections.abc import Iterator

from wellkept.facts.comparers import Comparer
from wellkept.facts.comparison import Relation
from wellkept.facts.versions import Version


class Roster:
    def __init__(self, comparer: Comparer) -> None:
        self._comparer = comparer
        self.start_again()

    def start_again(self) -> None:
        self._comparer.start_again()
        self.pinned: dict[Version, None] = {}
        self._by_key: dict[str | None, dict[Version, None]] = defaultdict(dict)
        self._tickets: dict[Version, int] = {}
        self._issued = 0
        self.of_claim: dict[str, Version] = {}
        """The version that each claim asserts or, failing that, ended."""

    def __contains__(self, version: Version) -> bool:
        return version in self._tickets

    def __iter__(self) -> Iterator[Version]:
        return iter(self._tickets)

    def with_key(self, key: str | None) -> list[Version]:
        return list(self._by_key.get(key, ()))

    def admit(self, version: Version) -> dict[Version, Relation]:
        """Add a version, and return how its words relate to those that were here before."""
        self._tickets[version], self._issued = self._issued, self._issued + 1
        self.label(version)
        related: dict[Version, Relation] = {}
        for claim_id, relation in self._comparer.meet(self._tickets[version], version.lead):
            if (other := self.of_claim.get(claim_id)) and other is not version and other in self:
                related.setdefault(other, relation)
        return related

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
            self._comparer.discard(ticket)
