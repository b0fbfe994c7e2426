"""How a question matches every entry of an index: by words, by meaning, by speaker and by time."""

from dataclasses import dataclass

import numpy as np

from wellkept.language.words import has_spelling
from wellkept.models.embedder import Vectors, embed, unit
from wellkept.recall.columns import Floats, Mask, Numbers, group_max
from wellkept.recall.index import Index
from wellkept.recall.question import Question
from wellkept.recall.vocabulary import Occurrences

QUERY_WORDS = 24
"""A longer query is searched by this many of its words."""
_NAME_WEIGHT = 0.1
_ONE_QUESTION = 8
_FADING, _FAINTEST = 0.75, 0.15
_WEEK = 7 * 86400


@dataclass(frozen=True, slots=True)
class Match:
    """Scores of the whole index. Those by entry end with a spare zero, and are zero for entries filtered out."""

    weights: Floats
    """How much each word of the query matters. They sum to 1."""
    importance: Floats
    """The same before rarity in this vault is counted, and on no fixed scale."""
    found: Occurrences
    cells: Numbers
    """For each occurrence, its place in a flattened table like `by_word`."""
    by_word: Floats
    """For each word of the query and each entry, the strength of the best occurrence."""
    words: Floats
    """The weighted share of the query's words in each entry's best part."""
    meaning: Floats
    """The cosine of each entry's nearest part."""
    by_part: Floats
    """Words and meaning together, for each part."""
    literal: Floats
    """The share of the query's identifiers that each entry holds."""
    named: Floats
    """1 for an entry by or about the first speaker whom the query names, and less for the others it names."""
    only_names: bool
    """The query names speakers and no subject."""
    timely: Floats
    """1 for an entry said in a period that the query names, and less the further outside it."""


def match(index: Index, question: Question, allowed: Mask | None) -> Match:
    """Score every entry. This is all the work that grows with the size of the vault."""
    size, entry_of = len(index) + 1, index.entry_of_part.rows
    spellings = _searched(index, question)
    vectors = embed(index.embedder, [question.text, *spellings.values()])
    directions = unit(vectors)
    names = {stem: word for stem, word in spellings.items() if word in index.speakers_called}
    spelt = np.array([has_spelling(word) and stem not in names for stem, word in spellings.items()], np.bool_)
    found = index.vocabulary.find(list(spellings), spelt, directions[1:])
    cosines = _cosines(index, question, directions[0])
    if allowed is not None:
        found, cosines = found.where(allowed[entry_of[found.part]]), cosines * allowed[entry_of]

    in_parts = _table(found.word * len(entry_of) + found.part, found.strength, len(spellings), len(entry_of))
    importance = _importance(vectors[1:], [stem in names for stem in spellings])
    weights = weigh(importance, in_parts.sum(axis=1), len(entry_of))
    words = np.einsum("w,wp->p", weights, in_parts)
    cells = found.word * size + entry_of[found.part]
    return Match(
        weights=weights,
        importance=importance,
        found=found,
        cells=cells,
        by_word=_table(cells, found.strength, len(spellings), size),
        words=group_max(entry_of, words, size),
        meaning=group_max(entry_of, cosines, size),
        by_part=words + cosines,
        literal=_literal(index, question, list(spellings)),
        named=_named(index, names),
        only_names=bool(names) and question.is_only_about(names),
        timely=_timely(index, question),
    )


def weigh(importance: Floats, frequency: Floats, among: int) -> Floats:
    """Return weights that sum to 1, favouring the words found in few of `among` texts."""
    weights = importance * np.log1p((among - frequency + 0.5) / (frequency + 0.5))
    shares: Floats = (weights / (weights.sum() or 1)).astype(np.float32)
    return shares


def _searched(index: Index, question: Question) -> dict[str, str]:
    """The stems to search for, with their spellings: of a long query, the last few and the rarest in the vault."""
    spellings = dict(zip(question.stems, question.words, strict=True))
    if len(spellings) <= QUERY_WORDS:
        return spellings
    last = QUERY_WORDS // 3
    latest_first = question.stems[-last - 1 :: -1]
    rarest = sorted(latest_first, key=lambda stem: index.vocabulary.count(stem) or np.inf)
    kept = {*rarest[: QUERY_WORDS - last], *question.stems[-last:]}
    return {stem: word for stem, word in spellings.items() if stem in kept}


def _cosines(index: Index, question: Question, direction: Vectors) -> Floats:
    if not any(word[0].isalpha() for word in question.words):  # to an embedder, all numbers look alike
        return np.zeros(len(index.vectors), np.float32)
    # Row by row, because BLAS would share one large product among threads, and wait for them on a busy machine.
    return index.vocabulary.beyond_chance(np.vecdot(index.vectors.rows, direction))


def _importance(vectors: Vectors, is_name: list[bool]) -> Floats:
    """How much each word of the query says, given the embedder's vectors for them before they are scaled."""
    # A static vector is longer the more its word says.
    importance: Floats = (np.vecdot(vectors, vectors) + 1e-6) ** 0.35
    # Speakers are mostly named in greetings, which say nothing of them.
    importance[is_name] *= _NAME_WEIGHT
    return importance * _emphasis(len(importance))


def _emphasis(words: int) -> Floats:
    """More words than one question has are several turns, and the last turn is the one being asked."""
    distances = np.arange(words - 1, -1, -1, dtype=np.float32)
    emphasis: Floats = np.maximum(_FADING ** np.maximum(distances + 1 - _ONE_QUESTION, 0), _FAINTEST)
    return emphasis


def _table(cells: Numbers, values: Floats, rows: int, columns: int) -> Floats:
    return group_max(cells, values, rows * columns).reshape(rows, columns)


def _holders(index: Index, stem: str) -> Numbers:
    holders: Numbers = index.entry_of_part.rows[index.vocabulary.parts_with(stem)]
    return holders


def _literal(index: Index, question: Question, searched: list[str]) -> Floats:
    shares = np.zeros(len(index), np.float32)
    places = [place for place, stem in enumerate(searched) if stem in question.literals]
    for place in places:
        shares[_holders(index, searched[place])] += _emphasis(len(searched))[place] / len(places)
    return shares


def _named(index: Index, names: dict[str, str]) -> Floats:
    rows, named = index.entries, np.zeros(len(index), np.float32)
    for place, (stem, word) in enumerate(names.items()):
        theirs = np.logical_or.reduce([rows["speaker"] == speaker for speaker in index.speakers_called[word]])
        # In a session that someone takes part in, their name is how they are addressed. Elsewhere they are the subject.
        present = np.bincount(rows["session"], theirs) > 0
        mentions = _holders(index, stem)
        theirs[mentions[~present[rows["session"][mentions]]]] = True
        named = np.maximum(named, theirs * np.float32(0.6 if place else 1))
    return named


def _timely(index: Index, question: Question) -> Floats:
    said, timely = index.entries["at"], np.zeros(len(index), np.float32)
    for period in question.periods[-4:]:
        # Things are told after they happen more often than before.
        outside = np.maximum(3 * (period.start.timestamp() - said), said - period.end.timestamp())
        timely = np.maximum(timely, np.exp(outside.clip(0, 20 * _WEEK) / -_WEEK, dtype=np.float32))
    return timely
