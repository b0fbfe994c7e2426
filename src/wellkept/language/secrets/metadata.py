"""Secrets in JSON values, where the key is often all that gives one away."""

import re
from typing import Any

from wellkept.language.secrets.finding import secret_in_name
from wellkept.language.secrets.passwords import LABEL
from wellkept.language.secrets.placeholders import is_placeholder
from wellkept.language.secrets.withholding import Redaction, marker, withhold
from wellkept.records import SecretKind

_NAMES: dict[SecretKind, re.Pattern[str]] = {
    "password": re.compile(rf"(?:{LABEL})s?$|(?:db|smtp|user|admin)_pass$|^pw$"),
    "private key": re.compile(r"private[ _-]?key$"),
    "key": re.compile(
        r"(?:(?:api|secret|access)[ _-]?key|(?:access|refresh|auth|api|bearer|session|id)[ _-]?token|secret)s?$"
        r"|^authorization$"
    ),
    "card number": re.compile(r"^cv[vc]2?$"),
}
_ABOUT_ONE = re.compile(r"(?:is|has|forgot|reset|changed?|show|requires?|needs?)[ _-]?(?:pass|secret|api|access)")
_LONGEST_LABEL = 40


def withhold_metadata(metadata: dict[str, Any]) -> dict[str, Any]:
    """Return it with markers for its secrets. Raises `ValueError` if a key holds one, since keys must stay distinct."""
    return _mapping(metadata, None)


def _mapping(mapping: dict[str, Any], named: SecretKind | None) -> dict[str, Any]:
    for kind in filter(None, map(secret_in_name, mapping)):
        raise ValueError(f"One of its keys holds what looks like a {kind}, and secrets are not stored. Rename it.")
    return {key: _value(value, key[-_LONGEST_LABEL:], named) for key, value in mapping.items()}


def _value(value: Any, key: str, named: SecretKind | None) -> Any:
    if value is None or isinstance(value, bool):
        return value
    # Under a secret's name, a mapping's numbers are settings, such as the least length of a password.
    named = _kind_named(key.lower(), value) or (None if isinstance(value, int | float) else named)
    if isinstance(value, dict):
        return _mapping(value, named)
    if isinstance(value, list):
        return [_value(it, key, named) for it in value]
    if named and not is_placeholder(str(value)):
        return marker(named)
    return value if (kept := _labelled(str(value), key)) == str(value) else kept


def _kind_named(key: str, value: object) -> SecretKind | None:
    if key in ("cookie", "set-cookie"):
        return "key" if "=" in str(value) else None
    if _ABOUT_ONE.match(key) or (key == "pwd" and str(value).startswith("/")):
        return None
    return next((kind for kind, names in _NAMES.items() if names.search(key)), None)


def _labelled(value: str, key: str) -> str:
    """The key is read as the value's label, both where that makes it a secret and where it makes it an order number."""
    label = f"{key}: "
    if not (redaction := Redaction(label + value)):
        return value
    return redaction.text.removeprefix(label) if redaction.text.startswith(label) else withhold(value)
