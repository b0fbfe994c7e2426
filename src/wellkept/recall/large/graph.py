"""The entity graph of a large vault, of which a read loads the corner that it asks about."""

from collections.abc import Callable

from wellkept.facts.graph import Graph, entity_key
from wellkept.recall.large.labels import Labels, label
from wellkept.storage.rows import Claim, VaultSettings

_NEAR_NAMES = 20


class GrowingGraph(Graph):
    """`load` is given the revisions of claims, and must extend this graph with them."""

    def __init__(self, settings: VaultSettings, labels: Labels, load: Callable[[list[int]], None]) -> None:
        super().__init__(settings)
        self._labels, self._load = labels, load
        self._resolved: set[str] = set()

    def knows(self, name: str) -> bool:
        self._load(self._labels.of_any([label("name", entity_key(name))], latest=1))
        if not super().knows(name):  # so that the names which hold this one can be offered
            self._load(self._labels.of_any([label("in name", entity_key(name))], _NEAR_NAMES))
        return super().knows(name)

    def keys(self, name: str) -> list[str]:
        while unresolved := set(super().keys(name)) - self._resolved:
            self._resolved |= unresolved
            self._load(self._labels.of_any([label("link", key) for key in unresolved]))
            # Whether a nickname joins two names depends on who else goes by it.
            self._load(self._labels.of_any([label("link", key) for key in self._linked_to(unresolved)]))
        return super().keys(name)

    def claims_naming(self, name: str) -> list[Claim]:
        self._load(self._labels.of_any([label("name", key) for key in self.keys(name)]))
        return super().claims_naming(name)

    def mentions(self, name: str) -> int:
        return sum(self._labels.counts([label("name", key) for key in self.keys(name)]))

    def _has(self, key: str) -> bool:
        return super()._has(key) or any(self._labels.counts([label("name", key)]))

    def _linked_to(self, keys: set[str]) -> set[str]:
        ends = ({entity_key(link.subject or ""), entity_key(link.value or "")} for link in self._links)
        return {key for pair in ends if pair & keys for key in pair}
