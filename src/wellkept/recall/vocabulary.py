"""The words of one vault: where each occurs, and which are near a given word in meaning."""

from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from wellkept.language.kinds import kinds
from wellkept.language.words import STOP_WORDS, has_spelling, stems
from wellkept.models.embedder import Embedder, Vectors, embed, unit
from wellkept.recall.columns import Column, Floats, Mask, Numbers

NEAREST = 32
"""How many of the vault's words may stand in for one word of a query."""
_NEAR = 0.2
_NAMES_A_KIND = 0.5
_MEMBER_STRENGTH = 0.6

# Some embedders give any two texts a cosine of 0.7. These words show what "unrelated" looks like to the one in use.
_UNRELATED = ("anchor", "biscuit", "verdict", "meadow", "algebra", "trumpet", "kidney", "invoice")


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
        self._spellings = Column(np.float32)
        self._term_of_spelling = Column(np.intp)
        self._kinds = Column(np.float32)
        self._kind_of_name: dict[str, int] = {}
        self._members: list[list[int]] = []
        self._chance: float | None = None

    @property
    def nbytes(self) -> int:
        return self._spellings.nbytes + self._kinds.nbytes + 400 * len(self._term_of_word) + 5 * self._posted

    def learn(self, words: Iterable[str]) -> None:
        """Give each content word a term. Nothing changes if the embedder fails."""
        unseen = [word for word in dict.fromkeys(words) if word not in self._term_of_word and word not in STOP_WORDS]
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
        self._spellings.extend(vectors[: len(spelt)])
        self._term_of_spelling.extend([self._term_of_stem[stem] for stem in spelt])
        self._kinds.extend(vectors[len(spelt) :])
        self._file_under_kinds(broader, names)

    def post(self, words: Iterable[str], part: int, asked: bool) -> list[int]:
        """Record that words, already learnt, occur in `part`. Return the terms of those that are not stop words."""
        terms = [term for term in map(self._term_of_word.get, words) if term is not None]
        postings, posting = self._postings, 2 * part + asked
        for term in terms:
            postings[term].append(posting)
        self._posted += len(terms)
        return terms

    def count(self, stem: str) -> int:
        term = self._term_of_stem.get(stem)
        return 0 if term is None else len(self._postings[term])

    def parts_with(self, stem: str) -> Numbers:
        term = self._term_of_stem.get(stem)
        return np.array([] if term is None else self._postings[term], np.intp) >> 1

    def beyond_chance(self, cosines: Floats) -> Floats:
        """Rescale the embedder's cosines so that unrelated texts score about 0."""
        return (cosines - self._chance) / (1 - self._chance) if self._chance else cosines

    def find(self, query_stems: Sequence[str], spelt: Mask, vectors: Vectors) -> Occurrences:
        """Find each stem and, for those `spelt` in letters, the words near its unit vector or of its kind."""
        matches: list[dict[int, float]] = [{} for _ in query_stems]
        soft = [matches[word] for word in np.flatnonzero(spelt)]
        if soft and len(self._spellings):
            self._match_near(soft, vectors[spelt])
        if soft and len(self._kinds):
            self._match_members(soft, vectors[spelt])
        for match, stem in zip(matches, query_stems, strict=True):
            if stem in self._term_of_stem:
                match[self._term_of_stem[stem]] = 1.0
        return self._occurrences(matches)

    def _match_near(self, matches: list[dict[int, float]], vectors: Vectors) -> None:
        for match, cosines in zip(matches, self.beyond_chance(_cosines(vectors, self._spellings.rows)), strict=True):
            near = (cosines > _NEAR).nonzero()[0]
            if len(near) > NEAREST:
                near = near[cosines[near].argpartition(-NEAREST)[-NEAREST:]]
            strengths = np.minimum((cosines[near] - _NEAR) / (1 - _NEAR), 0.99) ** 0.7
            match.update(zip(self._term_of_spelling.rows[near].tolist(), strengths.tolist(), strict=True))

    def _match_members(self, matches: list[dict[int, float]], vectors: Vectors) -> None:
        cosines = self.beyond_chance(_cosines(vectors, self._kinds.rows))
        for cell in np.flatnonzero(cosines > _NAMES_A_KIND).tolist():
            word, kind = divmod(cell, len(self._kinds))
            match, strength = matches[word], _MEMBER_STRENGTH * float(cosines[word, kind])
            match.update({term: strength for term in self._members[kind] if match.get(term, 0) < strength})

    def _occurrences(self, matches: list[dict[int, float]]) -> Occurrences:
        lists = [self._postings[term] for match in matches for term in match]
        sizes = np.fromiter(map(len, lists), np.intp, len(lists))
        postings = np.frombuffer(b"".join(lists), np.intc).astype(np.intp)
        words = np.arange(len(matches)).repeat([len(match) for match in matches])
        strengths = np.array([strength for match in matches for strength in match.values()], np.float32)
        return Occurrences(words.repeat(sizes), postings >> 1, strengths.repeat(sizes), postings & 1 == 1)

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


def _cosines(few: Vectors, many: Vectors) -> Vectors:
    """Multiply in blocks too small for BLAS to share among threads, which on a busy machine costs milliseconds."""
    rows = max(min(2**18 // few.size, 128), 8)
    whole = len(many) - len(many) % rows
    products = np.empty((len(few), len(many)), np.float32)
    blocks = many[:whole].reshape(-1, rows, many.shape[1])
    np.matmul(few, blocks.mT, out=products[:, :whole].reshape(len(few), -1, rows).swapaxes(0, 1))
    products[:, whole:] = few @ many[whole:].T
    return products
