"""What the classifier is shown about a pair of statements."""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from wellkept.facts.comparison.reading import ANY, NAME, NUMBER, Lexicon, Reading
from wellkept.facts.comparison.shelf import Candidate, Entry
from wellkept.facts.comparison.slots import compare_slots
from wellkept.language.words import fold
from wellkept.models.embedder import Vectors

_CROSSED_TERMS = 8
_NAME = ANY | NAME


@dataclass(frozen=True, slots=True)
class Evidence:
    context: Vectors
    """Who said them, and how their slots and kinds compare."""
    measures: Vectors
    """How well the two align, overall and for each role of word, and how the earlier stands out from the rest."""
    wording: list[int]
    """Hashes of the words that they share, of those around them, and of those that differ."""
    shared_meaning: Vectors
    outline: list[int]
    """Hashes of how each is built around what they share: "no longer SHARED", "NAME SHARED NUMBER"."""
    new_meaning: Vectors
    crossings: list[int]
    """Hashes of each word of the one paired with each word of the other, such as "live" with "moved"."""


def gather_evidence(candidate: Candidate, entry: Entry, lexicon: Lexicon) -> Evidence:
    earlier, later = candidate.entry.reading, entry.reading
    context = [*_speakers(candidate.entry, entry), *compare_slots(candidate.entry, entry, lexicon)]
    earlier_vectors = lexicon.vectors.take(earlier.rows, axis=0)
    later_vectors = lexicon.vectors.take(later.rows, axis=0)
    similarity = earlier_vectors @ later_vectors.T
    shared = [term for term in earlier.terms if term in later.terms]
    earlier_kept = np.array([term in later.terms for term in earlier.terms], np.float32)
    later_kept = np.array([term in earlier.terms for term in later.terms], np.float32)
    earlier_best = np.maximum(np.maximum.reduce(similarity, 1), earlier_kept)
    later_best = np.maximum(np.maximum.reduce(similarity, 0), later_kept)
    measures = np.concatenate(
        (
            _alignment(earlier, earlier_kept, earlier_best),
            _alignment(later, later_kept, later_best),
            [*_circumstances(candidate, entry), *_overlap(earlier, later, shared), *_contrasts(earlier, later, shared)],
        ),
        dtype=np.float32,
    )
    return Evidence(
        np.array(context, np.float32),
        measures,
        _wording(earlier, later, shared),
        (earlier.weights * earlier_best * earlier_best) @ earlier_vectors,
        _outline(earlier, later, 0) + _outline(later, earlier, 1),
        (later.weights * (1 - later_kept)) @ later_vectors,
        _crossings(earlier, later),
    )


def _alignment(reading: Reading, kept: Vectors, best: Vectors) -> Vectors:
    """For each role: how many such words recur, how many do not, and how near the latter come to recurring."""
    table: Vectors = np.array((kept, 1 - kept, best - kept, best * reading.weights)) @ reading.role_columns
    return np.sqrt(np.abs(table.ravel()))


def _speakers(first: Entry, second: Entry) -> list[float]:
    earlier, later = first.reading, second.reading
    same_author = first.author == second.author
    # "Piet has a van" and Piet's own "I sold the van" are about one person.
    same_person = _names_speaker(later, first) or _names_speaker(earlier, second)
    return [
        same_author,
        same_person,
        earlier.personal,
        later.personal,
        not (same_author or same_person) and earlier.personal,
        not (same_author or same_person) and later.personal,
    ]


def _circumstances(candidate: Candidate, entry: Entry) -> list[float]:
    return [
        candidate.affinity,
        candidate.lead,
        min(candidate.rarity, 3),
        math.log(min(candidate.crowd, 300)),
        math.log(min(entry.turn - candidate.entry.turn, 100)),
    ]


def _names_speaker(reading: Reading, other: Entry) -> bool:
    if not other.reading.personal:
        return False
    name = fold(other.author).partition(" ")[0]
    return any(word.folded.removesuffix("'s") == name for word in reading.words if word.roles & NAME)


def _overlap(earlier: Reading, later: Reading, shared: list[str]) -> list[float]:
    places = [later.terms[term] for term in shared]
    return [
        float(earlier.vector @ later.vector),
        len(shared) / len(earlier.terms),
        len(shared) / len(later.terms),
        not shared,
        places != sorted(places),
        len(set(earlier.phrases).intersection(later.phrases)) / min(len(earlier.phrases), len(later.phrases)),
        earlier.words[0].stem == later.words[0].stem,
        math.log(len(earlier.words)),
        math.log(len(later.words)),
        earlier.negated,
        later.negated,
        earlier.negated != later.negated,
        bool(earlier.numbers - later.numbers and later.numbers - earlier.numbers),
    ]


def _contrasts(earlier: Reading, later: Reading, shared: list[str]) -> list[float]:
    """Mark where a shared word has different neighbours.

    In the subject ("gas meter", "water meter") that makes two things. Later on ("side gate", "front gate") it may be
    two values of one thing.
    """
    marks = [0.0] * 16
    for term in shared:
        here, there = earlier.terms[term], later.terms[term]
        in_subject = here < earlier.verb or there < later.verb
        for side, step in enumerate((-1, 1)):
            old, new = _stranger(earlier, here + step, later), _stranger(later, there + step, earlier)
            if old or new:
                contrast = (3 if old & new & NUMBER else 2) if old and new else bool(new)
                marks[8 * in_subject + 4 * side + contrast] = 1.0
    return marks


def _stranger(reading: Reading, place: int, other: Reading) -> int:
    """Return the roles of the word at `place` if the other statement lacks it, else zero."""
    if not 0 <= place < len(reading.words):
        return 0
    word = reading.words[place]
    return 0 if word.stem in other.terms else word.roles


def _wording(earlier: Reading, later: Reading, shared: list[str]) -> list[int]:
    earlier_forms = {word.stem_code for word in earlier.words}
    later_forms = {word.stem_code for word in later.words}
    hashes = [code * 7 for code in earlier_forms & later_forms]
    hashes += [code * 7 + 1 for code in earlier_forms - later_forms]
    hashes += [code * 7 + 2 for code in later_forms - earlier_forms]
    for term in shared:
        # What leads up to a repeated word tells "finished the report" from "started the report".
        place = later.terms[term]
        hashes += [word.code * 7 + 3 for word in later.words[max(0, place - 4) : place] if word.stem not in shared]
        hashes += [word.code * 7 + 4 for word in later.words[place + 1 : place + 4] if word.stem not in shared]
    return list(set(hashes))


def _outline(reading: Reading, other: Reading, side: int) -> list[int]:
    marks = [0, *[1 if word.stem in other.terms else word.roles * 2 or word.code for word in reading.words], 0]
    pairs = [first * 31 + second * 7 + side for first, second in pairwise(marks)]
    return pairs + [pair * 1009 + third for pair, third in zip(pairs, marks[2:], strict=False)]


def _crossings(earlier: Reading, later: Reading) -> list[int]:
    new = _term_codes(later)
    return [first * second >> 8 for first in _term_codes(earlier) for second in new]


def _term_codes(reading: Reading) -> list[int]:
    """Names are left out: which town someone moved to says nothing about whether it is a move."""
    words = [
        reading.words[place] for place in reading.terms.values() if not place or reading.words[place].roles != _NAME
    ]
    return [word.stem_code for word in words[:_CROSSED_TERMS]] or [1]
