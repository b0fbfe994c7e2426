"""Secrets in JSON values, where the key is often all that gives one away."""

import re
from typing import Any

from wellkept.language.secrets.finding import secret_in_name
from wellkept.language.secrets.labels import PASSWORD_LABEL
from wellkept.language.secrets.placeholders import is_placeholder
from wellkept.language.secrets.withholding import Redaction, marker, withhold
from wellkept.records import SecretKind

_NAMES: dict[SecretKind, re.Pattern[str]] = {
    "password": re.compile(rf"(?:{PASSWORD_LABEL})s?$|_pass$|^pw$"),
    "private key": re.compile(r"private[ _-]?key$"),
    "key": re.compile(
        r"(?:(?:api|secret|access)[ _-]?key|(?:access|refresh|auth|api|bearer|session|id)[ _-]?token|secret)s?$"
        r"|^(?:authorization|cookie|set-cookie)$"
    ),
    "card number": re.compile(r"^cv[vc]2?$"),
}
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
    named = named or next((kind for kind, names in _NAMES.items() if names.search(key.lower())), None)
    if isinstance(value, dict):
        return _mapping(value, named)
    if isinstance(value, list):
        return [_value(it, key, named) for it in value]
    if named and not is_placeholder(str(value)):
        return marker(named)
    if isinstance(value, str):
        return _labelled(value, key)
    return marker(kind) if (kind := secret_in_name(f"{key}: {value}")) else value


def _labelled(value: str, key: str) -> str:
    """The key is read as the value's label, both where that makes it a secret and where it makes it an order number."""
    label = f"{key}: "
    if not (redaction := Redaction(label + value)):
        return value
    return redaction.text.removeprefix(label) if redaction.text.startswith(label) else withhold(value)
