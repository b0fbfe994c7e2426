"""What can be told of an episode from its wording alone, whatever is later asked."""

import re
from typing import NamedTuple

_FIRST_PERSON = "i i'd i'll i'm i've me mine my myself our us we we're we've"
_SECOND_PERSON = "you you'll you're you've your"
_TIMES = """
    ago recently today tomorrow tonight yesterday week weeks weekend month months year years night morning summer winter
    monday tuesday wednesday thursday friday saturday sunday
    january february march april june july august september october november december
"""
_COUNTS = "two three four five six seven eight nine ten twice dozen hundred thousand"
_I, _YOU, _TIME, _COUNT = (frozenset(listed.split()) for listed in (_FIRST_PERSON, _SECOND_PERSON, _TIMES, _COUNTS))
_DIGIT = re.compile(r"\d")
_DATE = re.compile(r"\b(?:19|20)\d\d\b|\bMay \d|\d May\b")
_NAME = re.compile(r" (?<=[a-z,] )[A-Z][a-z]")


class Traits(NamedTuple):
    first_person: bool
    second_person: float
    """How much of it is "you": about 1 where one word in ten is."""
    ends_asking: bool
    has_time: bool
    has_number: bool
    has_name: bool


def traits(text: str, words: list[str]) -> Traits:
    """Return the traits of `text`, whose folded words are `words`."""
    has_digit = _DIGIT.search(text) is not None
    return Traits(
        not _I.isdisjoint(words),
        10 * sum(map(_YOU.__contains__, words)) / (len(words) + 5),
        text.rstrip().endswith(("?", "？")),
        not _TIME.isdisjoint(words) or (has_digit and _DATE.search(text) is not None),
        has_digit or not _COUNT.isdisjoint(words),
        _NAME.search(text) is not None,
    )
