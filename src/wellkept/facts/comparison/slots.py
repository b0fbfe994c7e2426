"""How the subjects, attributes, values and kinds that the extractor found in two statements compare."""

from typing import get_args

from wellkept.facts.comparison.reading import DATE, FIRST, NAME, NUMBER, SUBJECT, TIME, Lexicon, Reading
from wellkept.facts.comparison.shelf import Entry
from wellkept.records import Kind

_VALUE = NUMBER | DATE | TIME | NAME
_KINDS = {kind: [float(kind == other) for other in get_args(Kind)] for kind in get_args(Kind)}


def compare_slots(earlier: Entry, later: Entry, lexicon: Lexicon) -> list[float]:
    """Say whether each part of the slot is the same or differs, and how near it is to each part of the other."""
    old, new = earlier.statement, later.statement
    subject = _agreement(_subject(earlier, later), _subject(later, later))
    attribute = _agreement(old.attribute, new.attribute)
    value = _agreement(old.value, new.value)
    same_slot = subject[0] and attribute[0]
    meanings = lexicon.meanings([*_spoken_parts(earlier), *_spoken_parts(later)])
    return [
        *subject,
        *attribute,
        *value,
        same_slot,
        same_slot and value[1],
        subject[1] and attribute[0],
        old.attribute is None or new.attribute is None,
        old.subject is None and new.subject is None,
        *_frames(earlier.reading, later.reading),
        *(meanings[:3] @ meanings[3:].T).ravel().tolist(),
        old.kind == new.kind,
        *_KINDS[old.kind],
        *_KINDS[new.kind],
    ]


def differ_only_in_value(earlier: Reading, later: Reading) -> bool:
    """Whether the words alone show one slot with two values, as in "The fee is 20" and "The fee is now 35"."""
    return _own_values(earlier, later) > 0 and _own_values(later, earlier) > 0


def _frames(earlier: Reading, later: Reading) -> list[bool]:
    old, new = _own_values(earlier, later), _own_values(later, earlier)
    return [old > 0, new > 0, old > 0 and new > 0, old & new > 0]


def _own_values(reading: Reading, other: Reading) -> int:
    """Return the types of the terms that `other` lacks, if all are numbers, times or names in the predicate, else 0."""
    types = 0
    for term, roles in zip(reading.terms, reading.roles, strict=True):
        if term not in other.terms:
            if roles & (SUBJECT | FIRST) or not roles & _VALUE:
                return 0
            types |= roles & _VALUE
    return types


def _subject(entry: Entry, later: Entry) -> str | None:
    """The extractor files "our budget" under whoever spoke, but it is the later speaker's budget too."""
    subject = entry.statement.subject
    if subject and not entry.reading.personal and subject not in entry.statement.text:
        return subject.replace(entry.author, later.author, 1)
    return subject


def _spoken_parts(entry: Entry) -> tuple[str, str, str]:
    """A speaker's name is left out of the subject, because it says nothing of what they talk about."""
    statement = entry.statement
    subject = statement.subject or ""
    if subject not in statement.text:
        subject = subject.partition("'s ")[2]
    return subject, statement.attribute or "", statement.value or ""


def _agreement(earlier: str | None, later: str | None) -> tuple[bool, bool, bool]:
    """Return whether they are the same, whether they differ, and whether one is part of the other."""
    if not earlier or not later:
        return False, False, False
    old, new = earlier.casefold(), later.casefold()
    return old == new, old != new, old != new and (f" {old} " in f" {new} " or f" {new} " in f" {old} ")
