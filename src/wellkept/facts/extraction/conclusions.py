"""The one thing worth keeping from an assistant: a conclusion that it states outright."""

import re

from wellkept.facts.extraction.clauses import LONGEST_CLAUSE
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
_MARKUP = "#*-_ "


def find_conclusions(text: str) -> list[tuple[Span, str, str]]:
    """Return the span, attribute and value of each conclusion in an assistant's message."""
    short = len(text) <= _LONGEST_DISCUSSION
    if not any(map(text.lower().__contains__, _LABEL_CUES + _SPOKEN_CUES if short else _LABEL_CUES)):
        return []
    spans = sentences(text)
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
            if value := found["value"].strip(_MARKUP + ".!:"):
                conclusions.append(((start, end), "recommends" if recommends else "decided on", value))
    return conclusions
