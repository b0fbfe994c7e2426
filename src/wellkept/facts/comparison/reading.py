"""A statement taken apart, once, into what comparisons need."""

import re
import zlib
from dataclasses import dataclass
from enum import IntFlag, auto
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from wellkept.facts.comparison import vocabulary
from wellkept.language.words import fold, stems
from wellkept.models.embedder import StaticEmbedder, Vectors, unit

DIMENSIONS = 256
LONGEST_STATEMENT = 800
"""A longer text says many things, so that no one change can retire it."""

_TOKEN = re.compile(r"[$£€¥]?[^\W_]+(?:(?:[-_./:@'’]|(?<=\d),(?=\d))[^\W_]+)*[%+#]*|[,;:.!?]")
_QUANTITY = re.compile(r"[$£€¥].*|.*%|[\d.,]+[a-z]{1,4}|\d+[.,:]\d.*")
_CLOCK = re.compile(r"\d\d?(?:[:.]\d\d)?[ap]m|\d\d?:\d\d")
_ORDINAL = re.compile(r"\d\d?(?:st|nd|rd|th)|(?:19|20)\d\d(?:-\d\d-\d\d)?")
_AMOUNT = re.compile(r"[$£€¥]?(\d+(?:\.\d+)?)(k?)")
# The extractor glosses "yesterday" with its date. The statement's validity says the same, and is compared instead.
_GLOSS = re.compile(r" \(\d{4}(?:-\d\d){0,2}(?: to [-\d]+)?\)")
_NON_LATIN = re.compile(r"[^\x00-\u024f\W]")


class Role(IntFlag):
    """What a content word is, and where it stands."""

    ANY = auto()
    NUMBER = auto()
    MONEY = auto()
    CLOCK = auto()
    DATE = auto()
    TIME = auto()
    NAME = auto()
    FIRST = auto()
    SECOND = auto()
    LAST = auto()
    SUBJECT = auto()
    OBJECT = auto()
    """Follows a preposition."""


# Plain integers, because flag arithmetic is too slow for a loop over words.
ANY, NUMBER, MONEY, CLOCK, DATE, TIME, NAME, FIRST, SECOND, LAST, SUBJECT, OBJECT = map(int, Role)
ROLE_COLUMNS = (np.arange(1 << len(Role))[:, None] >> np.arange(len(Role)) & 1).astype(np.float32)


@dataclass(frozen=True, slots=True)
class Word:
    folded: str
    stem: str
    code: int
    """A hash of the word's form. All numbers of one type share one."""
    stem_code: int
    roles: int
    """Zero for punctuation and function words."""
    row: int
    """Where the lexicon keeps its vector."""


@dataclass(frozen=True, slots=True)
class Reading:
    words: list[Word]
    terms: dict[str, int]
    """The stem of each content word, in order, with its place in `words`."""
    roles: list[int]
    role_columns: Vectors
    rows: NDArray[np.intp]
    weights: Vectors
    """Each term's share of the meaning. They add up to one."""
    vector: Vectors
    phrases: list[int]
    """Hashes of its words and word pairs."""
    template: int
    """A hash that statements share when they differ in nothing but their numbers."""
    verb: int
    """The place of what seems to be the main verb, or 0."""
    numbers: frozenset[str]
    labels: dict[str, str]
    """Numbers that say which one is meant, by the noun before them: {"invoice": "70413"}."""
    personal: bool
    negated: bool


class Lexicon:
    """The words that one vault has used, so that each is stemmed and embedded once."""

    def __init__(self) -> None:
        self._words: dict[str, Word] = {}
        self._embedder = StaticEmbedder()
        self._lengths = np.zeros(64, np.float32)
        self.vectors: Vectors = np.zeros((64, DIMENSIONS), np.float32)

    def read(self, text: str) -> Reading | None:
        """Take `text` apart, unless it is too long, empty of content, or not English."""
        if len(text) > LONGEST_STATEMENT or _NON_LATIN.search(text):
            return None
        words = self._split(_GLOSS.sub("", text))
        folded = [word.folded for word in words]
        terms: dict[str, int] = {}
        for place, word in enumerate(words):
            if word.roles:
                terms.setdefault(word.stem, place)
        if not terms or _is_foreign(words, folded):
            return None
        verb = _verb(words)
        roles = _roles(words, list(terms.values()), verb)
        rows = np.array([words[place].row for place in terms.values()])
        lengths = self._lengths.take(rows)
        vector = lengths @ self.vectors.take(rows, axis=0)
        codes = [word.code for word in words]
        numbers = frozenset([word.stem for word in words if word.roles & NUMBER])
        return Reading(
            words=words,
            terms=terms,
            roles=roles,
            role_columns=ROLE_COLUMNS.take(roles, axis=0),
            rows=rows,
            weights=lengths / sum(lengths.tolist()),
            vector=vector / (float(vector @ vector) ** 0.5 + 1e-9),
            phrases=codes + [first * 31 + second + 1 for first, second in pairwise([0, *codes])],
            template=hash(tuple([0 if word.roles & NUMBER else word.code for word in words] if numbers else codes)),
            verb=verb,
            numbers=numbers,
            labels=_labels(words) if numbers else {},
            personal=not vocabulary.FIRST_PERSON.isdisjoint(folded),
            negated=not vocabulary.NEGATIONS.isdisjoint(folded),
        )

    def meanings(self, phrases: list[str]) -> Vectors:
        """Return a unit vector for each phrase, or zeros for one without words."""
        rows = [[word.row for word in self._split(phrase[:LONGEST_STATEMENT])] for phrase in phrases]
        every = [row for some in rows for row in some]
        owners = [owner for owner, some in enumerate(rows) for _ in some]
        shares = np.zeros((len(phrases), len(every)), np.float32)
        shares[owners, range(len(every))] = self._lengths.take(every)
        return unit(shares @ self.vectors.take(every, axis=0))

    def _split(self, text: str) -> list[Word]:
        return [self._words.get(token) or self._learn(token) for token in _TOKEN.findall(text)]

    def _learn(self, token: str) -> Word:
        folded = fold(token)
        roles = _word_roles(token, folded)
        bare = folded.removesuffix("'s")
        stem = _amount(bare) if roles & NUMBER else stems([bare])[0]
        if stem in vocabulary.WEEKDAYS:
            roles = ANY | DATE
        elif stem in vocabulary.TIMES:
            roles = ANY | TIME
        shape = f"<{roles & ~NAME}>" if roles & (NUMBER | DATE) else None
        row = len(self._words)
        self._embed(bare, row)
        word = self._words[token] = Word(folded, stem, _code(shape or folded), _code(shape or stem), roles, row)
        return word

    def _embed(self, word: str, row: int) -> None:
        if row >= len(self._lengths):
            self._lengths = np.pad(self._lengths, (0, row))
            self.vectors = np.pad(self.vectors, ((0, row), (0, 0)))
        vector = self._embedder.embed([word])[0]
        length = float(vector @ vector) ** 0.5 + 1e-9
        # A rare word is many tokens, whose sum would drown the rest of the statement.
        self._lengths[row] = min(length, 18.0)
        self.vectors[row] = vector / length


def _code(text: str) -> int:
    return zlib.crc32(text.encode()) >> 8


def _word_roles(token: str, folded: str) -> int:
    if folded in vocabulary.MONTHS and (folded != "may" or token == "May"):
        return ANY | DATE
    if folded.removesuffix("'s") in vocabulary.FUNCTION_WORDS or token in ",;:.!?":
        return 0
    if folded not in vocabulary.NUMERALS and (folded.isalpha() or not any(map(str.isdigit, folded))):
        return ANY if token.islower() else ANY | NAME
    if _CLOCK.fullmatch(folded):
        return ANY | NUMBER | CLOCK
    if _ORDINAL.fullmatch(folded):
        return ANY | NUMBER | DATE
    return ANY | NUMBER | (MONEY if folded.startswith(tuple("$£€¥")) or folded.endswith("%") else 0)


def _amount(number: str) -> str:
    """Give one spelling to "$50K", "50,000" and "50000", and to "six" and "6"."""
    plain = vocabulary.NUMERALS.get(number) or number.replace(",", "")
    if found := _AMOUNT.fullmatch(plain):
        return f"{float(found[1]) * 1000:.0f}" if found[2] else found[1]
    return plain


def _is_foreign(words: list[Word], folded: list[str]) -> bool:
    if vocabulary.FOREIGN_WORDS.isdisjoint(folded):
        return False
    # A capital within the sentence marks a name, as in "Los Angeles".
    foreign = sum(
        word.folded in vocabulary.FOREIGN_WORDS for word in words if word is words[0] or not word.roles & NAME
    )
    return foreign > 0 and foreign >= sum(word in vocabulary.FUNCTION_WORDS for word in folded)


def _verb(words: list[Word]) -> int:
    """Guess where the subject ends: at an auxiliary, else at the first word that is inflected like a verb."""
    inflected = 0
    for place, word in enumerate(words[:9]):
        if word.folded in vocabulary.AUXILIARIES:
            return place
        if word.folded in ("i", "we"):
            return inflected or place
        if not inflected and place and word.roles == ANY and word.folded.endswith(("s", "ed")):
            inflected = 0 if not words[place - 1].roles or word.folded.endswith(("'s", "ss")) else place
    return inflected


def _roles(words: list[Word], places: list[int], verb: int) -> list[int]:
    roles = [
        words[place].roles
        | (SUBJECT if place < verb else 0)
        | (OBJECT if place and words[place - 1].folded in vocabulary.PREPOSITIONS else 0)
        for place in places
    ]
    roles[0] |= FIRST
    roles[min(1, len(roles) - 1)] |= SECOND
    roles[-1] |= LAST
    return roles


def _labels(words: list[Word]) -> dict[str, str]:
    return {
        noun.stem: number.stem
        for place, (noun, number) in enumerate(pairwise(words), 1)
        if number.roles & NUMBER and noun.roles and not noun.roles & (NUMBER | DATE) and not is_quantity(words, place)
    }


def is_quantity(words: list[Word], place: int) -> bool:
    """Whether the number at `place` measures something ("$5", "9:30", "200 lbs", "300 a month") and is no serial."""
    number, after = words[place].folded, [word.folded for word in words[place + 1 : place + 3]]
    if number in vocabulary.NUMERALS or _QUANTITY.fullmatch(number):
        return True
    if after and after[0] in ("a", "an", "per"):
        del after[0]
    return bool(after) and after[0].partition("/")[0].removesuffix("s") in vocabulary.UNITS
