"""The words of one vault: where each occurs, and which are near a given word in meaning."""

from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from wellkept.language.kinds import kinds
from wellkept.language.words import has_spelling, stems
from wellkept.models.embedder import Embedder, Vectors, embed, unit
from wellkept.recall.columns import Column, Floats, Mask, Numbers
from wellkept.recall.nearest import Nearest

NEAREST = 32
"""How many of the vault's words may stand in for one word of a query."""
_NEAR = 0.2
_NAMES_A_KIND = 0.5
_MEMBER_STRENGTH = 0.6

# Some embedders give any two texts a cosine of 0.7. These words show what "unrelated" looks like to the one in use.
_UNRELATED = ("anchor", "biscuit", "verdict", "meadow", "algebra", "trumpet", "kidney", "invoice")

Matches: TypeAlias = list[dict[int, float]]
"""For each word of a query, the terms that may stand for it, each with its strength."""


@dataclass(frozen=True, slots=True)
class Occurrences:
    """Where the words of a query, or words near them, occur. Each array has a row for each occurrence."""

    word: Numbers
    """Which word of the query is matched."""
    part: Numbers
    strength: Floats
    """1 for the same stem, and less for any other."""
    asked: Mask
    """It is in a sentence that ends with a question mark."""

    def where(self, keep: Mask) -> "Occurrences":
        return Occurrences(self.word[keep], self.part[keep], self.strength[keep], self.asked[keep])


class Vocabulary:
    """Terms, which are numbered stems, with their postings and the vector of each one's first spelling."""

    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder
        self._term_of_word: dict[str, int] = {}
        self._term_of_stem: dict[str, int] = {}
        self._postings: list[array[int]] = []  # twice the part, plus one inside a question
        self._posted = 0
        self._spellings = Nearest(NEAREST)
        self._term_of_spelling = Column(np.intp)
        self._kinds = Nearest(NEAREST)
        self._kind_of_name: dict[str, int] = {}
        self._members: list[list[int]] = []
        self._chance: float | None = None

    def __len__(self) -> int:
        return len(self._postings)

    @property
    def nbytes(self) -> int:
        return self._spellings.nbytes + self._kinds.nbytes + 400 * len(self._term_of_word) + 5 * self._posted

    def learn(self, words: Iterable[str]) -> None:
        """Give each of these distinct words a term. Nothing changes if the embedder fails."""
        unseen = [word for word in words if word not in self._term_of_word]
        if not unseen:
            return
        stem_of = dict(zip(unseen, stems(unseen), strict=True))
        new: dict[str, str] = {}
        for word, stem in stem_of.items():
            if stem not in self._term_of_stem:
                new.setdefault(stem, word)
        spelt = {stem: word for stem, word in new.items() if has_spelling(word)}
        broader = {stem: kinds(stem) for stem in spelt}
        names = list(dict.fromkeys(name for of in broader.values() for name in of if name not in self._kind_of_name))
        vectors = self._embed([*spelt.values(), *names])

        for stem in new:
            self._term_of_stem[stem] = len(self._postings)
            self._postings.append(array("i"))
        self._term_of_word.update((word, self._term_of_stem[stem]) for word, stem in stem_of.items())
        self._spellings.vectors.extend(vectors[: len(spelt)])
        self._term_of_spelling.extend([self._term_of_stem[stem] for stem in spelt])
        self._kinds.vectors.extend(vectors[len(spelt) :])
        self._file_under_kinds(broader, names)

    def terms(self, words: Sequence[str]) -> NDArray[np.int32]:
        return np.fromiter(map(self._term_of_word.__getitem__, words), np.int32, len(words))

    def post(self, terms: NDArray[np.int32], postings: NDArray[np.int32]) -> None:
        """Add each posting to the list of its term."""
        order = terms.argsort(kind="stable")
        terms, grouped = terms[order], postings[order].tobytes()
        starts = np.flatnonzero(np.diff(terms, prepend=-1))
        bounds = pairwise([*(starts * postings.itemsize).tolist(), len(grouped)])
        for term, (start, end) in zip(terms[starts].tolist(), bounds, strict=True):
            self._postings[term].frombytes(grouped[start:end])
        self._posted += len(terms)

    def count(self, stem: str) -> int:
        term = self._term_of_stem.get(stem)
        return 0 if term is None else len(self._postings[term])

    def counts(self, terms: Iterable[int]) -> list[int]:
        return [len(self._postings[term]) for term in terms]

    def beyond_chance(self, cosines: Floats) -> Floats:
        """Rescale the embedder's cosines so that unrelated texts score about 0."""
        return (cosines - self._chance) / (1 - self._chance) if self._chance else cosines

    def matches(self, spellings: dict[str, str], spelt: Mask, vectors: Vectors) -> Matches:
        """Match each stem and, for those `spelt` in letters, the words near its unit vector or of its kind."""
        matches: Matches = [{} for _ in spellings]
        words, places = list(spellings.values()), np.flatnonzero(spelt).tolist()
        soft = [matches[place] for place in places], [words[place] for place in places], vectors[spelt]
        self._match_near(*soft)
        self._match_members(*soft)
        for match, stem in zip(matches, spellings, strict=True):
            if stem in self._term_of_stem:
                match[self._term_of_stem[stem]] = 1.0
        return matches

    def occurrences(self, matches: Matches, latest: int | None = None) -> Occurrences:
        """Where the matched terms occur: everywhere, or for each the `latest` so many times."""
        lists = [self._postings[term] for match in matches for term in match]
        if latest:
            lists = [postings if len(postings) <= latest else postings[-latest:] for postings in lists]
        sizes = np.fromiter(map(len, lists), np.intp, len(lists))
        postings = np.frombuffer(b"".join(lists), np.intc).astype(np.intp)
        words = np.arange(len(matches)).repeat([len(match) for match in matches])
        strengths = np.array([strength for match in matches for strength in match.values()], np.float32)
        return Occurrences(words.repeat(sizes), postings >> 1, strengths.repeat(sizes), postings & 1 == 1)

    def _match_near(self, matches: Matches, words: list[str], vectors: Vectors) -> None:
        for match, near in zip(matches, self._spellings.near(words, vectors, self._raw(_NEAR)), strict=True):
            strengths = ((self.beyond_chance(near.cosines) - _NEAR) / (1 - _NEAR)).clip(0, 0.99) ** 0.7
            match.update(zip(self._term_of_spelling.rows[near.rows].tolist(), strengths.tolist(), strict=True))

    def _match_members(self, matches: Matches, words: list[str], vectors: Vectors) -> None:
        for match, near in zip(matches, self._kinds.near(words, vectors, self._raw(_NAMES_A_KIND)), strict=True):
            for kind, cosine in zip(near.rows.tolist(), self.beyond_chance(near.cosines).tolist(), strict=True):
                strength = _MEMBER_STRENGTH * cosine
                match.update({term: strength for term in self._members[kind] if match.get(term, 0) < strength})

    def _raw(self, cosine: float) -> float:
        """The inverse of `beyond_chance`."""
        return cosine + (1 - cosine) * (self._chance or 0)

    def _file_under_kinds(self, broader: dict[str, list[str]], new_names: list[str]) -> None:
        for name in new_names:
            self._kind_of_name[name] = len(self._members)
            self._members.append([])
        for stem, names in broader.items():
            for name in names:
                self._members[self._kind_of_name[name]].append(self._term_of_stem[stem])

    def _embed(self, words: list[str]) -> Vectors:
        if self._chance is None:
            unrelated = unit(embed(self._embedder, _UNRELATED))
            pairs = (unrelated @ unrelated.T)[np.triu_indices(len(unrelated), 1)]
            self._chance = float(np.clip(pairs.mean(), 0, 0.95))
        return unit(embed(self._embedder, words)) if words else np.empty((0, 0), np.float32)
