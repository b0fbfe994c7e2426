"""A shallow parse of one clause into its subject, its verb and the rest."""

import re
from collections.abc import Iterator
from itertools import islice, zip_longest
from typing import NamedTuple

from wellkept.facts.extraction import lexicon
from wellkept.facts.extraction.lexicon import ADVERBS, AUXILIARIES, BASE_VERBS, DETERMINERS, NEGATIONS, PREPOSITIONS
from wellkept.facts.extraction.names import NAME

_LONGEST_SUBJECT = 9
_HEAD_WORDS = 16
"""The subject and its verb are sought among this many words."""
_MOST_SEGMENTS = 6

_SEGMENT_BREAK = re.compile(r"[,;:] |—| (?:[-–] |(?=but |so (?:I|we|now) ))")
# The commas of "My sister, Lena, lives…" divide nothing.
_APPOSITION = re.compile(rf"(?P<who>(?:[Mm]y|[Oo]ur) [a-z -]{{2,30}}), (?P<name>{NAME}),")
_NO_SUBJECT_HOLDS = lexicon.QUESTION_WORDS | lexicon.SPEAKER | {"if", "you", "because"}
_BEFORE_A_NOUN = DETERMINERS | PREPOSITIONS | {"and", "new", "old"}
_PRONOUNS = lexicon.SPEAKER | lexicon.THIRD_PERSON | {"you"}
_OBJECT_PRONOUNS = frozenset(("me", "us", "myself"))
# "Priya's" is a possessive, unless one of these follows.
_AFTER_IS = frozenset(
    ("been", "being", "going", "got", "gone", "not", "now", "just", "a", "an", "the", "in", "on", "at")
)
_AMOUNT = (
    r"(?:about |around )?[$€£]?\d(?![\d.,]*(?::|st\b|nd\b|rd\b|th\b"
    rf"| ?(?i:[ap]m|hours?|minutes?|{'|'.join(sorted(lexicon.CALENDAR))})\b))"
)
_IS_AMOUNT = re.compile(_AMOUNT)
_TO_AMOUNT = re.compile(rf"(?P<way>(?:up|down) )?(?:(?:from|by) \S+(?: \S+){{0,3}} )?to (?={_AMOUNT})")
_UNCERTAIN = lexicon.MODALS - {"will"}
_SHIFTS = re.compile(r"(?:ris|increas|decreas|chang|reduc)(?:e|es|ing)|(?:drop|fall|jump)(?:s|p?ing)?")


class Parse(NamedTuple):
    """In "My sister has never lived in Oslo": My sister | has | lived | in Oslo, negated."""

    subject: str
    """As written. It is empty in an order ("Deliver to Ghent") and where "I" is left out ("Sold the car")."""
    auxiliaries: tuple[str, ...]
    verb: str
    """In lower case. Every form of "to be" that is the main verb is "is" or "was"."""
    rest: str
    negated: bool

    @property
    def past(self) -> bool:
        """Whether it tells of something that has happened."""
        if not self.auxiliaries:
            return self.verb == "was" or lexicon.is_past(self.verb)
        if self.auxiliaries[0] in lexicon.HAVE:
            return self.verb != "is" and self.verb not in lexicon.ONGOING_VERBS
        return self.auxiliaries[0] in ("did", "was", "were")

    @property
    def coming_amount(self) -> str | None:
        """The rest from the amount on, in "will be 900", "rises to 900" or "is going up to 900"."""
        if self.negated or not self.subject or not _UNCERTAIN.isdisjoint(self.auxiliaries):
            return None
        if self.verb == "is":
            return self.rest if "will" in self.auxiliaries and _IS_AMOUNT.match(self.rest) else None
        found = _TO_AMOUNT.match(self.rest)
        if found and (_SHIFTS.fullmatch(self.verb) or (found["way"] and self.verb in ("go", "goes", "going"))):
            return self.rest[found.end() :]
        return None


def parse(sentence: str) -> Parse | None:
    """Return the parse of the sentence's main clause. Where it tells of a change, that is the new state."""
    sentence = sentence.replace("’", "'")
    if found := _APPOSITION.match(sentence):
        sentence = f"{found['who']} {found['name']}{sentence[found.end() :]}"
    fallback = None
    for start, end in _segments(sentence):
        if parsed := _parse_clause(sentence[start:end], sentence[start:]):
            former = parsed.verb == "used" and parsed.rest.startswith("to ")
            if parsed.subject and parsed.subject.lower() not in lexicon.VAGUE_SUBJECTS and not former:
                return parsed
            fallback = fallback or parsed
    return fallback


def _segments(sentence: str) -> Iterator[tuple[int, int]]:
    start = 0
    for found in islice(_SEGMENT_BREAK.finditer(sentence), _MOST_SEGMENTS):
        yield start, found.start()
        start = found.end()
    yield start, len(sentence)


def _parse_clause(segment: str, onward: str) -> Parse | None:
    """Parse the clause whose subject and verb are in `segment`. Its rest may run on, to the end of `onward`."""
    written = segment.rstrip(".!?").split(None, _HEAD_WORDS)[:_HEAD_WORDS]
    words = list(map(str.lower, written))
    halves = _expand_contractions(words, written)
    first = _subject_start(words)
    verb_at = _verb_start(words, written, first)
    if verb_at is None:
        return None
    auxiliaries, verb, negated, after = _verb_group(words, verb_at)
    used = after - sum(half < after for half in halves) if halves else after
    rest = "".join(onward.split(None, used)[used:])
    while verb_at > first and words[verb_at - 1] in ADVERBS:
        verb_at -= 1
    return Parse(" ".join(written[first:verb_at]), auxiliaries, verb, rest, negated)


def _expand_contractions(words: list[str], written: list[str]) -> list[int]:
    """Make two words of "I'm" or "don't" in both lists, and return where each second half now is."""
    halves: list[int] = []
    for position, (word, following) in enumerate(list(zip_longest(words, words[1:]))):
        if word in lexicon.CONTRACTIONS:
            head, tail = lexicon.CONTRACTIONS[word]
        elif following in _AFTER_IS and word.endswith("'s"):
            head, tail = word[:-2], "'s"
        else:
            continue
        at = position + len(halves)
        words[at : at + 1] = head, tail
        written[at : at + 1] = written[at][: len(head)], tail
        halves.append(at + 1)
    return halves


def _subject_start(words: list[str]) -> int:
    """Skip what comes before the subject: "oh and", or the "last week" of "last week I moved"."""
    for at, word in enumerate(words[:7]):
        if word in lexicon.SPEAKER and (at < 2 or words[at - 1] != "and"):
            return at
        if word == "if" or word in AUXILIARIES or word in lexicon.PRESENT_VERBS or word in lexicon.PAST_VERBS:
            break
    at = 2 if words[:2] in (["turns", "out"], ["given", "that"], ["remember", "that"], ["note", "that"]) else 0
    while at < len(words) and words[at] in lexicon.OPENERS:
        at += 1
    if at < len(words) and words[at] in PREPOSITIONS:  # "In the EU region the job runner has 8 workers"
        starts = (n for n in range(at + 2, len(words)) if words[n] in DETERMINERS or words[n] in _PRONOUNS)
        return next((n for n in starts if words[n - 1] not in PREPOSITIONS), len(words))
    return at


def _verb_start(words: list[str], written: list[str], first: int) -> int | None:
    if first >= len(words) or words[first] in lexicon.QUESTION_WORDS or words[first] == "if":
        return None
    if words[first] in _PRONOUNS:
        return first + 1 if first + 1 < len(words) else None
    if _opens_with_verb(words[first : first + 5]):
        return first
    if words[first] in AUXILIARIES and words[first] not in ("will", "may"):  # a question, unless it is a name
        return None
    guess = None
    for at in range(first + 1, min(len(words), first + _LONGEST_SUBJECT + 1)):
        word, before, following = words[at], words[at - 1], words[at + 1] if at + 1 < len(words) else ""
        if word in _NO_SUBJECT_HOLDS and not (word == "i" and before == "and"):
            break
        if not written[at].islower() or before in _BEFORE_A_NOUN or before.endswith("'s"):
            continue
        if word in AUXILIARIES or word == "never" or (word, following) == ("no", "longer"):
            return at
        # "The weekly reports are late": a word that could be a noun yields to a sure verb just after it.
        after_name = written[at - 1][0].isupper()
        yields = following in AUXILIARIES or (following in lexicon.PRESENT_VERBS and not after_name)
        if _looks_finite(word, before) and not yields:
            return at
        if guess is None and _could_be_a_verb(word, following, after_name=after_name):
            guess = at
    elliptical = words[first] in BASE_VERBS or words[first] in lexicon.ONGOING_VERBS or lexicon.is_past(words[first])
    return first if elliptical else guess


def _opens_with_verb(words: list[str]) -> bool:
    """Whether this is an order, or leaves out "I". "Invoice 70412 is paid" only looks like one."""
    first, second = words[0], words[1] if len(words) > 1 else ""
    if first == "never" or (first in ("do", "can") and second == "not"):
        return True
    if second in _OBJECT_PRONOUNS:
        return first not in AUXILIARIES and first not in PREPOSITIONS
    is_verb = (first in BASE_VERBS and first not in lexicon.DO) or lexicon.is_past(first)
    return is_verb and (second in _BEFORE_A_NOUN or second == "it") and AUXILIARIES.isdisjoint(words[1:])


def _looks_finite(word: str, before: str) -> bool:
    if word in lexicon.PRESENT_VERBS or lexicon.is_past(word):
        return True
    return word in BASE_VERBS and (before.endswith("s") or before in ("i", "children", "people") or before in ADVERBS)


def _could_be_a_verb(word: str, following: str, *, after_name: bool) -> bool:
    """Whether a word that the lexicon lacks stands where a verb would: "Uma paints in oils"."""
    inflected = word.endswith("s") and not word.endswith(("ss", "'s", "us")) and word not in _BEFORE_A_NOUN
    return inflected and bool(following) and (after_name or following in DETERMINERS or following[0].isdigit())


def _verb_group(words: list[str], at: int) -> tuple[tuple[str, ...], str, bool, int]:
    """Read the verbs from `at` on. Return the auxiliaries, the main verb, any negation, and where the rest begins."""
    verbs: list[str] = []
    negated, end = False, at
    for position in range(at, len(words)):
        word = words[position]
        if word in NEGATIONS:
            negated, end = True, position + 1
        elif word in AUXILIARIES:
            following = words[position + 1 : position + 2]
            perfect = word == "'s" and following and following[0] in ("been", "got", "gone", "moved", "left", "had")
            verbs.append("has" if perfect else word)
            end = position + 1
        elif word in ADVERBS or words[position : position + 2] == ["no", "longer"]:
            continue
        elif not verbs or _continues(verbs[-1], word):
            return tuple(verbs), word, negated, position + 1
        else:
            break
    verb = verbs.pop() if verbs else ""
    if verb in lexicon.BE:
        verb = "was" if verb in ("was", "were") else "is"
    return tuple(verbs), verb, negated, end


def _continues(auxiliary: str, word: str) -> bool:
    """Whether `word` is the main verb that `auxiliary` leads up to."""
    if auxiliary in lexicon.BE:
        return word in lexicon.ONGOING_VERBS
    if auxiliary in lexicon.HAVE:
        return lexicon.is_past(word) or word in ("put", "set", "cut", "read", "run", "come")
    return word.isalpha() and word not in DETERMINERS
