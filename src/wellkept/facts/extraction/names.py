"""The proper names, e-mail addresses and numbered things in a text."""

import re
from collections.abc import Container

from wellkept.facts.extraction import lexicon

_CAPITAL = "A-ZÀ-ÖØ-ÞĀĆČĎĐĒĞİŁŃŌŘŚŞŠŢŪŹŻŽΑ-ΩА-Я"
_CAPITALISED = rf"(?:O['’])?[{_CAPITAL}]\w{{0,40}}(?:[-&.]\w{{1,40}}){{0,3}}"
_PARTICLE = "(?:van der|van|von|de la|de|da|di|del|bin|al|Le|&)"

EMAIL = r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,6}"
NAME = rf"\b(?:(?:Dr|Mrs?|Ms|Prof|St)\. )?{_CAPITALISED}(?: (?:{_PARTICLE} )?(?!I\b){_CAPITALISED}){{0,5}}"

_NUMBERED = r"(?:[Ii]nvoice|[Oo]rder|[Tt]icket|[Cc]ase|[Cc]laim|[Rr]oom|[Ff]light|[Ll]ocker|[Ii]ssue|[Aa]ccount|PR)"
_NUMBER = r" #?\d[\w-]{0,30}(?![\w:%]|[.,]\d)"
_NAME_OR_NUMBERED = re.compile(rf"\b(?:{_NUMBERED}{_NUMBER}|{NAME}(?:{_NUMBER})?)")
_IS_NUMBERED = re.compile(_NUMBERED + _NUMBER)
_ADDRESS = re.compile(EMAIL)
_NEVER_NAMES = (
    lexicon.CALENDAR
    | lexicon.FIRST_PERSON
    | lexicon.VAGUE_SUBJECTS
    | lexicon.DETERMINERS
    | lexicon.OPENERS
    | lexicon.PREPOSITIONS
    | lexicon.QUESTION_WORDS
    | {"pm", "am", "utc"}
)
_ORDERS_AND_QUESTIONS = (lexicon.BASE_VERBS | lexicon.AUXILIARIES) - {"will", "bill"}
_AFTER_A_NAME = lexicon.AUXILIARIES | lexicon.ADVERBS | lexicon.PREPOSITIONS | {"and", "no", "never", "aka", "who"}
_NEXT_WORD = re.compile(r" ([a-z]+?)(?:n['’]t)?\b")
_DOES_AS_PEOPLE_DO = re.compile(
    r" (?:now )?(?:owns|manages|reports to|lives in|works (?:at|for)|likes|prefers|speaks) "
)
_MOST_NAMES = 50


def find_names(text: str, common_words: Container[str]) -> tuple[str, ...]:
    """Return the names in `text`, in order and once each, and then its e-mail addresses."""
    addresses = _ADDRESS.findall(text) if "@" in text else []
    if addresses:
        text = _ADDRESS.sub("@", text)
    names: dict[str, None] = {}
    for found in _NAME_OR_NUMBERED.finditer(text):
        if len(found[0]) > 1 and (name := _proper_part(found, common_words)):
            names[name] = None
            if len(names) == _MOST_NAMES:
                break
    return (*names, *dict.fromkeys(addresses[:_MOST_NAMES]))


def _proper_part(found: re.Match[str], common_words: Container[str]) -> str:
    """What is left of a run of capitalised words without a first word that only opens the sentence."""
    first, _, rest = found[0].partition(" ")
    word = first.lower()
    if found.string.startswith(("'t", "’t"), found.end()):  # the "Don" of "Don't"
        return ""
    if first.isupper() and word not in ("am", "pm", "ok", "fyi", "btw", "utc"):
        return found[0]
    if word in lexicon.CALENDAR:
        is_person = rest[:1].isupper() and rest.lower() not in lexicon.CALENDAR  # Jan Novak
        return found[0] if is_person or _DOES_AS_PEOPLE_DO.match(found.string, found.end()) else ""
    if word not in _NEVER_NAMES and (not _opens_sentence(found) or _opens_with_name(found, word, rest, common_words)):
        return found[0]
    return rest if rest[:1].isupper() and rest.lower() not in lexicon.CALENDAR else ""


def _opens_sentence(found: re.Match[str]) -> bool:
    before = found.string[max(0, found.start() - 3) : found.start()].rstrip(" \"'“‘(")
    return not before or before[-1] in ".!?:\n-*•)"


def _opens_with_name(found: re.Match[str], word: str, rest: str, common_words: Container[str]) -> bool:
    """At the start of a sentence a capital proves nothing, so the word itself and the next one decide."""
    if rest:
        return not lexicon.is_past(word) and not (word in _ORDERS_AND_QUESTIONS and not _IS_NUMBERED.match(found[0]))
    if _DOES_AS_PEOPLE_DO.match(found.string, found.end()):  # "Mark lives", though "mark" is a common word
        return True
    if word in common_words or word.removesuffix("s") in common_words or word in lexicon.BASE_VERBS:
        return False
    if len(word) > 5 and word.endswith(("ing", "ed", "tion", "ally")):
        return False
    following = _NEXT_WORD.match(found.string, found.end())
    return (
        following is None
        or following[1] in _AFTER_A_NAME
        or following[1].endswith("s")
        or lexicon.is_past(following[1])
    )
