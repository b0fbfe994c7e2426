"""Payment card numbers: an issuer's prefix, that issuer's length, and a check digit that is right."""

import re
from collections.abc import Iterator

from wellkept.language.sentences import Span

_GAP = r"(?:[ \u00a0\u202f]{1,2}|[.–-]| - )"
_NUMBER = re.compile(
    rf"""(?=[2-6]) (?: (?<![\w/+-])(?<!\d\.) | (?<=\\n) )
    (?= ( (?: \d{{13,19}} | \d{{4}}{_GAP}\d{{6}}{_GAP}\d{{4,5}} | \d{{4}}(?:{_GAP}\d{{4}}){{2}}{_GAP}\d{{3,4}} ) )
        (?!\w|[.-]\d|-[0-9a-f]{{4}}) ({_GAP}\d{{3}}\b)? )""",
    re.VERBOSE | re.ASCII,
)
_ISSUED = re.compile(
    r"""4\d{12}(?:\d{3}){0,2}                                           # Visa
    | (?:5[1-5]\d\d|222[1-9]|22[3-9]\d|2[3-6]\d\d|27[01]\d|2720)\d{12}  # Mastercard
    | 3[47]\d{13} | 3(?:0[0-5]|[689]\d)\d{11}                           # American Express, Diners Club
    | (?:6011|64[4-9]\d|6[25]\d\d|35(?:2[89]|[3-8]\d)|220[0-4])\d{12}(?:\d{3})?  # Discover, UnionPay, JCB, Mir
    """,
    re.VERBOSE,
)
_CALLED_A_CARD = re.compile(r"(?<![a-z])(?:card|visa|amex|cc|pan)(?![a-z])", re.IGNORECASE)
_CALLED_OTHERWISE = re.compile(
    r"""(?<![a-z])(?:order|invoice|tracking|ref|reference|ticket|serial|imei|isbn|ean|booking|confirmation|parcel
    |shipment|transaction|barcode|sku|iban|id)s?
    (?:[\W_]{1,3}(?:numbers?|no|nr|id|code|is|was|are)){0,3}[\W_]{0,4}$""",
    re.VERBOSE | re.IGNORECASE,
)
_INSIDE_AN_IBAN = re.compile(r"\b[A-Z]{2}\d\d(?: [A-Z0-9]{4}){0,5} $")
_SECURITY_CODE = re.compile(r"\bcv[vc]2?\b[\"']?(?: code| number)?(?: is| ?[:=])? ?[\"']?(\d{3,4})\b", re.IGNORECASE)
_CONTEXT = 50


def card_numbers(text: str) -> Iterator[Span]:
    reached = 0
    for found in _NUMBER.finditer(text):
        start = found.start()
        if start < reached:
            continue
        # Three more digits may be the end of a long number, or the security code after a usual one.
        end = next((end for end in (found.end(1), found.end(2)) if end > 0 and _is_issued(text[start:end])), None)
        if end and not _is_something_else(text[max(start - _CONTEXT, 0) : start]):
            yield start, (reached := end)


def security_codes(text: str) -> Iterator[Span]:
    return (found.span(1) for found in _SECURITY_CODE.finditer(text))


def _is_issued(number: str) -> bool:
    digits = re.sub(r"\D", "", number)
    if not _ISSUED.fullmatch(digits):
        return False
    doubled = digits[-2::-2].translate(str.maketrans("0123456789", "0246813579"))
    return sum(map(int, digits[::-2] + doubled)) % 10 == 0


def _is_something_else(before: str) -> bool:
    if _INSIDE_AN_IBAN.search(before):
        return True
    return bool(_CALLED_OTHERWISE.search(before) and not _CALLED_A_CARD.search(before))
