"""Who or what a clause's leading "he", "she", "it" or "they" stands for."""

import re
from collections.abc import Container, Sequence

from wellkept.facts.extraction import lexicon
from wellkept.facts.extraction.clauses import Clause
from wellkept.facts.extraction.grammar import Parse, parse
from wellkept.facts.extraction.names import NAME, find_names

_LEADING = re.compile(r"(?P<pronoun>he|she|it|they)(?P<verb>['’](?:s|re|ve|ll|d))? (?=(?P<next>\w+))", re.IGNORECASE)
_PERSON = re.compile(rf"\b(?:[Mm]y|[Oo]ur|an?) (?:[a-z]+ )?(?P<noun>{'|'.join(sorted(lexicon.PEOPLE))})\b(?!['’])")
_NAME_AFTER = re.compile(rf"(?:,| is| named| called| is called)? (?P<name>{NAME})")
_THING = re.compile(
    r"(?:an?|the|my|our) (?P<noun>[\w-]+(?: [\w-]+){0,2}?)(?=[.!,]|$| (?:in|on|at|for|from|last|yesterday)\b)"
)
# In "It's hard to say" and "It turns out that…" the pronoun stands for nothing.
_EMPTY_IT = re.compile(r"\S+ (?:(?:is|was) )?(?:been|time|turns|seems|looks|feels|(?:\w+ ){1,2}(?:to|that|when|how))\b")
_SPELLED_OUT = {"re": "are", "ve": "have", "ll": "will", "d": "would"}
_LOOK_BACK = 3


def resolve_pronoun(text: str, clauses: Sequence[Clause], position: int, vocabulary: Container[str]) -> str:
    """Return the clause at `position`, with a leading pronoun replaced if an earlier clause makes it plain."""
    clause = text[clauses[position].start : clauses[position].end]
    leading = _LEADING.match(clause) if position else None
    if leading is None:
        return clause
    pronoun = leading["pronoun"].lower()
    if pronoun == "it" and _EMPTY_IT.match(clause):
        return clause
    for start, end, _ in reversed(clauses[max(0, position - _LOOK_BACK) : position]):
        earlier = text[start:end]
        if (again := _LEADING.match(earlier)) and again["pronoun"].lower() == pronoun:
            continue
        parsed = parse(earlier)
        if pronoun in ("he", "she"):
            antecedent = _person(earlier, parsed, vocabulary)
        else:
            antecedent = _thing(parsed, plural=pronoun == "they") if parsed else None
        if antecedent:
            return f"{antecedent[0].upper()}{antecedent[1:]}{_verb(leading)} {clause[leading.end() :]}"
        break
    return clause


def _person(earlier: str, parsed: Parse | None, vocabulary: Container[str]) -> str | None:
    """The one person that `earlier` is about. With two to choose from, a guess could pin a fact on the wrong one."""
    people = list(_PERSON.finditer(earlier))
    if parsed and parsed.subject in find_names(earlier, vocabulary):
        return None if people or re.match(NAME, parsed.rest) else parsed.subject
    if len(people) != 1:
        return None
    named = _NAME_AFTER.match(earlier, people[0].end())
    if named and named["name"] != "I":
        return named["name"]
    owner, _, noun = people[0][0].partition(" ")
    if owner.lower() in lexicon.POSSESSIVES:
        return people[0][0]
    return f"my {noun}" if parsed and parsed.subject.lower() in lexicon.SPEAKER and parsed.verb == "have" else None


def _thing(parsed: Parse, *, plural: bool) -> str | None:
    """The subject of the earlier clause, or its object where the subject is the speaker."""
    if parsed.subject.lower() in lexicon.SPEAKER:
        found = _THING.match(parsed.rest)
        phrase = "" if not found else found[0] if found[0].startswith(("my", "our")) else f"the {found['noun']}"
    else:
        phrase = parsed.subject
    first, *words = phrase.lower().split() or [""]
    if plural and "and" in words:
        return phrase
    if not words or first not in ("the", "my", "our") or not lexicon.PREPOSITIONS.isdisjoint(words):
        return None
    is_plural = words[-1].endswith("s") and not words[-1].endswith(("ss", "us"))
    return phrase if is_plural == plural and (plural or lexicon.PEOPLE.isdisjoint(words)) else None


def _verb(leading: re.Match[str]) -> str:
    """A contracted verb, spelled out: "Lena's moved" would read as a possessive."""
    if not leading["verb"]:
        return ""
    ending, following = leading["verb"][1:].lower(), leading["next"]
    perfect = following in ("been", "got", "had", "gone", "just", "moved", "started", "left", "lived", "worked")
    return " " + _SPELLED_OUT.get(ending, "has" if perfect else "is")
