"""What a page itself states, and which of its sections speak for it."""

import re
from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

from wellkept.language.sentences import sentences
from wellkept.language.words import STOP_WORDS, stems, words

_CITATION = r"^[ \t]*>.*\(fact [a-z]{20}\)[ \t]*$"  # what promotion quotes under an entry
_UNSAID = re.compile(rf"{_CITATION}|<!--(?s:.*?)(?:-->|\Z)|~~[^~]+~~", re.MULTILINE)
_CALLOUT = re.compile(r"^[ \t]*>[ \t>]*(\[![\w-]+\].*)?", re.MULTILINE)
_CALLOUT_TYPE = re.compile(r"\[![\w-]+\][+-]?")
_PARAGRAPH_BREAK = re.compile(r"\n\s*\n|\n(?=\s*(?:[-*+|]|\d+[.)])\s)")
_MARKUP = re.compile(r"^\s*(?:[-*+]|\d+[.)])\s+(?:\[[ xX]\]\s+)?|\*+|`|\[\[|\]\]|\\(?=[\W_])", re.MULTILINE)
_VALIDITY = re.compile(r" \((?:on|from|until) \d{4}-\d\d-\d\d(?: until [-\d]{10})?\)")
_SET_ASIDE = re.compile(
    r"(?:(?:rejected|considered|discarded|other) )?(?:alternative|option|idea|approache?)s?(?: considered| rejected)"
    r"|(?:rejected|considered|discarded|other) (?:alternative|option|idea|approache?)s?"
    r"|alternatives?|rejected|superseded|deprecated|context(?: and problem statement)?|background|history"
)


class PagePart(NamedTuple):
    heading: str
    """With the headings above it, as in "Deploys > Approvals"."""
    text: str

    @property
    def trail(self) -> list[str]:
        return self.heading.split(" > ") if self.heading else []


Outline: TypeAlias = tuple[PagePart, ...]
"""All of a page, in order."""


def statements(text: str) -> Iterator[str]:
    """The sentences of some Markdown, without what is struck through, commented out or cited for an entry."""
    said = _UNSAID.sub("", re.sub(r"\r\n?", "\n", text))
    unquoted = _CALLOUT.sub(lambda it: f"\n{_CALLOUT_TYPE.sub('', it[1])}\n" if it[1] else "", said)
    for paragraph in _PARAGRAPH_BREAK.split(unquoted):
        plain = _VALIDITY.sub("", " ".join(_MARKUP.sub("", paragraph).split()))
        yield from (plain[start:end] for start, end in sentences(plain))


def is_set_aside(part: PagePart, page: Outline) -> bool:
    """Whether it tells of what was or might have been. A title that covers the whole page sets nothing aside."""
    aside = [name for name in part.trail if _SET_ASIDE.fullmatch(" ".join(re.findall(r"[a-z]+", name.lower())))]
    return any(other.trail and other.trail[0] != name for name in aside for other in page)


def topics(text: str) -> set[str]:
    return set(stems([word for word in words(text) if word not in STOP_WORDS]))
