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
_NAME_OR_NUMBERED = re.compile(rf"\b{_NUMBERED}{_NUMBER}|{NAME}(?:{_NUMBER})?")
_ADDRESS = re.compile(EMAIL)
CALENDAR = frozenset(
    ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday", "mondays", "tuesdays", "wednesdays", "thursdays", "fridays", "saturdays", "sundays", "january", "february", "march", "april", "may", "june", "july", "august", "september", "october", "november", "december", "jan", "feb", "mar", "apr", "jun", "jul", "aug", "sep", "sept", "oct", "nov", "dec"]
)
_NEVER_NAMES = (
    CALENDAR
    | lexicon.FIRST_PERSON
    | lexicon.VAGUE_SUBJECTS
    | lexicon.DETERMINERS
    | lexicon.OPENERS
    | lexicon.PREPOSITIONS
    | lexicon.QUESTION_WORDS
    | {"pm", "am", "utc"}
)
_MOST_NAMES = 50


def find_names(text: str, common_words: Container[str]) -> tuple[str, ...]:
    """Return the names in `text`, in order and once each.

    A capital at the start of a sentence proves nothing, so there a word counts only if it is not in `common_words`.
    """
    addresses = _ADDRESS.findall(text) if "@" in text else []
    if addresses:
        text = _ADDRESS.sub("@", text)
    names: dict[str, None] = {}
    for found in _NAME_OR_NUMBERED.finditer(text):
        name, start = found[0], found.start()
        first, _, rest = name.partition(" ")
        word = first.lower()
        if word in _NEVER_NAMES and not (first.isupper() and word in ("us", "it")):
            name = "" if word in CALENDAR or not rest[:1].isupper() or rest.lower() in CALENDAR else rest
        elif _opens_sentence(text, start) and _is_common(word, common_words) and not first.isupper():
            is_verb = word in lexicon.BASE_VERBS or lexicon.is_past(word) or word in lexicon.AUXILIARIES
            if not rest or (is_verb and rest[0].isupper()):
                name = rest
        if len(name) > 1:
            names[name] = None
            if len(names) == _MOST_NAMES:
                break
    return (*names, *dict.fromkeys(addresses[:_MOST_NAMES]))


def _opens_sentence(text: str, start: int) -> bool:
    before = text[max(0, start - 3) : start].rstrip(" \"'“‘(")
    return not before or before[-1] in ".!?:\n-*•)"


def _is_common(word: str, common_words: Container[str]) -> bool:
    if word in common_words or word in lexicon.BASE_VERBS:
        return True
    return word.removesuffix("s") in common_words or (len(word) > 5 and word.endswith(("ing", "ed", "tion", "ally")))
