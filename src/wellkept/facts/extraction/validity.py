"""What the dates in a statement mean: when it happened, began or ends, and which days "last week" was."""

import re
from datetime import datetime, timedelta
from typing import NamedTuple

from wellkept.facts.extraction import lexicon
from wellkept.facts.extraction.grammar import Parse
from wellkept.language.dates import Period, find_periods
from wellkept.records import Kind


class Validity(NamedTuple):
    text: str
    """The statement, with each relative date resolved in brackets."""
    valid_from: datetime | None = None
    valid_to: datetime | None = None
    is_state: bool = False
    """Whether the dates show that it holds for a time, as no event does."""


_ROLE = re.compile(
    r"\b(?:(?P<since>since)|(?P<start>from|starting(?: on| in| from)?|as of|effective|beginning)"
    r"|(?P<end>until|till|through)|(?P<deadline>by|before|due(?: on| in)?))"
    r"(?: the)?(?: (?:end|start|beginning) of)? $",
    re.IGNORECASE,
)
_LEADING_PREPOSITION = re.compile(r"(?:since|from|starting|until|till|through|by|due|as of|of) ", re.IGNORECASE)
_DATE_AS_VALUE = re.compile(r"\b(?:deadline|due|birthday|born|anniversary|expires?|expiry|renews)\b", re.IGNORECASE)
_RELATIVE = re.compile(r"\b(?:last|next|this|ago|back|yesterday|today|tonight|tomorrow|days?|weeks?|months?|years?)\b")
_WEEKDAY = re.compile(r"(?:mon|tues|wednes|thurs|fri|satur|sun)day")
_RUN_OF_DAYS = re.compile(r"\d\w{0,3}(?: to |[-–])\d\w{0,3} ")
_WHEREABOUTS = re.compile(r"(?:away|off|out|abroad|closed|on (?:\w+ )?(?:leave|holiday|vacation|call|sabbatical))\b")
_RANGE_LINK = re.compile(r" ?(?:to|-|–) ?")
# The dates in "it is moving from 3 May to 10 May" and "it is starting on 3 May" bound nothing.
_ONE_OFF = re.compile(
    r"\b(?:(?:mov|chang|switch|shift)(?:e[sd]?|s|ing)?\b(?! (?:to|in)\b)"
    r"|amend|postpon|reschedul|push(?:ed|ing)|forward from)"
    r"|(?:\b(?:am|is|are|be)|['’](?:m|s|re)) (?:starting|beginning)|\b(?:at|in|for) the beginning"
    r"|\b(?:days|weeks?) from (?:tomorrow|\w+day)",
    re.IGNORECASE,
)


def read_validity(text: str, at: datetime, kind: Kind, parsed: Parse | None) -> Validity:
    """Return when the statement `text`, said `at`, holds."""
    periods = find_periods(text, at, ahead=not (parsed and parsed.past))
    if not periods:
        return Validity(text)
    happens = (kind == "event" or _tells_what_happened(parsed)) and not _DATE_AS_VALUE.search(text)
    lasts = _is_a_state(kind, parsed)
    may_be_bounded = kind != "task" and not (parsed and parsed.past) and not _ONE_OFF.search(text)
    roles = _with_roles(text, periods, at)
    valid_from = valid_to = None
    if may_be_bounded and (stretch := _stated_range(text, roles, parsed)):
        valid_from, valid_to = stretch
    begins = any(role == "start" for role, _ in roles) and may_be_bounded
    if parsed and parsed.coming_amount and roles[0][0] is None and not _DATE_AS_VALUE.search(text):
        valid_from, begins = roles[0][1].start, True
    relative = []
    for role, period in roles:
        words = text[slice(*period.span)].lower()
        if role in ("since", "start") or (role is None and happens and (kind == "event" or period.start <= at)):
            valid_from = valid_from or period.start
        if lasts and (role == "end" or (role == "start" and _RUN_OF_DAYS.match(words))):
            valid_to = valid_to or period.end
        # "On Monday" is a date in "I left on Monday", but a habit in "I swim on Monday".
        if _RELATIVE.search(words) or (_WEEKDAY.search(words) and (role or happens or kind == "task")):
            relative.append(period)
    if valid_from and valid_to and valid_to <= valid_from:
        valid_to = None
    return Validity(_with_dates(text, relative), valid_from, valid_to, is_state=begins or valid_to is not None)


def _stated_range(
    text: str, roles: list[tuple[str | None, Period]], parsed: Parse | None
) -> tuple[datetime, datetime] | None:
    """The bounds in "from 3 May to 10 May", "between 3 May and 10 May" or "3-10 May"."""
    (role, first), (_, last) = roles[0], roles[-1]
    before, link = text[: first.span[0]].lower(), text[first.span[1] : last.span[0]]
    is_the_value = parsed is not None and parsed.rest.startswith(text[slice(*first.span)])  # "The fair is 3-10 May"
    if role not in (None, "start") or is_the_value or before.endswith(" for "):
        return None
    if first is last:
        is_range = _RUN_OF_DAYS.match(text, first.span[0]) is not None
    else:
        is_range = _RANGE_LINK.fullmatch(link) is not None or (link == " and " and before.endswith("between "))
    return (first.start, last.end) if is_range else None


def _tells_what_happened(parsed: Parse | None) -> bool:
    """The date in "it was sold in May" is that of a change, unlike the one in "it was cheaper in May"."""
    if parsed is None or parsed.verb == "was":
        return parsed is not None and lexicon.is_past(parsed.rest.partition(" ")[0])
    return parsed.past


def _is_a_state(kind: Kind, parsed: Parse | None) -> bool:
    """Whether an end date would end the statement. "It isn't until June" has none, but "I'm away until June" has."""
    if parsed is None or parsed.verb != "is":
        return kind != "event"
    return not parsed.negated and (kind != "event" or _WHEREABOUTS.match(parsed.rest) is not None)


def _with_roles(text: str, periods: list[Period], at: datetime) -> list[tuple[str | None, Period]]:
    """Each period, with what the words before it make of it: "since", "start", "end", "deadline" or None."""
    found: list[tuple[str | None, Period]] = []
    for period in periods:
        role = _role(text, period)
        if found and found[-1][0] == "start" and _RANGE_LINK.fullmatch(text, found[-1][1].span[1], period.span[0]):
            role = "end"
        found.append((role, _reread(text, period, at, role) if role in ("since", "start") else period))
    if len(found) == 2 and (found[0][0], found[1][0]) == ("start", "end") and found[0][1].start > found[1][1].end:
        found[0] = "start", _reread(text, found[0][1], at, "since")  # the range is under way
    return found


def _role(text: str, period: Period) -> str | None:
    start = period.span[0]
    if preposition := _LEADING_PREPOSITION.match(text, start):
        start = preposition.end()
    found = _ROLE.search(text, max(0, start - 30), start)
    return found.lastgroup if found else None


def _reread(text: str, period: Period, at: datetime, role: str | None) -> Period:
    """Choose between the last March and the next: "since" looks back, and "from" takes the nearer."""
    if period.start <= at:
        return period
    earlier = find_periods(text[slice(*period.span)], at)
    if earlier and (role == "since" or at - earlier[0].start < (period.start - at) / 3):
        return Period(earlier[0].start, earlier[0].end, period.span)
    return period


def _with_dates(text: str, periods: list[Period]) -> str:
    for period in reversed(periods):
        end = period.span[1]
        if not text.startswith(("'", "’"), end):
            text = f"{text[:end]} ({_label(period)}){text[end:]}"
    return text


def _label(period: Period) -> str:
    first, last = period.start.date(), period.end.date() - timedelta(1)
    if first == last:
        return first.isoformat()
    if first.day == period.end.day == 1 and first.month == last.month:
        return first.isoformat()[:7]
    if (first.month, first.day, last.month, last.day) == (1, 1, 12, 31) and first.year == last.year:
        return str(first.year)
    return f"{first} to {last}"
