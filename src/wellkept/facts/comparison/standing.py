"""The statements that stand in one vault, and what each new one does to them."""

import math
from collections import Counter
from collections.abc import Hashable
from enum import Enum

from wellkept.facts.comparison import guards
from wellkept.facts.comparison.evidence import gather_evidence
from wellkept.facts.comparison.model import Model, Odds, shipped_model
from wellkept.facts.comparison.reading import Lexicon
from wellkept.facts.comparison.shelf import Candidate, Entry, Shelf
from wellkept.facts.statements import Statement
from wellkept.language.words import fold
from wellkept.models.embedder import Vectors

# How sure the classifier must be. A mistake that hides a fact needs more than one that only flags it.
_TO_RETIRE = 0.8
_TO_MERGE = 0.8
_TO_DISPUTE = 0.55
_TO_END = 0.7
_TO_END_DESPITE_NEWS = 0.97

_SMALL_VAULT = 30
_SERIES = 3  # this many standing statements of one template are records, not versions of each other


class Relation(Enum):
    RESTATES = "restates"
    """The same information."""
    REPLACES = "replaces"
    """The same subject and single-valued attribute, with a new value and a sign of change."""
    CONFLICTS = "conflicts"
    """An incompatible value, with no sign of change."""
    ENDS = "ends"
    """The earlier statement stops being true, and the later says nothing else worth keeping."""


class Standing:
    """The statements that stand in one vault. Answers depend only on the order of `meet` and `discard` calls."""

    def __init__(self, model: Model | None = None) -> None:
        self._model = model
        self._lexicon = Lexicon()
        self._shelf = Shelf()
        self._turn = 0
        self._entries: dict[int, Entry] = {}
        self._wordings: dict[int, Hashable] = {}
        self._keys_by_wording: dict[Hashable, list[int]] = {}
        self._templates: Counter[int] = Counter()

    def meet(self, key: int, statement: Statement, author: str) -> list[tuple[int, Relation]]:
        """Return how `statement` bears on each standing one, most certain first. Afterwards it stands, under `key`.

        `author` is who "I" is. Unrelated statements are left out, and so are those that it is unsure about.
        """
        self.discard(key)
        entry = self._shelve(key, statement, author)
        self._wordings[key] = wording = _wording(statement, author, entry)
        repeats = self._keys_by_wording.setdefault(wording, [])
        repeats.append(key)
        if len(repeats) > 1:
            return [(repeats[0], Relation.RESTATES)]
        return self._compare(entry) if entry else []

    def discard(self, key: int) -> None:
        """Let the statement under `key` stand no longer. An unknown key is ignored."""
        if (wording := self._wordings.pop(key, None)) is not None:
            self._keys_by_wording[wording].remove(key)
            if not self._keys_by_wording[wording]:
                del self._keys_by_wording[wording]
        if entry := self._entries.pop(key, None):
            self._shelf.remove(entry)
            self._templates[entry.reading.template] -= 1

    def _shelve(self, key: int, statement: Statement, author: str) -> Entry | None:
        if (reading := self._lexicon.read(statement.text)) is None:
            return None
        entry = self._entries[key] = Entry(key, self._turn, statement, author, reading)
        self._turn += 1
        self._shelf.add(entry)
        self._templates[reading.template] += 1
        return entry

    def _compare(self, entry: Entry) -> list[tuple[int, Relation]]:
        if self._templates[entry.reading.template] > _SERIES:
            return []
        model = self._model or shipped_model()
        tone, found = model.tone(entry.reading), []
        for candidate in self._shelf.near(entry):
            earlier = candidate.entry
            if not _worth_judging(candidate, tone) or guards.about_different_things(earlier.reading, entry.reading):
                continue
            evidence = gather_evidence(candidate, entry, self._lexicon.vectors)
            odds = model.judge(earlier.reading, entry.reading, tone, evidence)
            if relation := _decide(odds, earlier, entry):
                found.append((odds.unrelated, earlier.key, relation))
        return [(key, relation) for _, key, relation in sorted(found)]


def _wording(statement: Statement, author: str, entry: Entry | None) -> Hashable:
    """Return what an exact repeat has in common with `statement`."""
    # In a text that cannot be read, any word may mean "my".
    personal = entry is None or entry.reading.personal
    return (
        " ".join(fold(statement.text).split()).rstrip(".!。"),
        author if personal else None,
        statement.valid_from if statement.kind == "event" else None,
    )


def _worth_judging(candidate: Candidate, tone: Vectors) -> bool:
    """In a full vault, spare the classifier the pairs that are not close and do not sound like news of a change."""
    if candidate.crowd <= _SMALL_VAULT:
        return True
    unrelated, *related = tone.tolist()
    promise: float = candidate.affinity + 0.5 * min(candidate.lead, 0) + 0.06 * (max(related) - unrelated)
    return promise > min(0.1 * math.log(candidate.crowd), 0.7)


def _decide(odds: Odds, earlier: Entry, later: Entry) -> Relation | None:
    if odds.restates >= _TO_MERGE:
        return Relation.RESTATES if guards.may_restate(earlier, later) else None
    changed = odds.replaces + odds.ends
    incompatible = changed + odds.conflicts
    if earlier.author != later.author and (changed < _TO_RETIRE or odds.conflicts > changed):
        return Relation.CONFLICTS if incompatible >= _TO_DISPUTE and odds.ends < incompatible / 2 else None
    if incompatible < _TO_RETIRE:
        return None
    # An ending is not kept as a fact, so one with more to say than its verb is safer as a replacement.
    has_news = len(later.reading.terms.keys() - earlier.reading.terms.keys()) > 1
    if odds.ends >= (_TO_END_DESPITE_NEWS if has_news else _TO_END):
        return Relation.ENDS
    return Relation.REPLACES if changed >= odds.conflicts else Relation.CONFLICTS
