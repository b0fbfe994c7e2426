"""The periods of time that English text names, such as "last week" or "on 3 March"."""

import calendar
import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

Days = tuple[date, date]
"""A first day, and the day after the last."""


@dataclass(frozen=True, slots=True)
class Period:
    """From `start` up to, but not including, `end`. `span` is where the text names it."""

    start: datetime
    end: datetime
    span: tuple[int, int]


_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_COUNTS = {"a": 1, "an": 1, "a couple of": 2, "couple of": 2, "a few": 3, "few": 3, "several": 4} | {
    word: number
    for number, word in enumerate(
        ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"), 1
    )
}
_NAMED_DAYS = {
    "the day before yesterday": -2,
    "the day after tomorrow": 2,
    "yesterday": -1,
    "last night": -1,
    "today": 0,
    "tonight": 0,
    "this morning": 0,
    "this afternoon": 0,
    "this evening": 0,
    "tomorrow": 1,
}
_STEPS = {"last": -1, "this past": -1, "this": 0, "next": 1, "this coming": 1}

_MONTH = (
    r"(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_DAY = r"(?P<day>[0-3]?\d)(?:st|nd|rd|th)?"
_FIRST_OF_RUN = r"(?P<first>[0-3]?\d)(?:st|nd|rd|th)?(?: to |[-–])"
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_COUNT = rf"(?P<count>\d{{1,3}}|{'|'.join(sorted(_COUNTS, key=len, reverse=True))})"
_UNIT = r"(?P<unit>day|week|month|year)s?"
_STEP = r"(?P<step>this past|this coming|last|this|next)"

# Most texts name no time, and the rest name one. Each form is tried only if the text holds one of its cues.
_MONTH_CUES = frozenset(
    (
        *_MONTHS,
        *("january", "february", "march", "april", "june", "july", "august", "sept", "september", "october"),
        *("november", "december"),
    )
)
_NAMED_DAY_CUES = frozenset(name.split()[-1] for name in _NAMED_DAYS)
_UNIT_CUES = frozenset(("day", "days", "week", "weeks", "weekend", "month", "months", "year", "years"))
_WEEKDAY_CUES = frozenset(_WEEKDAYS)
_YEAR_CUES = frozenset(str(year) for year in range(1900, 2100))
_CUES = _MONTH_CUES | _NAMED_DAY_CUES | _UNIT_CUES | _WEEKDAY_CUES | _YEAR_CUES
_LETTERS_OR_DIGITS = re.compile(r"[a-z]+|[0-9]+")


def find_periods(text: str, now: datetime, *, ahead: bool = False) -> list[Period]:
    """Return the periods that `text` names, in order, on the calendar of `now`'s time zone.

    A month or weekday on its own means the latest one, or with `ahead` the coming one. Weeks begin on Monday.
    All-number dates other than ISO 8601 are left alone, because their order cannot be known.
    """
    present = _CUES.intersection(_LETTERS_OR_DIGITS.findall(text.lower()))
    if not present:
        return []
    periods: list[Period] = []
    taken = bytearray(len(text))
    for cues, pattern, resolve in _FORMS:
        for found in () if present.isdisjoint(cues) else pattern.finditer(text):
            if taken.find(1, *found.span()) >= 0:
                continue
            fields = {name: value.lower() for name, value in found.groupdict().items() if value}
            try:
                start, end = (datetime.combine(day, time(), now.tzinfo) for day in resolve(fields, now.date(), ahead))
            except (ValueError, OverflowError, LookupError):  # "30 February" names no day
                continue
            periods.append(Period(start, end, found.span()))
            taken[found.start() : found.end()] = b"\1" * len(found[0])
    return sorted(periods, key=lambda period: period.span)


def _calendar_date(fields: dict[str, str], today: date, ahead: bool) -> Days:
    month = int(fields["month"]) if fields["month"].isdigit() else _MONTHS.index(fields["month"][:3]) + 1
    day = int(fields.get("day", 1))
    named, current = (month, day), (today.month, today.day if "day" in fields else 1)
    if "year" in fields:
        year = int(fields["year"])
    elif step := _STEPS.get(fields.get("step", "")):
        year = today.year + (step if (named <= current if step > 0 else named >= current) else 0)
    elif "step" in fields:
        year = today.year
    else:
        year = today.year + (named < current if ahead else -(named > current))
    return _around(date(year, month, day), "day" if "day" in fields else "month")


def _run_of_days(fields: dict[str, str], today: date, ahead: bool) -> Days:
    last, end = _calendar_date(fields, today, ahead)
    first = last.replace(day=int(fields["first"]))
    if first >= last:
        raise ValueError("A run of days ends after it begins.")
    return first, end


def _year(fields: dict[str, str], today: date, ahead: bool) -> Days:
    return _around(date(int(fields["year"]), 1, 1), "year")


def _named_day(fields: dict[str, str], today: date, ahead: bool) -> Days:
    return _around(today + timedelta(_NAMED_DAYS[fields["name"]]), "day")


def _trailing(fields: dict[str, str], today: date, ahead: bool) -> Days:
    return _shift(today, fields["unit"], -_count(fields)), today + timedelta(1)


def _distant(fields: dict[str, str], today: date, ahead: bool) -> Days:
    unit = fields["unit"]
    day = _shift(today, unit, -_count(fields) if "ago" in fields else _count(fields))
    # "Two weeks ago" is about fourteen days back, wherever in a calendar week that falls.
    return (day - timedelta(3), day + timedelta(4)) if unit == "week" else _around(day, unit)


def _adjacent(fields: dict[str, str], today: date, ahead: bool) -> Days:
    unit, step = fields["unit"], _STEPS[fields["step"]]
    if unit != "weekend":
        return _around(_shift(today, unit, step), unit)
    _, monday = _around(_shift(today, "week", step), "week")
    return monday - timedelta(2), monday


def _weekday(fields: dict[str, str], today: date, ahead: bool) -> Days:
    forward = (_WEEKDAYS.index(fields["weekday"]) - today.weekday()) % 7
    step = _STEPS.get(fields.get("step", ""), 0)
    if not forward:
        return _around(today + timedelta(7 * step), "day")
    coming = step > 0 if step else ahead
    return _around(today + timedelta(forward if coming else forward - 7), "day")


def _count(fields: dict[str, str]) -> int:
    count = fields.get("count", "1")
    return int(count) if count.isdigit() else _COUNTS[count]


def _shift(day: date, unit: str, count: int) -> date:
    if unit in ("day", "week"):
        return day + timedelta(count * (7 if unit == "week" else 1))
    year, month = divmod(day.year * 12 + day.month - 1 + count * (12 if unit == "year" else 1), 12)
    return date(year, month + 1, min(day.day, calendar.monthrange(year, month + 1)[1]))


def _around(day: date, unit: str) -> Days:
    """The calendar day, week, month or year that holds `day`."""
    days_in = {"day": 0, "week": day.weekday(), "month": day.day - 1, "year": day.timetuple().tm_yday - 1}[unit]
    first = day - timedelta(days_in)
    return first, _shift(first, unit, 1)


_BOUNDARY = "since|until|till|through|by|from|starting"

# Earlier forms win where two overlap.
_FORMS: list[tuple[frozenset[str], re.Pattern[str], Callable[[dict[str, str], date, bool], Days]]] = [
    (cues, re.compile(rf"\b(?:{pattern})\b", re.IGNORECASE), resolve)
    for cues, pattern, resolve in (
        (_YEAR_CUES, rf"{_YEAR}-(?P<month>[01]\d)-(?P<day>[0-3]\d)", _calendar_date),
        (_MONTH_CUES, rf"{_FIRST_OF_RUN}{_DAY}(?: of)? {_MONTH}(?:,? ?{_YEAR})?", _run_of_days),
        (_MONTH_CUES, rf"{_DAY}(?: of)? {_MONTH}(?:,? ?{_YEAR})?", _calendar_date),
        (_YEAR_CUES, rf"{_MONTH}\.? (?:the )?{_DAY}(?:, ?| ){_YEAR}", _calendar_date),
        (_YEAR_CUES, rf"{_MONTH}(?:,| of)? {_YEAR}", _calendar_date),
        (_MONTH_CUES, rf"{_MONTH}\.? (?:the )?{_DAY}", _calendar_date),
        (_MONTH_CUES, rf"(?:(?:{_BOUNDARY}|in|during|of|early|late|mid)[ -]|{_STEP} ){_MONTH}", _calendar_date),
        (_YEAR_CUES, rf"(?:in|during|since|until|of) {_YEAR}", _year),
        (_NAMED_DAY_CUES, rf"(?P<name>{'|'.join(_NAMED_DAYS)})", _named_day),
        (_UNIT_CUES, rf"the (?:last|past) (?:{_COUNT} )?{_UNIT}(?! of)", _trailing),
        (_UNIT_CUES, rf"(?:last|past) {_COUNT} {_UNIT}", _trailing),
        (_UNIT_CUES, rf"{_COUNT} {_UNIT} (?P<ago>ago|back)", _distant),
        (_UNIT_CUES, rf"in {_COUNT} {_UNIT}", _distant),
        (_UNIT_CUES, rf"(?<!the ){_STEP} (?P<unit>weekend|week|month|year)", _adjacent),
        (_WEEKDAY_CUES, rf"(?:{_STEP}|{_BOUNDARY}|on|due|as of) (?P<weekday>{'|'.join(_WEEKDAYS)})", _weekday),
    )
]
