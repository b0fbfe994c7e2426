"""The standing statements, indexed so that the few worth comparing are found without looking at the rest."""

import math
from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wellkept.facts.comparison.reading import Reading
from wellkept.facts.statements import Statement
from wellkept.models.embedder import Vectors

DIMENSIONS = 128  # the leading dimensions of these vectors are a smaller embedding in their own right
RECENT = 256  # how far back a statement is found by its meaning alone
PER_TERM = 8  # how many of the latest statements with a stem are considered
_SHORTLIST = 8
_CANDIDATES = 3


@dataclass(frozen=True, slots=True)
class Entry:
    key: int
    turn: int
    """How many entries came before it."""
    statement: Statement
    author: str
    reading: Reading


@dataclass(frozen=True, slots=True)
class Candidate:
    """An earlier entry, and how it stands out from the others."""

    entry: Entry
    affinity: float
    lead: float
    """Its affinity less that of the best other candidate."""
    rarity: float
    """The sum, over shared stems, of one over the number of statements that have the stem."""
    crowd: int
    """How many statements stand."""


class Closeness(NamedTuple):
    turn: int
    affinity: float
    lead: float


def gist(reading: Reading) -> Vectors:
    vector = reading.vector[:DIMENSIONS]
    scaled: Vectors = vector / (float(vector @ vector) ** 0.5 + 1e-9)
    return scaled


def closest(
    now: int, turns: Sequence[int], cosines: Sequence[float], rarities: Mapping[int, float], crowd: int
) -> list[Closeness]:
    """Choose the few of these turns that are worth comparing with the statement of the turn `now`."""
    affinities = (
        cosine + 0.1 * min(rarities.get(turn, 0), 3) + 0.15 / (now - turn)
        for turn, cosine in zip(turns, cosines, strict=True)
    )
    if not (ranked := sorted(zip(affinities, turns, strict=True), reverse=True)):
        return []
    best, second = ranked[0][0], ranked[1][0] if len(ranked) > 1 else 0.0
    # The more statements there are, the more alike two of them will be by chance.
    floor = max(0.06 * math.log(crowd), best - 0.25)
    return [
        Closeness(turn, affinity, affinity - (best if rank else second))
        for rank, (affinity, turn) in enumerate(ranked[:_CANDIDATES])
        if affinity >= floor
    ]


class Shelf:
    def __init__(self) -> None:
        self._entries: dict[int, Entry] = {}
        self._turns_by_term: defaultdict[str, list[int]] = defaultdict(list)
        self._vectors = np.zeros((16, DIMENSIONS), np.float32)

    def add(self, entry: Entry) -> None:
        if entry.turn >= len(self._vectors):
            self._vectors = np.pad(self._vectors, ((0, entry.turn), (0, 0)))
        self._vectors[entry.turn] = gist(entry.reading)
        self._entries[entry.turn] = entry
        for term in entry.reading.terms:
            insort(self._turns_by_term[term], entry.turn)

    def remove(self, entry: Entry) -> None:
        del self._entries[entry.turn]
        self._vectors[entry.turn] = 0
        for term in entry.reading.terms:
            turns = self._turns_by_term[term]
            del turns[bisect_left(turns, entry.turn)]

    def near(self, entry: Entry) -> list[Candidate]:
        """Return the earlier entries that `entry`, the latest one added, most probably bears on."""
        rarities = self._sharing_terms(entry)
        turns = sorted(rarities, key=rarities.__getitem__)[-_SHORTLIST:]
        turns += [turn for turn in self._similar(entry) if turn not in turns]
        cosines = (self._vectors.take(turns, axis=0) @ self._vectors[entry.turn]).tolist()
        crowd = len(self._entries) - 1
        return [
            Candidate(self._entries[turn], affinity, lead, rarities.get(turn, 0), crowd)
            for turn, affinity, lead in closest(entry.turn, turns, cosines, rarities, crowd)
        ]

    def _sharing_terms(self, entry: Entry) -> dict[int, float]:
        rarities: dict[int, float] = {}
        for term in entry.reading.terms:
            turns = self._turns_by_term[term]
            if others := len(turns) - 1:
                rarity = 1 / others
                for turn in turns[-2 : -2 - (PER_TERM if others < 4 * PER_TERM else 2) : -1]:
                    rarities[turn] = rarities.get(turn, 0) + rarity
        return rarities

    def _similar(self, entry: Entry) -> list[int]:
        """Return the two recent entries nearest in meaning, and the one just before, which a pronoun may mean."""
        start = max(0, entry.turn - RECENT)
        if start == entry.turn:
            return []
        cosines = self._vectors[start : entry.turn] @ self._vectors[entry.turn]
        nearest = int(cosines.argmax())
        cosines[nearest] = -1
        turns = {start + nearest, start + int(cosines.argmax()), entry.turn - 1}
        return [turn for turn in turns if turn in self._entries]
