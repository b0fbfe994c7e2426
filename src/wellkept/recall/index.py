"""One vault's episodes, held in memory in the form that searching needs."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime, tzinfo
from typing import Any, NamedTuple

import numpy as np

from wellkept.language.dates import Period, find_periods
from wellkept.language.sentences import Span, sentences
from wellkept.language.words import STOP_WORDS, words
from wellkept.models.embedder import Embedder, Vectors
from wellkept.recall.columns import Column, Numbers, Table
from wellkept.recall.traits import Traits, traits
from wellkept.recall.vocabulary import Vocabulary

NONE = -1
"""In place of a neighbour or a speaker. Scores by entry end with a spare zero, which is what this then reads."""

_FIELDS = {
    **dict.fromkeys(("before", "after", "second_before", "second_after"), np.intp),
    **dict.fromkeys(("session", "speaker", "first_part", "parts"), np.intp),
    "at": np.float64,
    **dict.fromkeys(("alone", "assistant"), np.bool_),
    **dict.fromkeys(("position", "length", "novelty", "echo", *Traits._fields), np.float32),
}


@dataclass(frozen=True, slots=True)
class Entry:
    """One episode, with a unit vector for each of its parts. Without a session it stands alone."""

    text: str
    at: float
    session: Hashable | None
    speaker: str | None
    role: str
    spans: Sequence[Span]
    vectors: Vectors


class _Run(NamedTuple):
    """Words of one part that are all inside a question, or all outside one."""

    part: int
    words: list[str]
    asked: bool


@dataclass(slots=True)
class _Session:
    number: int
    size: int = 0
    last: int = NONE
    second_last: int = NONE
    terms: set[int] = field(default_factory=set)


class Index:
    """Entries, numbered from 0 in order of arrival. An entry that stands alone counts as a session of its own."""

    def __init__(self, embedder: Embedder) -> None:
        self.embedder = embedder
        self.vocabulary = Vocabulary(embedder)
        self.entries = Table(_FIELDS)
        self.vectors = Column(np.float32)
        self.entry_of_part = Column(np.intp)
        self.spans: list[Span] = []
        self.session_lengths = Column(np.float32)
        self.speakers_called: dict[str, list[int]] = {}
        """The speakers who have each word in their name."""
        self._speakers: dict[str, int] = {}
        self._sessions: dict[Hashable, _Session] = {}
        self._session_count = 0
        self._texts: list[str] = []
        self._periods: dict[tuple[int, tzinfo | None], list[Period]] = {}

    def __len__(self) -> int:
        return len(self.entries)

    @property
    def nbytes(self) -> int:
        """Roughly the memory held. A part's text, span and share of its session's terms come to about 800 bytes."""
        return self.vocabulary.nbytes + self.entries.nbytes + self.vectors.nbytes + 800 * len(self.spans)

    def neighbours(self, number: int) -> tuple[int | None, int | None]:
        """Return the entries just before and just after this one in its session."""
        before, after = int(self.entries["before"][number]), int(self.entries["after"][number])
        return None if before == NONE else before, None if after == NONE else after

    def periods_in(self, part: int, zone: tzinfo | None) -> list[Period]:
        """Return the periods that a part names. Few queries need them, so they are found on first use."""
        if (part, zone) not in self._periods:
            number = self.entry_of_part.rows[part]
            try:
                said = datetime.fromtimestamp(self.entries["at"][number], zone)
            except (ValueError, OverflowError, OSError):  # at the very edge of the calendar
                return []
            self._periods[part, zone] = find_periods(self._texts[number][slice(*self.spans[part])], said)
        return self._periods[part, zone]

    def add(self, entries: Iterable[Entry]) -> None:
        """Append entries. Nothing changes if the embedder fails."""
        read = [(entry, _runs(entry)) for entry in entries]
        if not read:
            return
        self.vocabulary.learn([word for _, runs in read for run in runs for word in run.words])
        first = len(self)
        self.entries.extend([self._enter(entry, runs) for entry, runs in read])
        self.vectors.extend(np.concatenate([entry.vectors for entry, _ in read]))
        numbers = np.arange(first, len(self))
        self.entry_of_part.extend(numbers.repeat(self.entries["parts"][first:]))
        self._link(numbers)
        self.session_lengths.extend(np.zeros(self._session_count - len(self.session_lengths)))
        np.add.at(self.session_lengths.rows, self.entries["session"][first:], self.entries["length"][first:])

    def _enter(self, entry: Entry, runs: list[_Run]) -> tuple[Any, ...]:
        """Post an entry's words, and return its row of `_FIELDS`."""
        number, first_part = len(self._texts), len(self.spans)
        self._texts.append(entry.text)
        self.spans += entry.spans
        said, terms = [], []
        for run in runs:
            said += run.words
            terms += self.vocabulary.post(run.words, first_part + run.part, run.asked)
        session = self._session(entry.session)
        known = len(session.terms)
        session.terms.update(terms)
        novelty = (len(session.terms) - known) / (len(terms) + 3)
        row = (
            *(session.last, NONE, session.second_last, NONE),
            *(session.number, self._speaker(entry), first_part, len(entry.spans)),
            *(entry.at, entry.session is None, entry.role == "assistant"),
            *(session.size, len(terms), novelty, 0, *traits(entry.text, said)),
        )
        session.size, session.last, session.second_last = session.size + 1, number, session.last
        return row

    def _link(self, numbers: Numbers) -> None:
        """Link new entries to the ones they follow, and note how closely each echoes the one before."""
        rows, vectors = self.entries, self.vectors.rows
        for backward, forward in (("before", "after"), ("second_before", "second_after")):
            linked = numbers[rows[backward][numbers] != NONE]
            rows[forward][rows[backward][linked]] = linked
        followers = numbers[rows["before"][numbers] != NONE]
        own, previous = rows["first_part"][followers], rows["first_part"][rows["before"][followers]]
        rows["echo"][followers] = self.vocabulary.beyond_chance(np.vecdot(vectors[own], vectors[previous]))

    def _session(self, key: Hashable | None) -> _Session:
        session = self._sessions.get(key)
        if session is None:
            session = _Session(self._session_count)
            self._session_count += 1
            if key is not None:
                self._sessions[key] = session
        return session

    def _speaker(self, entry: Entry) -> int:
        name = entry.speaker
        if not name or name == entry.role:
            return NONE
        if name not in self._speakers:
            self._speakers[name] = len(self._speakers)
            for word in set(words(name)) - STOP_WORDS:
                self.speakers_called.setdefault(word, []).append(self._speakers[name])
        return self._speakers[name]


def _runs(entry: Entry) -> list[_Run]:
    runs = []
    for part, (start, end) in enumerate(entry.spans):
        text = entry.text[start:end]
        if "?" in text:
            runs += [_Run(part, words(text[left:right]), text[right - 1] == "?") for left, right in sentences(text)]
        else:
            runs.append(_Run(part, words(text), False))
    return runs
