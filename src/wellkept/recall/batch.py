"""Entries taken apart into what an index is made of. This is all the work on their text."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wellkept.language.sentences import Span, sentences
from wellkept.language.words import STOP_WORDS, stems, words
from wellkept.recall.columns import Rows
from wellkept.recall.traits import Traits, traits

FIELDS = {
    "at": np.float64,
    "assistant": np.bool_,
    "parts": np.intp,
    **dict.fromkeys(("length", "novelty", *Traits._fields), np.float32),
}


@dataclass(frozen=True, slots=True)
class Entry:
    """One episode, with a vector for each of its parts. Without a session it stands alone."""

    text: str
    at: float
    session: Hashable | None
    speaker: str | None
    role: str
    spans: Sequence[Span]
    vectors: NDArray[Any]


@dataclass(frozen=True, slots=True)
class Batch:
    """Some entries, without their text. Its words and parts are numbered from 0, so it depends on no other batch."""

    sessions: list[Hashable | None]
    speakers: list[str | None]
    fields: Rows
    spans: NDArray[np.int32]
    vectors: NDArray[Any]
    words: list[str]
    posted: NDArray[np.int32]
    """For each use of a word, in the order of the text, which word it is."""
    postings: NDArray[np.int32]
    """For each use, twice its part, plus one inside a question."""


class Batcher:
    """Makes one batch after another. It remembers what each session has been about, to tell what is new in it."""

    def __init__(self) -> None:
        self._stem_of: dict[str, str] = {}
        self._topics: dict[Hashable, set[str]] = defaultdict(set)

    def batch(self, entries: Sequence[Entry]) -> Batch:
        numbered, posted, postings, rows, first_part = dict[str, int](), list[int](), list[int](), [], 0
        for entry in entries:
            said, content = list[str](), list[str]()
            for part, run, asked in _runs(entry):
                kept = [word for word in run if word not in STOP_WORDS]
                said += run
                content += kept
                postings += [2 * (first_part + part) + asked] * len(kept)
            posted += [numbered.setdefault(word, len(numbered)) for word in content]
            first_part += len(entry.spans)
            size = len(entry.spans), len(content), self._novelty(entry.session, content)
            rows.append((entry.at, entry.role == "assistant", *size, *traits(entry.text, said)))
        columns = zip(FIELDS.items(), zip(*rows, strict=True), strict=True)
        return Batch(
            sessions=[entry.session for entry in entries],
            speakers=[None if entry.speaker == entry.role else entry.speaker for entry in entries],
            fields={name: np.array(values, dtype) for (name, dtype), values in columns},
            spans=np.array([span for entry in entries for span in entry.spans], np.int32),
            vectors=np.concatenate([entry.vectors for entry in entries]),
            words=list(numbered),
            posted=np.array(posted, np.int32),
            postings=np.array(postings, np.int32),
        )

    def _novelty(self, session: Hashable | None, content: list[str]) -> float:
        if unseen := [word for word in content if word not in self._stem_of]:
            self._stem_of.update(zip(unseen, stems(unseen), strict=True))
        topics = set[str]() if session is None else self._topics[session]
        known = len(topics)
        topics.update(map(self._stem_of.__getitem__, content))
        return (len(topics) - known) / (len(content) + 3)


def joined(batches: Sequence[Batch]) -> Batch:
    numbered, posted, postings, first_part = dict[str, int](), [], [], 0
    for batch in batches:
        renumbered = np.array([numbered.setdefault(word, len(numbered)) for word in batch.words], np.int32)
        posted.append(renumbered[batch.posted])
        postings.append(batch.postings + 2 * first_part)
        first_part += len(batch.spans)
    return Batch(
        sessions=[session for batch in batches for session in batch.sessions],
        speakers=[speaker for batch in batches for speaker in batch.speakers],
        fields={name: np.concatenate([batch.fields[name] for batch in batches]) for name in FIELDS},
        spans=np.concatenate([batch.spans for batch in batches]),
        vectors=np.concatenate([batch.vectors for batch in batches]),
        words=list(numbered),
        posted=np.concatenate(posted),
        postings=np.concatenate(postings),
    )


def _runs(entry: Entry) -> Iterator[tuple[int, list[str], bool]]:
    """Yield each part's number with its words, in runs that are all inside a question or all outside one."""
    for part, (start, end) in enumerate(entry.spans):
        text = entry.text[start:end]
        if "?" in text:
            yield from ((part, words(text[left:right]), text[right - 1] == "?") for left, right in sentences(text))
        else:
            yield part, words(text), False
