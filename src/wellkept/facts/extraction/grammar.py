"""A shallow parse of one clause into its subject, its verb and the rest."""

import re
from dataclasses import dataclass

from wellkept.facts.extraction import lexicon
from wellkept.facts.extraction.lexicon import ADVERBS, AUXILIARIES, BASE_VERBS, DETERMINERS, NEGATIONS, PREPOSITIONS
from wellkept.facts.extraction.names import NAME

_LONGEST_SUBJECT = 9
_LONGEST_HEAD = 120
"""The subject and verb are sought in this many characters."""

# "I'm" and "don't" are two words each, but "Priya's" is one: it is far more often a possessive than a verb.
_WORD = re.compile(
    r"(?i:\b(?:he|she|it|that|there|name)(?='s\b))|\w+?(?=n't\b)|n't|'(?:m|re|ve|ll|d|s)\b"
    r"|[^\s',]+(?:'(?!(?:m|re|ve|ll|d)\b)[^\s',]*)?"
)
_SEGMENT_BREAK = re.compile(r"[,;:] | [-–—] |—| (?=but |so (?:I|we|now) )")
# The commas of "My sister, Lena, lives…" divide nothing.
_APPOSITION = re.compile(rf"^(?P<who>(?:[Mm]y|[Oo]ur) [a-z -]{{2,30}}), (?P<name>{NAME}),")
_FORMER_STATE = re.compile(r"\b(?:(?:I|[Ww]e|[Ss]?[Hh]e|[Tt]hey)(?: \w+ly)? used to|[Ss]peaking of|previously)\b")
_NO_SUBJECT_HOLDS = lexicon.QUESTION_WORDS | lexicon.SPEAKER | {"if", "you", "because"}
_BEFORE_A_NOUN = DETERMINERS | PREPOSITIONS | {"and", "new", "old"}
_PRONOUNS = lexicon.SPEAKER | lexicon.THIRD_PERSON | {"you"}


@dataclass(frozen=True, slots=True)
class Parse:
    """In "My sister has never lived in Oslo": My sister | has | lived | in Oslo, negated."""

    subject: str
    """As written. It is empty in an order ("Deliver to Ghent") and where "I" is left out ("Sold the car")."""
    auxiliaries: tuple[str, ...]
    verb: str
    """In lower case. Every form of "to be" that is the only verb is "is" or "was"."""
    rest: str
    negated: bool

    @property
    def past(self) -> bool:
        """Whether it tells of something that has happened."""
        if not self.auxiliaries:
            return self.verb in ("was", "quit", "put", "cut") or lexicon.is_past(self.verb)
        return self.auxiliaries[0] in lexicon.HAVE or self.auxiliaries[0] in ("did", "was", "were")


def parse(sentence: str) -> Parse | None:
    """Return the parse of the sentence's main clause. Where it tells of a change, that is the new state."""
    sentence = _APPOSITION.sub(r"\g<who> \g<name>", sentence.replace("’", "'"))
    fallback = None
    for start, end in _segments(sentence):
        parsed = _parse_clause(sentence[start:], end - start)
        if parsed is None:
            continue
        if parsed.subject and parsed.subject.lower() not in lexicon.VAGUE_SUBJECTS:
            if not _FORMER_STATE.search(sentence, start, end):
                return parsed
        fallback = fallback or parsed
    return fallback


def _segments(sentence: str) -> list[tuple[int, int]]:
    edges = [0]
    for found in _SEGMENT_BREAK.finditer(sentence):
        edges += found.span()
    edges.append(len(sentence))
    return list(zip(edges[::2], edges[1::2], strict=True))[:6]


def _parse_clause(text: str, length: int) -> Parse | None:
    """Parse the clause whose subject and verb lie within `length` characters. Its rest may run on past them."""
    written = _WORD.findall(text, 0, min(length, _LONGEST_HEAD))
    words = [word.lower().rstrip(".!?") for word in written]
    first = _subject_start(words)
    verb_at = _verb_start(words, written, first)
    if verb_at is None:
        return None
    auxiliaries, verb, negated, after = _verb_group(words, verb_at)
    offset = 0
    for word in written[:after]:
        offset = text.index(word, offset) + len(word)
    subject_end = verb_at
    while subject_end > first and words[subject_end - 1] in ADVERBS:
        subject_end -= 1
    return Parse(" ".join(written[first:subject_end]), auxiliaries, verb, text[offset:].strip(), negated)


def _subject_start(words: list[str]) -> int:
    """Skip what comes before the subject: "oh and", or the "last week" of "last week I moved"."""
    for at, word in enumerate(words[:7]):
        if word in lexicon.SPEAKER and "if" not in words[:at] and words[at - 1 : at] != ["and"]:
            return at
        if word in AUXILIARIES or word in lexicon.PRESENT_VERBS or word in lexicon.PAST_VERBS:
            break
    at = 0
    while at < len(words) and words[at] in lexicon.OPENERS:
        at += 1
    return at


def _verb_start(words: list[str], written: list[str], first: int) -> int | None:
    if first >= len(words) or words[first] in lexicon.QUESTION_WORDS or words[first] == "if":
        return None
    if words[first] in _PRONOUNS:
        return first + 1 if first + 1 < len(words) else None
    if _opens_with_verb(words[first : first + 4]):
        return first
    guess = None
    for at in range(first + 1, min(len(words), first + _LONGEST_SUBJECT + 1)):
        word, before = words[at], words[at - 1]
        if word in _NO_SUBJECT_HOLDS and not (word == "i" and before == "and"):
            break
        if not written[at].islower() or before in _BEFORE_A_NOUN or before.endswith("'s"):
            continue
        if word in AUXILIARIES or (word == "no" and words[at + 1 : at + 2] == ["longer"]) or word == "never":
            return at
        if _looks_finite(word, before):
            # "The weekly reports are late": a word that could be a noun yields to a sure verb just after it.
            following = words[at + 1] if at + 1 < len(words) else ""
            if following not in AUXILIARIES and following not in lexicon.PRESENT_VERBS:
                return at
        elif guess is None and word.endswith("s") and not word.endswith("ss") and at + 1 < len(words):
            guess = None if word in PREPOSITIONS or word in DETERMINERS else at
    if guess is None and (words[first] in BASE_VERBS or lexicon.is_past(words[first])):
        return first
    return guess


def _opens_with_verb(words: list[str]) -> bool:
    """Whether this is an order, or leaves out "I". "Invoice 70412 is paid" only looks like one."""
    if words[0] == "never" or (words[0] in ("do", "ca") and words[1:2] in (["n't"], ["not"])):
        return True
    if words[0] not in BASE_VERBS and not lexicon.is_past(words[0]):
        return False
    takes_object = len(words) > 1 and (words[1] in _BEFORE_A_NOUN or words[1] in ("me", "us", "it"))
    return takes_object and AUXILIARIES.isdisjoint(words[1:])


def _looks_finite(word: str, before: str) -> bool:
    if word in lexicon.PRESENT_VERBS or lexicon.is_past(word):
        return True
    return word in BASE_VERBS and (before.endswith("s") or before in ("i", "children", "people") or before in ADVERBS)


def _verb_group(words: list[str], at: int) -> tuple[tuple[str, ...], str, bool, int]:
    """Read the verbs from `at` on. Return the auxiliaries, the main verb, any negation, and where the rest begins."""
    verbs: list[str] = []
    negated, end = False, at
    for position in range(at, len(words)):
        word = words[position]
        if word in NEGATIONS:
            negated, end = True, position + 1
        if word in AUXILIARIES:
            verbs.append(word)
            end = position + 1
        elif word in ADVERBS or word in NEGATIONS or words[position : position + 2] == ["no", "longer"]:
            continue
        elif not verbs or _continues(verbs[-1], word):
            return tuple(verbs), word, negated, position + 1
        else:
            break
    verb = verbs.pop() if verbs else ""
    if verb in lexicon.BE:
        verb = "was" if verb in ("was", "were") else "is"
    return tuple(verbs), "have" if verb == "'ve" else verb, negated, end


def _continues(auxiliary: str, word: str) -> bool:
    """Whether `word` is the main verb that `auxiliary` leads up to."""
    if auxiliary in lexicon.BE:
        return word in lexicon.ONGOING_VERBS
    if auxiliary in lexicon.HAVE:
        return lexicon.is_past(word) or word in ("quit", "put", "set", "cut", "read", "run", "come")
    return word.isalpha() and word not in DETERMINERS
