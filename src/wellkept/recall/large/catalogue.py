"""What a process knows of a large vault without holding its rows: the index, the labels and the ties."""

from dataclasses import replace

from wellkept.models.embedder import Embedder
from wellkept.recall.batch import Batch, Batcher, joined
from wellkept.recall.columns import Numbers
from wellkept.recall.large.index import LargeIndex
from wellkept.recall.large.labels import Labels, id_label, labels_of_claim, labels_of_episode
from wellkept.recall.large.rows import RowCache
from wellkept.recall.large.segment import Segment
from wellkept.recall.large.ties import Ties
from wellkept.recall.mirror import Memos, as_entry
from wellkept.storage.database import Database
from wellkept.storage.reader import read_claims, read_episodes
from wellkept.storage.rows import Claim, Episode
from wellkept.storage.segments import StoredSegment, read_segment, stored_segments
from wellkept.storage.vaults import StoredVault

LARGE = 8_192
"""A vault is large from this revision on. Each row takes one, and nearly all rows are episodes and claims."""
SEGMENT = 2_048
"""How many revisions a segment covers."""
_ROW_BYTES = 64 * 2**20


def is_large(revision: int) -> bool:
    return revision >= LARGE


def completes_a_segment(before: int, after: int) -> bool:
    return is_large(after) and before // SEGMENT < after // SEGMENT


class Catalogue:
    """It is loaded from the stored segments. Rows that no segment covers yet are worked through as they are found.

    That work depends on the rows alone, so every process makes the same segments, and any may store them.
    """

    def __init__(self, database: Database, vault: StoredVault, embedder: Embedder) -> None:
        self.settings, self.revision = vault.settings, 0
        self.rows = RowCache(database, vault.id)
        self.labels = Labels()
        self.ties = Ties(self.rows, self.labels)
        self.index = LargeIndex(embedder, lambda numbers: [episode.text for episode in self.episodes_at(numbers)])
        self.memos = Memos()
        self.unsaved: list[StoredSegment] = []
        """The segments that were made here, until they are seen to be stored."""
        self._begin_segment()

    @property
    def nbytes(self) -> int:
        parts = self.rows, self.labels, self.ties, self.index, self.memos
        return sum(part.nbytes for part in parts) + sum(len(segment.arrays) for segment in self.unsaved)

    def catch_up(self, database: Database, vault: StoredVault) -> None:
        self._make_room()
        if vault.revision <= self.revision:
            return
        crosses = self.revision // SEGMENT < vault.revision // SEGMENT
        stored = stored_segments(database, vault) if crosses or self.unsaved else {}
        while self.revision < vault.revision:
            end = (self.revision // SEGMENT + 1) * SEGMENT
            if not (self.revision == self._sealed and end in stored and self._load(database, vault, stored[end])):
                self._work_through(database, replace(vault, revision=min(end, vault.revision)))
                if self.revision == end:
                    self._seal()
        self.unsaved = [segment for segment in self.unsaved if segment.through not in stored]

    def episodes_at(self, numbers: Numbers | list[int]) -> list[Episode]:
        revisions = self.rows.of_episodes["revision"][numbers].tolist()
        self.rows.fetch(revisions)
        return [self.rows.episodes[revision] for revision in revisions]

    def episode(self, id: str) -> Episode | None:
        if id not in self.rows.by_id:
            self.rows.fetch(self.rows.sort_out(self.labels.of_any([id_label(id)]))[0])
        return self.rows.by_id.get(id)

    def _make_room(self) -> None:
        if self.rows.held_bytes > _ROW_BYTES:
            self.rows.forget()
            self.ties.forget()

    def _load(self, database: Database, vault: StoredVault, kept_at: int) -> bool:
        stored = read_segment(database, vault, kept_at)
        if stored is None or (segment := Segment.decode(stored)).after != self.revision:
            return False
        if segment.batch:
            self.index.extend(segment.batch)
        self.rows.of_episodes.extend(segment.episodes)
        self.rows.of_claims.extend(segment.claims)
        self.ties.extend(segment.ties)
        self.labels.extend(segment.labels)
        self.revision = segment.through
        self._begin_segment()
        return True

    def _work_through(self, database: Database, vault: StoredVault) -> None:
        if read := list(read_episodes(database, vault, self.revision)):
            self._batches.append(self._batcher.batch([as_entry(*row) for row in read]))
            self.index.extend(self._batches[-1])
            self._add_episodes([episode for episode, _ in read])
        self._add_claims(list(read_claims(database, vault, self.revision, _Quoted(self))))
        self.revision = vault.revision

    def _add_episodes(self, episodes: list[Episode]) -> None:
        self.rows.hold(episodes)
        recorded = [episode.recorded_at.timestamp() for episode in episodes]
        self.rows.of_episodes.extend({"revision": [it.revision for it in episodes], "recorded_at": recorded})
        for episode in episodes:
            self.labels.add(labels_of_episode(episode), episode.revision)

    def _add_claims(self, claims: list[Claim]) -> None:
        self.rows.hold((), claims)
        self.rows.of_claims.extend(
            {
                "revision": [claim.revision for claim in claims],
                "episode": [claim.episode.revision if claim.episode else 0 for claim in claims],
                "at": [claim.at.timestamp() for claim in claims],
            }
        )
        for claim in claims:
            self.ties.add(claim)
            self.labels.add(labels_of_claim(claim, self.settings), claim.revision)
            if claim.episode:
                self.labels.add([claim.episode.revision], claim.revision)

    def _seal(self) -> None:
        episodes = {name: column[self._first_episode :] for name, column in self.rows.of_episodes.rows.items()}
        claims = {name: column[self._first_claim :] for name, column in self.rows.of_claims.rows.items()}
        batch = joined(self._batches) if self._batches else None
        segment = Segment(self._sealed, self.revision, batch, episodes, claims, self.ties.seal(), self.labels.seal())
        self.unsaved.append(segment.encode())
        self._begin_segment()
        self._make_room()

    def _begin_segment(self) -> None:
        self._sealed = self.revision
        self._first_episode, self._first_claim = len(self.rows.of_episodes), len(self.rows.of_claims)
        self._batcher = Batcher()
        self._batches: list[Batch] = []


class _Quoted(dict[str, Episode]):
    """The episodes that new claims quote. A language model's claims can come long after theirs."""

    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue

    def __missing__(self, id: str) -> Episode:
        if (episode := self._catalogue.episode(id)) is None:
            raise KeyError(id)
        return episode
