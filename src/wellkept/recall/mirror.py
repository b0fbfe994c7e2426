"""A vault as this process holds it in memory, and the size-bounded cache of them."""

import functools
import os
import threading
from collections import Counter, OrderedDict, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime

import numpy as np

from wellkept.facts.graph import Graph
from wellkept.facts.timeline import Timeline
from wellkept.language.words import stems, words
from wellkept.models.embedder import Embedder, unit
from wellkept.models.tokens import count_tokens
from wellkept.recall.index import Entry, Index
from wellkept.storage.database import Database
from wellkept.storage.reader import read_claims, read_episodes
from wellkept.storage.rows import Action, Claim, Episode, Parts, VaultSettings
from wellkept.storage.vaults import StoredVault, find_vault

_BYTES_PER_EPISODE = 900
_BYTES_PER_CLAIM = 3_000
_MEMO_ENTRIES = 4_096


class Mirror:
    """A vault's rows, and the views of them. Each view catches up with the rows only when it is asked for."""

    def __init__(self, settings: VaultSettings, embedder: Embedder) -> None:
        self.settings = settings
        self.revision = 0
        self.episodes: list[Episode] = []
        self.numbers: dict[str, int] = {}
        """Each episode's place in `episodes`, which is its number in the index too."""
        self.claims: list[Claim] = []
        self.claims_in: dict[str, list[Claim]] = defaultdict(list)
        self.filed: dict[str, Episode] = {}
        """Each correction as filters see it: in the session of what it corrects, and at its time if that was wrong."""
        self._episode_of: dict[str, Episode] = {}
        self._by_id: dict[str, Episode] = {}
        self._by_text: dict[str, list[Episode]] = defaultdict(list)
        self._row_bytes = 0
        self._index = Index(embedder)
        self._unindexed: list[Parts] = []
        self._timeline, self._in_timeline = Timeline(), 0
        self._graph, self._in_graph = Graph(settings), -1
        # These remember their answers here, not process-wide, so that the words go when the vault does.
        self.stems = functools.lru_cache(_MEMO_ENTRIES)(_stem_set)
        self.tokens = functools.lru_cache(_MEMO_ENTRIES)(count_tokens)

    def catch_up(self, database: Database, vault: StoredVault) -> None:
        """Load the rows written since the last call. Agents write on every turn, so this must not start afresh."""
        if vault.revision <= self.revision:
            return
        for episode, parts in read_episodes(database, vault, self.revision):
            self.numbers[episode.id] = len(self.episodes)
            self.episodes.append(episode)
            self._by_id[episode.id] = episode
            if episode.role != "note":
                self._by_text[episode.text].append(episode)
            self._unindexed.append(parts)
            self._row_bytes += _BYTES_PER_EPISODE + len(episode.text) + len(parts.vectors)
        for claim in read_claims(database, vault, self.revision, self._by_id):
            self.claims.append(claim)
            if claim.episode:
                self._note(claim, claim.episode)
            self._row_bytes += _BYTES_PER_CLAIM + len(claim.text)
        self.revision = vault.revision

    def _note(self, claim: Claim, episode: Episode) -> None:
        self.claims_in[episode.id].append(claim)
        self._episode_of[claim.id] = episode
        if amended := self._episode_of.get(claim.target or ""):
            amended = self.filed.get(amended.id, amended)
            at = amended.at if claim.action is Action.CORRECT else episode.at
            self.filed[episode.id] = replace(episode, session=amended.session, origin=amended.origin, at=at)

    def latest_saying(self, texts: Iterable[str]) -> list[Episode]:
        """The latest message with each of these texts: the latest two for a text that is given twice, and so on."""
        return [episode for text, times in Counter(texts).items() for episode in self._by_text.get(text, [])[-times:]]

    def index(self) -> Index:
        if pending := self._unindexed:
            spans = sum(len(parts.spans) for parts in pending)
            stored = np.frombuffer(b"".join(parts.vectors for parts in pending), np.int8).reshape(spans, -1)
            vectors, entries, start = unit(stored.astype(np.float32)), [], 0
            for episode, parts in zip(self.episodes[-len(pending) :], pending, strict=True):
                role, end = "user" if episode.role == "note" else episode.role, start + len(parts.spans)
                at, its = episode.at.timestamp(), vectors[start:end]
                entries.append(Entry(episode.text, at, episode.session, episode.speaker, role, parts.spans, its))
                start = end
            self._index.add(entries)
            self._unindexed = []
        return self._index

    def timeline(self, known_at: datetime | None = None) -> Timeline:
        """The facts as they follow from every claim, or from those that were recorded by `known_at`."""
        if known_at and self.claims and known_at < self.claims[-1].recorded_at:
            return Timeline(claim for claim in self.claims if claim.recorded_at <= known_at)
        if unread := self.claims[self._in_timeline :]:
            # It is set aside while it reads, so that an interruption leaves no half-read timeline.
            timeline, self._timeline, self._in_timeline = self._timeline, Timeline(), 0
            timeline.extend(unread)
            self._timeline, self._in_timeline = timeline, len(self.claims)
        return self._timeline

    def graph(self) -> Graph:
        if self._in_graph < len(self.claims):
            self._graph.extend(self.claims[max(self._in_graph, 0) :], self.timeline())
            self._in_graph = len(self.claims)
        return self._graph

    @property
    def nbytes(self) -> int:
        memos = 2_500 * self.stems.cache_info().currsize + 400 * self.tokens.cache_info().currsize
        return 10_000 + self._row_bytes + self._index.nbytes + memos


def _stem_set(text: str) -> frozenset[str]:
    return frozenset(stems(words(text)))


class _Slot:
    def __init__(self, vault: StoredVault) -> None:
        self.identity = vault.id, vault.epoch
        self.turn = threading.Lock()
        self.mirror: Mirror | None = None
        self.nbytes = 0


class Mirrors:
    """Keeps the vaults that were read most recently, within `capacity` bytes. The latest one stays at any size."""

    def __init__(self, database: Database, embedder: Embedder, capacity: int) -> None:
        self._database, self._embedder, self._capacity = database, embedder, capacity
        self._slots: OrderedDict[str, _Slot] = OrderedDict()
        self._nbytes = 0
        self._lock, self._process = threading.Lock(), os.getpid()

    @contextmanager
    def current(self, name: str) -> Iterator[Mirror]:
        """Lend the vault as of its latest commit, by any process. One that does not exist is empty."""
        if self._process != os.getpid():  # the parent's other threads may have been in the middle of any of them
            self._lock, self._process = threading.Lock(), os.getpid()
            self.clear()
        vault = find_vault(self._database, name)
        if vault is None:
            self.drop(name)
            yield Mirror(VaultSettings.default(name), self._embedder)
            return
        slot = self._slot(name, vault)
        with slot.turn:
            # It is out of its slot while it loads, so a load that fails halfway leaves no half-filled mirror.
            mirror, slot.mirror = slot.mirror or Mirror(vault.settings, self._embedder), None
            mirror.catch_up(self._database, vault)
            slot.mirror = mirror
            yield mirror
            self._resize(name, slot, mirror.nbytes)

    def drop(self, name: str) -> None:
        with self._lock:
            if slot := self._slots.pop(name, None):
                self._nbytes -= slot.nbytes

    def clear(self) -> None:
        with self._lock:
            self._slots.clear()
            self._nbytes = 0

    def _slot(self, name: str, vault: StoredVault) -> _Slot:
        with self._lock:
            slot = self._slots.get(name)
            if slot is None or slot.identity != (vault.id, vault.epoch):
                self._nbytes -= slot.nbytes if slot else 0
                slot = self._slots[name] = _Slot(vault)
            self._slots.move_to_end(name)
            return slot

    def _resize(self, name: str, slot: _Slot, nbytes: int) -> None:
        with self._lock:
            if self._slots.get(name) is slot:
                self._nbytes += nbytes - slot.nbytes
                slot.nbytes = nbytes
            while self._nbytes > self._capacity and len(self._slots) > 1:
                self._nbytes -= self._slots.popitem(last=False)[1].nbytes
