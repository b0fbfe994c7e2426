from contextlib import suppress
from datetime import UTC, date, datetime, timedelta, timezone
from email.utils import format_datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wellkept import InvalidInput
from wellkept.sources.times import read_time

OFFSETS = st.integers(-48, 56).map(lambda quarters: timezone(timedelta(minutes=15 * quarters)))
MOMENTS = st.builds(
    lambda seconds, zone: datetime.fromtimestamp(seconds, zone), st.integers(2 * 10**8, 3 * 10**9), OFFSETS
)
SPELLINGS = [
    datetime.isoformat,
    format_datetime,
    datetime.timestamp,
    lambda moment: str(int(moment.timestamp())),
    lambda moment: int(moment.timestamp()) * 10**3,
    lambda moment: int(moment.timestamp()) * 10**6,
    lambda moment: int(moment.timestamp()) * 10**9,
    lambda moment: f"{moment:%Y/%m/%d %H:%M:%S %z}",
    lambda moment: f"{moment:%B %d, %Y at %I:%M:%S %p %z}",
    lambda moment: f"{moment:%a %b %d %H:%M:%S %z %Y}",
    lambda moment: f"{moment:%a %b %d %Y %H:%M:%S GMT%z} (Some Standard Time)",
    lambda moment: f"{moment.astimezone(UTC):%d-%b-%Y %H:%M:%S} UTC",
]


@given(MOMENTS)
def test_every_spelling_of_a_moment_gives_that_moment(moment):
    assert [read_time(spell(moment)) for spell in SPELLINGS] == [moment] * len(SPELLINGS)


@given(st.dates(date(1970, 1, 1), date(2069, 1, 1)), st.sampled_from("/.-"), st.sampled_from(["%Y", "%y"]))
def test_a_numeric_date_is_right_or_refused_and_the_flag_settles_it(day, mark, year):
    for order, parts in (("day-first", ["%d", "%m", year]), ("month-first", ["%m", "%d", year])):
        text = day.strftime(mark.join(parts))
        assert read_time(text, order) == day
        if year == "%Y" and (day.day > 12 or day.day == day.month):
            assert read_time(text) == day
        else:
            with pytest.raises(InvalidInput, match="--dates day-first or --dates month-first"):
                read_time(text)


@given(st.text("0123456789 :/.-+TZapm²٣", max_size=30) | st.floats() | st.integers())
def test_anything_is_read_or_refused_without_a_crash(value):
    with suppress(InvalidInput):
        assert isinstance(read_time(value), date)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2026-03-02", "2026-03-02"),
        (20260302, "2026-03-02"),
        ("2026年3月2日", "2026-03-02"),
        ("Monday, 2nd of March 2026", "2026-03-02"),
        ("2026-3-2 9:05", "2026-03-02T09:05:00"),
        ("12:30 am on 2 Sept, 2026", "2026-09-02T00:30:00"),
        ("2026/03/02 (Mon) 5pm", "2026-03-02T17:00:00"),
        ("2026-03-02+01:00", None),
        ("2026-03-02-05:00", None),
        ("2026-03-02 09:00 CST", None),
        ("31/02/2026", None),
        ("09:00", None),
        ("March 2", None),
        (46083, None),
        (0, None),
        (True, None),
    ],
)
def test_a_time_without_a_zone_gets_none_and_an_unclear_one_is_refused(text, expected):
    if expected:
        assert read_time(text).isoformat() == expected
    else:
        with pytest.raises(InvalidInput, match="Cannot read"):
            read_time(text)


def test_a_date_that_contradicts_the_flag_is_refused():
    with pytest.raises(InvalidInput, match="is not month-first"):
        read_time("25/06/2026", "month-first")
