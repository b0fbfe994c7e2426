"""Which claims of a large vault bear on which. Claims that are tied form a group, and a group's facts need no other.

Each claim is compared once, when it arrives, with the few nearest that stood when it was said.
"""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from wellkept.facts.comparers import Recorded, Related, statement_of
from wellkept.facts.comparison.judging import Judge, Relation
from wellkept.facts.comparison.reading import Lexicon, Reading
from wellkept.facts.comparison.shelf import DIMENSIONS, PER_TERM, RECENT, Candidate, Entry, closest, gist
from wellkept.facts.comparison.standing import SERIES, wording_of
from wellkept.facts.timeline import Timeline, said_order
from wellkept.recall.columns import Column, Numbers, Rows
from wellkept.recall.large.labels import Labels, id_label, label
from wellkept.recall.large.rows import RowCache
from wellkept.storage.rows import Claim

_RELATIONS = (None, Relation.RESTATES, Relation.REPLACES, Relation.CONFLICTS, Relation.ENDS)
"""A tie is a label under one claim's revision. Its value holds the other's revision and a place in this tuple."""
_CROWD = 3_000  # past this many, more statements make no chance likeness much likelier, since few are ever looked at
_SCALE = 127

Members: TypeAlias = dict[int, list[tuple[int, Relation]]]
"""Claims by revision, each with the revisions of earlier ones and how it relates to them."""


class _Group:
    def __init__(self) -> None:
        self.related: dict[str, Related] = {}
        self.timeline = Timeline((), Recorded(self.related))
        self.speaking: set[int] = set()


class Ties:
    """Claims are numbered in order of arrival, as in the rows of `RowCache.of_claims`."""

    def __init__(self, rows: RowCache, labels: Labels) -> None:
        self._rows, self._labels = rows, labels
        self._gists = Column(np.int8)
        self._until = Column(np.float64)
        """When each claim stopped speaking for its fact, by being repeated, replaced or withdrawn."""
        self._sealed = 0
        self._changes: dict[int, float] = {}
        self._folded: dict[int, _Group] = {}
        """The groups that have grown lately, so that a long history is not read again for each new version."""
        self._lexicon = Lexicon()
        self._readings: dict[int, Reading | None] = {}

    @property
    def nbytes(self) -> int:
        return self._gists.nbytes + self._until.nbytes + 2 * self._lexicon.vectors.nbytes + 2_000 * len(self._readings)

    def groups(self, claims: Iterable[int], known: set[int]) -> Members:
        """All the claims tied to these but not `known`."""
        found: Members = {}
        frontier = set(claims) - known
        while unseen := [revision for revision in frontier if revision not in found]:
            frontier = set()
            for revision, ties in zip(unseen, self._labels.of(unseen), strict=True):
                found[revision] = _relations(ties)
                frontier.update(tie // len(_RELATIONS) for tie in ties)
        return found

    def add(self, claim: Claim) -> None:
        """Tie the next claim, whose row is held already, to those that it bears on."""
        number, reading = len(self._until), self._read(claim) if claim.episode else None
        self._gists.extend([np.rint(gist(reading) * _SCALE) if reading else np.zeros(DIMENSIONS)])
        self._until.extend([math.inf if claim.episode else -math.inf])
        self._amend(claim)
        if claim.episode:
            self._tie_by_words(claim, number, reading)
        self._follow_timeline(claim)

    def seal(self) -> Rows:
        """Return what has been added since the last call, apart from the labels."""
        new, changes = slice(self._sealed, None), self._changes
        self._sealed, self._changes, self._readings = len(self._until), {}, {}
        return {
            "gists": self._gists.rows[new].reshape(-1, DIMENSIONS),
            "until": self._until.rows[new],
            "changed": np.array(list(changes), np.int64),
            "changed_to": np.array(list(changes.values()), np.float64),
        }

    def extend(self, sealed: Rows) -> None:
        self._gists.extend(sealed["gists"])
        self._until.extend(sealed["until"])
        self._until.rows[sealed["changed"]] = sealed["changed_to"]
        self._sealed = len(self._until)

    def forget(self) -> None:
        self._lexicon, self._readings, self._folded = Lexicon(), {}, {}

    def _tie_by_words(self, claim: Claim, number: int, reading: Reading | None) -> None:
        keyed = [] if claim.key is None else [label("key", claim.key)]
        for revision in self._labels.of_any(keyed, latest=1):
            self._tie(claim.revision, revision)
        self._labels.add(keyed, claim.revision)

        wording = label("wording", wording_of(statement_of(claim), claim.author, reading))
        shape = [label("template", reading.template)] if reading else []
        terms = [label("term", term) for term in reading.terms] if reading else []
        repeats, *of_words = self._standing([wording, *shape, *terms], claim)
        if repeats:
            self._relate(claim, self._claims(repeats[-1:])[0], Relation.RESTATES)
        elif reading and len(of_words[0]) < SERIES:
            for other, relation in self._compare(claim, number, reading, self._rarities(terms, of_words[1:])):
                self._relate(claim, other, relation)
        self._labels.add([wording, *shape, *terms], number)

    def _amend(self, claim: Claim) -> None:
        if claim.target is None:
            return
        ids = {claim.target, *claim.repeats}
        _, revisions = self._rows.sort_out(self._labels.of_any([*map(id_label, ids)]))
        self._rows.fetch(claims=revisions)
        for target in (it for it in map(self._rows.claims.__getitem__, revisions) if it.id in ids):
            self._tie(claim.revision, target.revision)

    def _standing(self, labels: list[int], claim: Claim) -> list[list[int]]:
        """Under each label, the latest claims that still stood when this one was said, or were said after it."""
        until, said = self._until.rows, claim.at.timestamp()
        return [[it for it in its if until[it] > said][-PER_TERM:] for its in self._labels.of(labels, 2 * PER_TERM)]

    def _rarities(self, terms: list[int], holders: list[list[int]]) -> dict[int, float]:
        rarities: dict[int, float] = {}
        for count, numbers in zip(self._labels.counts(terms), holders, strict=True):
            rarity = 1 / (len(numbers) if count <= 2 * PER_TERM else count) if numbers else 0
            for number in numbers:
                rarities[number] = rarities.get(number, 0) + rarity
        return rarities

    def _compare(
        self, claim: Claim, number: int, reading: Reading, rarities: dict[int, float]
    ) -> Iterator[tuple[Claim, Relation]]:
        numbers: Numbers = np.concatenate((np.arange(max(0, number - RECENT), number), np.array([*rarities], np.intp)))
        numbers = np.unique(numbers[self._until.rows[numbers] > claim.at.timestamp()])
        cosines = self._gists.rows.take(numbers, axis=0).astype(np.float32) @ gist(reading) / _SCALE
        # Nothing can come close that shares no word and is not among the few nearest in meaning.
        keep = [*numbers.searchsorted([*rarities]).tolist(), *cosines.argsort()[-2:].tolist(), len(numbers) - 1]
        keep = sorted(set(keep)) if len(numbers) else []
        lately = self._until.rows[max(0, number - 2 * _CROWD) : number]
        crowd = max(1, min(int(np.count_nonzero(lately > claim.at.timestamp())), _CROWD))
        near = closest(number, numbers[keep].tolist(), cosines[keep].tolist(), rarities, crowd)
        if not near:
            return
        entry = Entry(0, number, statement_of(claim), claim.author, reading)
        as_later = Judge(entry, self._lexicon)
        said, then = self._rows.of_claims["at"], claim.at.timestamp()
        near = [it for it in near if said[it.turn] > then or as_later.would_weigh(it.affinity, it.lead, crowd)]
        found = []
        for (turn, affinity, lead), other in zip(near, self._claims([it.turn for it in near]), strict=True):
            if its_reading := self._read(other):
                its = Entry(0, turn, statement_of(other), other.author, its_reading)
                weigher, earlier = as_later, its
                if _is_late(claim, other):
                    weigher, earlier = Judge(replace(its, turn=number), self._lexicon), replace(entry, turn=turn)
                candidate = Candidate(earlier, affinity, lead, rarities.get(turn, 0), crowd)
                if weigher.would_weigh(affinity, lead, crowd) and (verdict := weigher.weigh(candidate)):
                    found.append((verdict[0], other, verdict[1]))
        yield from ((other, relation) for _, other, relation in sorted(found, key=lambda it: it[0]))

    def _relate(self, claim: Claim, other: Claim, relation: Relation) -> None:
        earlier, later = sorted((claim, other), key=said_order)
        self._tie(later.revision, earlier.revision, relation)

    def _tie(self, later: int, earlier: int, relation: Relation | None = None) -> None:
        self._labels.add([later], earlier * len(_RELATIONS) + _RELATIONS.index(relation))
        self._labels.add([earlier], later * len(_RELATIONS))

    def _follow_timeline(self, claim: Claim) -> None:
        """Note which claims of its group now speak for a fact that nothing has ended: of each, the latest."""
        if not (ties := self._labels.of_any([claim.revision])):
            return
        group, *others = {self._folded.get(tie // len(_RELATIONS)) for tie in ties}
        if group is None or others or any(_is_late(claim, self._rows.claims[tie // len(_RELATIONS)]) for tie in ties):
            group, members = _Group(), self.groups([claim.revision], set())
        else:
            members = {claim.revision: _relations(ties)}
        self._rows.fetch(claims=members)
        held = self._rows.claims
        group.related.update(recorded(members, held))
        group.timeline.extend(held[revision] for revision in members)
        self._folded.update(dict.fromkeys(members, group))

        spoke = group.speaking | {it for it in members if self._until.rows[self._number(it)] == math.inf}
        group.speaking = {version.claims[-1].revision for version in group.timeline.unended}
        for revision in spoke ^ group.speaking:
            version = group.timeline.version_of(held[revision].id) if revision in spoke else None
            last = version.ending.claim if version and version.ending else claim
            number = self._number(revision)
            self._until.rows[number] = self._changes[number] = last.at.timestamp() if revision in spoke else math.inf

    def _number(self, revision: int) -> int:
        return int(self._rows.of_claims["revision"].searchsorted(revision))

    def _claims(self, numbers: list[int]) -> list[Claim]:
        revisions = self._rows.of_claims["revision"][numbers].tolist()
        self._rows.fetch(claims=revisions)
        return [self._rows.claims[revision] for revision in revisions]

    def _read(self, claim: Claim) -> Reading | None:
        if claim.revision not in self._readings:
            self._readings[claim.revision] = self._lexicon.read(claim.text)
        return self._readings[claim.revision]


def recorded(members: Members, claims: Mapping[int, Claim]) -> dict[str, Related]:
    """The same by id, as a timeline reads it."""
    return {
        claims[it].id: [(claims[other].id, how) for other, how in related] for it, related in members.items() if related
    }


def _is_late(claim: Claim, other: Claim) -> bool:
    return said_order(claim) < said_order(other)


def _relations(ties: list[int]) -> list[tuple[int, Relation]]:
    pairs = (divmod(tie, len(_RELATIONS)) for tie in ties)
    return [(other, relation) for other, code in pairs if (relation := _RELATIONS[code])]
