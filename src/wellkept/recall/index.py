"""One vault's episodes, held in memory in the form that searching needs."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from wellkept.language.sentences import Span
from wellkept.language.words import stems, words
from wellkept.models.embedder import Embedder, Vectors
from wellkept.recall.columns import Column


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


class Index:
    """Entries, numbered from 0 in order of arrival."""

    def __init__(self, embedder: Embedder) -> None:
        self.embedder = embedder
        self.vectors = Column(np.float32)
        self.parts: list[tuple[int, Span]] = []
        self.postings: dict[str, list[int]] = defaultdict(list)
        self._links: list[list[int | None]] = []
        self._last: dict[Hashable, int] = {}

    def __len__(self) -> int:
        return len(self._links)

    @property
    def nbytes(self) -> int:
        return 2 * self.vectors.nbytes

    def neighbours(self, number: int) -> tuple[int | None, int | None]:
        before, after = self._links[number]
        return before, after

    def add(self, entries: Iterable[Entry]) -> None:
        for entry in entries:
            number, before = len(self), self._last.get(entry.session)
            self._links.append([before, None])
            if before is not None:
                self._links[before][1] = number
            if entry.session is not None:
                self._last[entry.session] = number
            self.vectors.extend(entry.vectors)
            for start, end in entry.spans:
                for stem in set(stems(words(entry.text[start:end]))):
                    self.postings[stem].append(len(self.parts))
                self.parts.append((number, (start, end)))
