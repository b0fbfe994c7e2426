"""The one thing worth keeping from an assistant: a conclusion that it states outright."""

import re
from bisect import bisect_right

from wellkept.facts.extraction.clauses import LONGEST_CLAUSE, LONGEST_PROCEDURE
from wellkept.facts.extraction.lists import Listing, find_lists
from wellkept.language.sentences import Span, sentences

# Assistants write at length and seldom conclude. A search for plain strings rejects most messages in microseconds.
_LABEL_CUES = ("final recommendation", "final decision", "decision:", "decision*")
_SPOKEN_CUES = ("decided", "agreed", "settled on", "chosen", "go with", "going with", "proceed with")
_LONGEST_DISCUSSION = 1500
"""In a longer message "we have decided" is usually part of a draft for the user, so only a label counts."""

_LABELLED = re.compile(
    r"(?:(?:(?:my|our|the|the team's) )?final (?P<label>recommendation|decision)(?:\**:| is\b:?)|decision\**:)"
    r"[*\s]*(?P<value>.*)",
    re.IGNORECASE | re.DOTALL,
)
_SPOKEN = re.compile(
    r"(?:(?:ok|okay|so|great|agreed|alright|in the end|in conclusion|(?:after|based on) [^,]{1,80})[,:]? )?"
    r"(?:we|the team)"
    r"(?:(?:['’]ve| have| has)?(?: all| finally)? (?:decided|agreed|settled(?= on)|chosen)(?: on| to| that)?"
    r"|(?:['’]ll| will) (?:go|proceed) with|(?:['’]re| are| is) going with) (?P<value>.+)",
    re.IGNORECASE,
)
_UNSETTLED = re.compile(
    r"\?|\b(?:if|maybe|perhaps|probably|might|depends|up to you|yours|you (?:said|mentioned))\b|\[", re.I
)
_NO_CONCLUSION = re.compile(
    r"(?:still |currently )?(?:nothing|none|neither|pending|open$|undecided|tb[cd]|(?:not )?yet"
    r"|your (?:call|choice|own)|to be (?:made|taken|decided|confirmed|determined)"
    r"|not (?:been )?(?:made|taken|final|decided|reached|mine|ours))\b",
    re.IGNORECASE,
)
_MARKUP = "#*-_ "


def find_conclusions(text: str) -> list[tuple[Span, str, str]]:
    """Return the span, attribute and value of each conclusion in an assistant's message."""
    short = len(text) <= _LONGEST_DISCUSSION
    if not any(map(text.lower().__contains__, _LABEL_CUES + _SPOKEN_CUES if short else _LABEL_CUES)):
        return []
    spans, lists = sentences(text), find_lists(text)
    conclusions = []
    for at, (start, end) in enumerate(spans):
        start = end - len(text[start:end].lstrip(_MARKUP))
        labelled = _LABELLED.match(text, start, end)
        if labelled and not labelled["value"] and at + 1 < len(spans):  # the label is a heading
            end = spans[at + 1][1]
            labelled = _LABELLED.match(text, start, end)
        found = labelled or (_SPOKEN.match(text, start, end) if short else None)
        if found and end - start <= LONGEST_CLAUSE and not _UNSETTLED.search(text, start, end):
            recommends = labelled and (labelled["label"] or "").lower() == "recommendation"
            end, value = _listed(text, found, lists) or (end, found["value"].strip(_MARKUP + ".!:"))
            if value and not _NO_CONCLUSION.match(value):
                conclusions.append(((start, end), "recommends" if recommends else "decided on", value))
    return conclusions


def _listed(text: str, conclusion: re.Match[str], lists: list[Listing]) -> tuple[int, str] | None:
    """The end and the items of the list that `conclusion` heads. They are one value, so that none replaces another."""
    start = conclusion.start()
    before = bisect_right(lists, start, key=lambda listing: listing.start)
    if not before:
        return None
    listing = lists[before - 1]
    first_item = listing.items[0][0]
    if first_item <= start or listing.end - start > LONGEST_PROCEDURE:
        return None
    introduction = text[conclusion.start("value") : first_item].rstrip(_MARKUP + "•0123456789.)\r\n")
    if introduction and not introduction.endswith(":"):  # the conclusion is complete, and the list is its reasons
        return None
    items = "; ".join(" ".join(text[slice(*item)].replace("**", "").split()).rstrip(".") for item in listing.items)
    return listing.end, f"{introduction} {items}".lstrip()
