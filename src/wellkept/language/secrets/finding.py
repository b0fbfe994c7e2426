"""Running the rules. Each has a cue that is far cheaper to look for, so most messages meet no pattern at all."""

import re
import string
from collections.abc import Iterator
from typing import NamedTuple

from wellkept.language.secrets import cards, formats, labels
from wellkept.language.secrets.passwords import passwords
from wellkept.language.sentences import Span
from wellkept.records import SecretKind

_KEY_CHARACTERS = (string.ascii_letters + string.digits + "_-").encode()
_RUNS = bytes.maketrans(_KEY_CHARACTERS, b"a" * len(_KEY_CHARACTERS))
_DIGITS = bytes.maketrans(string.digits.encode(), b"0" * 10)
_SHORTEST_KEY = b"a" * 20
_SHORTEST_SECRET = len("pw=1234")
_PASSWORD_CUE = re.compile(r"pass(?!i|ed|es|port)|pw|pin(?![a-z])|contraseña|woord|kennwort")
_PLAIN_ID = re.compile(r"[\w-]{1,12}|[0-9a-f]+|[0-9a-f]{8}(?:-[0-9a-f]{4}){4}[0-9a-f]{8}")

_MOST_ECHOED = 20
_WORTH_ECHOING = re.compile(r"(?=.*[^\W\d])(?=.*[\W\d]).{6,200}")


class Secret(NamedTuple):
    """Where a secret is. It does not hold the secret, so it is safe to log."""

    start: int
    end: int
    kind: SecretKind


def find_secrets(text: str) -> list[Secret]:
    """Return the secrets of a text in order. None overlaps another."""
    if len(text) < _SHORTEST_SECRET:
        return []
    found = [Secret(*span, kind) for kind, spans in _rules_for(text) for span in spans]
    return _joined([*found, *_echoes(text, found)]) if found else found


def secret_in_name(name: str) -> SecretKind | None:
    """As `find_secrets`, but only where there is little doubt, since a name that holds one is refused."""
    if _PLAIN_ID.fullmatch(name):
        return None
    return next((it.kind for it in find_secrets(name) if _is_beyond_doubt(name, it)), None)


def _is_beyond_doubt(name: str, secret: Secret) -> bool:
    """Some numeric ids pass for cards by chance, and "reset-password:4821" for a password."""
    if secret.kind == "card number":
        return not name[secret.start : secret.end].isdigit() or "card" in name.lower()
    is_stated = name[: secret.start].rstrip(" \"'").endswith(("=", " is", " was"))
    by_form = formats.private_keys, formats.provider_keys, formats.address_passwords
    return is_stated or any(any(find(name)) for find in by_form)


def _rules_for(text: str) -> Iterator[tuple[SecretKind, Iterator[Span]]]:
    low, raw = text.lower(), text.encode("ascii", "replace")
    if "PRIVATE KEY" in text or "Private-Lines" in text:
        yield "private key", formats.private_keys(text)
    if _SHORTEST_KEY in raw.translate(_RUNS) or "eyJ" in text or "Q~" in text:
        yield "key", formats.provider_keys(text)
    if "key" in low or "token" in low or "secret" in low or "credential" in low or ("=" in low and "sig" in low):
        yield "key", labels.labelled_keys(text)
    if "bearer" in low or "authorization" in low:
        yield "key", labels.bearer_tokens(text)
    if ("@" in text and "://" in text) or "curl " in text:
        yield "password", formats.address_passwords(text)
    if _PASSWORD_CUE.search(low):
        yield "password", passwords(text)
    if b"0000" in raw.translate(_DIGITS):
        yield "card number", cards.card_numbers(text)
    if "cv" in low:
        yield "card number", cards.security_codes(text)


def _echoes(text: str, found: list[Secret]) -> Iterator[Secret]:
    """A secret that is said again in the same text has no label the second time."""
    kinds = {text[it.start : it.end]: it.kind for it in found[:_MOST_ECHOED]}
    for value in filter(_WORTH_ECHOING.fullmatch, kinds):
        start = text.find(value)
        while start >= 0:
            yield Secret(start, start + len(value), kinds[value])
            start = text.find(value, start + len(value))


def _joined(found: list[Secret]) -> list[Secret]:
    joined: list[Secret] = []
    for secret in sorted(found, key=lambda it: (it.start, -it.end)):
        if joined and secret.start < joined[-1].end:
            joined[-1] = joined[-1]._replace(end=max(joined[-1].end, secret.end))
        else:
            joined.append(secret)
    return joined
