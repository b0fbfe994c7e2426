"""The rows of a large vault that have been fetched lately."""

from collections.abc import Iterable

import numpy as np

from wellkept.recall.columns import Numbers, Table
from wellkept.storage.database import Database
from wellkept.storage.reader import fetch_rows
from wellkept.storage.rows import Claim, Episode

_AT_ONCE = 5_000
_BYTES_PER_ROW = 1_200


class RowCache:
    """Every row's revision, and some of the rows. One row is one object for as long as nothing is forgotten."""

    def __init__(self, database: Database, vault_id: int) -> None:
        self._database, self._vault_id = database, vault_id
        self.of_episodes = Table({"revision": np.int64, "recorded_at": np.float64})
        self.of_claims = Table({"revision": np.int64, "episode": np.int64, "at": np.float64})
        """With the revision of each one's episode, or 0."""
        self.episodes: dict[int, Episode] = {}
        self.claims: dict[int, Claim] = {}
        self.by_id: dict[str, Episode] = {}
        self.held_bytes = 0

    @property
    def nbytes(self) -> int:
        return self.of_episodes.nbytes + self.of_claims.nbytes + self.held_bytes

    def hold(self, episodes: Iterable[Episode], claims: Iterable[Claim] = ()) -> None:
        for episode in episodes:
            self.episodes[episode.revision] = self.by_id[episode.id] = episode
            self.held_bytes += _BYTES_PER_ROW + len(episode.text)
        for claim in claims:
            self.claims[claim.revision] = claim
            self.held_bytes += _BYTES_PER_ROW + len(claim.text)

    def forget(self) -> None:
        self.episodes, self.claims, self.by_id, self.held_bytes = {}, {}, {}, 0

    def fetch(self, episodes: Iterable[int] = (), claims: Iterable[int] = ()) -> None:
        """Hold the rows at these revisions, and the episodes of the claims."""
        of_claims = sorted({revision for revision in claims if revision not in self.claims})
        quoted = self.episodes_of(of_claims).tolist() if of_claims else []
        of_episodes = sorted(
            {revision for revision in (*episodes, *quoted) if revision and revision not in self.episodes}
        )
        while of_episodes or of_claims:
            some_episodes, of_episodes = of_episodes[:_AT_ONCE], of_episodes[_AT_ONCE:]
            some_claims, of_claims = ([], of_claims) if of_episodes else (of_claims[:_AT_ONCE], of_claims[_AT_ONCE:])
            self.hold(*fetch_rows(self._database, self._vault_id, some_episodes, some_claims, self.by_id))

    def episodes_of(self, claims: list[int]) -> Numbers:
        """The revisions of these claims' episodes."""
        revisions: Numbers = self.of_claims["episode"][self.of_claims["revision"].searchsorted(claims)]
        return revisions

    def sort_out(self, revisions: list[int]) -> tuple[list[int], list[int]]:
        """Divide revisions into those of episodes and those of claims."""
        known = self.of_episodes["revision"]
        places = known.searchsorted(revisions).tolist()
        episodes = [
            it for it, place in zip(revisions, places, strict=True) if place < len(known) and known[place] == it
        ]
        return episodes, sorted(set(revisions).difference(episodes))
