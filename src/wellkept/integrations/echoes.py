"""Keeping a conversation and its memory from repeating each other."""

import json
import re
from collections.abc import Sequence

from wellkept.integrations.turns import Turn
from wellkept.recall.lines import CLOSING, OPENING
from wellkept.storage.rows import SHORT_ID

_ID = rf"\[\w{{{SHORT_ID}}}\]"
_RECALLED = re.compile(
    rf'{re.escape(OPENING)}\n(?:{_ID} .*\n|.*:\n)*{re.escape(CLOSING)}\n?|^{_ID} .*: ".*"$\n?', re.MULTILINE
)
# A line with marks in brackets does not match: that a turn is outdated or disputed is news.
_UNMARKED = re.compile(rf'{_ID} (?:\d{{4}}-\d\d-\d\d )?(?P<speaker>[^(":]+): (?P<quote>"(?:[^"\\]|\\.)*")')


def without_recalled(message: str) -> str:
    """Return a message less any memory block, or line of one, that a model or a tool copied into it."""
    return _RECALLED.sub("", message)


def without_turns(block: str, turns: Sequence[Turn]) -> str:
    """Return a memory block less the lines that only quote one of `turns`. If nothing is left, it is empty."""
    body = block.removeprefix(OPENING).removesuffix(CLOSING).strip().split("\n")
    lines = [line for line in body if not _quotes_one_of(line, turns)]
    # A heading stays only while it has a line under it.
    kept = [line for line, below in zip(lines, [*lines[1:], ""], strict=False) if "[" in (line[:1], below[:1])]
    return "\n".join((OPENING, *kept, CLOSING)) if kept else ""


def _quotes_one_of(line: str, turns: Sequence[Turn]) -> bool:
    found = _UNMARKED.fullmatch(line)
    if found is None:
        return False
    quoted: str = json.loads(found["quote"]).strip()
    excerpt = quoted.strip("… ")
    said = (turn.text for turn in turns if turn.speaker in (None, found["speaker"]))
    return any(quoted == text.strip() or (excerpt != quoted and excerpt in text) for text in said)
