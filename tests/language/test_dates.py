from datetime import UTC, date, datetime
from zoneinfo import ZoneInfo

import pytest

from wellkept.language.dates import find_periods

WEDNESDAY = datetime(2025, 3, 12, 9, tzinfo=UTC)


def days(text, **how):
    return [(str(found.start.date()), str(found.end.date())) for found in find_periods(text, WEDNESDAY, **how)]


@pytest.mark.parametrize(
    ("text", "start", "end"),
    [
        ("yesterday", "2025-03-11", "2025-03-12"),
        ("the day after tomorrow", "2025-03-14", "2025-03-15"),
        ("on 2024-02-29", "2024-02-29", "2024-03-01"),
        ("the 3rd of May, 2021", "2021-05-03", "2021-05-04"),
        ("May 3, 2021", "2021-05-03", "2021-05-04"),
        ("1-15 February", "2025-02-01", "2025-02-16"),
        ("in June", "2024-06-01", "2024-07-01"),
        ("next March", "2026-03-01", "2026-04-01"),
        ("in 2019", "2019-01-01", "2020-01-01"),
        ("last week", "2025-03-03", "2025-03-10"),
        ("last weekend", "2025-03-08", "2025-03-10"),
        ("the past three days", "2025-03-09", "2025-03-13"),
        ("two months ago", "2025-01-01", "2025-02-01"),
        ("on Friday", "2025-03-07", "2025-03-08"),
        ("last Wednesday", "2025-03-05", "2025-03-06"),
        ("next Wednesday", "2025-03-19", "2025-03-20"),
    ],
)
def test_a_named_period_is_counted_from_now(text, start, end):
    assert days(text) == [(start, end)]


def test_looking_ahead_takes_the_coming_month_and_weekday():
    assert days("in June or on Friday", ahead=True) == [("2025-06-01", "2025-07-01"), ("2025-03-14", "2025-03-15")]


@pytest.mark.parametrize("text", ["30 February", "03/04/2025", "you may go", "on Mondays", "port 2019"])
def test_what_names_no_certain_day_is_left_alone(text):
    assert days(text) == []


def test_a_day_begins_at_midnight_in_the_zone_of_now():
    zone = ZoneInfo("Pacific/Auckland")
    (period,) = find_periods("It was yesterday.", datetime(2026, 7, 1, 0, 30, tzinfo=zone))
    assert (period.start.date(), period.start.hour, period.start.tzinfo) == (date(2026, 6, 30), 0, zone)
    assert period.span == (7, 16)
