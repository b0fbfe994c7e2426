"""Keeping recalled text from being captured again."""

import re

from wellkept.recall.lines import CLOSING, OPENING
from wellkept.storage.rows import SHORT_ID

_ID = rf"\[[a-z]{{{SHORT_ID}}}\]"
# Outside a block, only an id without vowels is surely ours: "[worker] …" is a line of somebody's log.
_STRAY_LINE = rf'^(?!\[\w*[aeiouy]){_ID} (?>.*?: ").*"$\n?'
_BLOCK = rf"{re.escape(OPENING)}\n(?:(?>{_ID} .*|.*:)\n)*{re.escape(CLOSING)}\n?"
_RECALLED = re.compile(f"{_BLOCK}|{_STRAY_LINE}", re.MULTILINE)


def without_recalled(message: str) -> str:
    """Return a message less any memory block, or line of one, that a model or a tool copied into it."""
    return _RECALLED.sub("", message)
