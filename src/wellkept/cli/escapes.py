"""Making text safe to print. What is stored came from strangers, and a terminal obeys some of it."""

import dataclasses
import json
import re
from datetime import date
from typing import Any

# Control characters other than tab and newline, and those that reorder or break a line unseen.
_UNSAFE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_URL_PASSWORD = re.compile(r"(:/+[^\s:/]*:)\S*@")
_KEYWORD_PASSWORD = re.compile(r"(password=)(?:'[^']*'|[^\s&]+)", re.IGNORECASE)


def visible(text: str) -> str:
    """Return `text` with each character that a terminal would obey written out, as `\\x1b`."""
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def without_passwords(text: str) -> str:
    """Mask the passwords of URLs, even of one so mistyped that it was taken for a file's name."""
    return _KEYWORD_PASSWORD.sub(r"\1***", _URL_PASSWORD.sub(r"\1***@", text))


def json_text(value: object, *, indent: int | None = None, ascii_only: bool = True) -> str:
    """Return records as JSON under their own field names, with times in ISO 8601."""
    text = json.dumps(value, indent=indent, ensure_ascii=ascii_only, default=_jsonable)
    return _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def _jsonable(value: Any) -> object:
    if isinstance(value, date):
        return value.isoformat()
    return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
