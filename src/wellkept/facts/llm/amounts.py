"""Numbers with the currency, scale and unit that are written beside them."""

import re
from collections.abc import Iterator

_SPELLINGS = (
    "$ usd dollar dollars buck bucks",
    "€ eur euro euros",
    "£ gbp pound pounds quid lb lbs",
    "¥ ￥ jpy yen cny yuan 円 元",
    "₹ inr rupee rupees",
    "₽ rub rouble roubles ruble rubles",
    "₩ krw",
    "chf franc francs",
    "cad",
    "aud",
    "% percent",
    "k thousand grand",
    "m million millions metre metres meter meters",
    "b bn billion billions",
    "kg kilo kilos kilogram kilograms",
    "g gram grams",
    "mg milligram milligrams",
    "km kilometre kilometres kilometer kilometers",
    "mi mile miles",
)
_MEANING = {spelling: line.split()[0] for line in _SPELLINGS for spelling in line.split()}
_SIGN = "[$¢-¥₠-⃀￥]"
_MARK = rf"{_SIGN}|[%円元]|[a-z]+"
_AMOUNT = re.compile(
    rf"(?:({_SIGN}|\b(?:usd|eur|gbp|jpy|cny|inr|rub|krw|chf|cad|aud)) ?)?(\d+(?:[.,:]\d+)*)"
    rf"(?=[ -]?({_MARK})(?!\d)(?: ({_MARK})(?!\d))?|)"
)


def same_units(claimed: str, said: str) -> bool:
    """Whether each number of `claimed` that is in `said` has no currency, scale or unit that it lacks there."""
    heard = list(_amounts(said))
    for number, units in _amounts(claimed):
        as_said = [its_units for its_number, its_units in heard if its_number == number]
        if as_said and not any(units <= its_units for its_units in as_said):
            return False
    return True


def _amounts(text: str) -> Iterator[tuple[str, set[str]]]:
    for before, number, after, after_that in _AMOUNT.findall(text.lower()):
        marks = (before, after, after_that if after in _MEANING else "")
        units = {_MEANING.get(mark, mark) for mark in marks if mark in _MEANING or re.fullmatch(_SIGN, mark)}
        yield number.replace(",", ""), units
