"""Keeping a conversation and its memory from repeating each other."""

import json
import re
from collections.abc import Sequence

from wellkept.integrations.turns import Turn
from wellkept.language.sentences import sentences
from wellkept.recall.lines import CLOSING, OPENING
from wellkept.storage.rows import SHORT_ID

_ID = rf"\[[a-z]{{{SHORT_ID}}}\]"
# Outside a block, only an id without vowels is surely ours: "[worker] …" is a line of somebody's log.
_STRAY_LINE = rf'^(?!\[\w*[aeiouy]){_ID} (?>.*?: ").*"$\n?'
_BLOCK = rf"{re.escape(OPENING)}\n(?:(?>{_ID} .*|.*:)\n)*{re.escape(CLOSING)}\n?"
_RECALLED = re.compile(f"{_BLOCK}|{_STRAY_LINE}", re.MULTILINE)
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
    return any(_is_part_of(quoted, turn.text) for turn in turns if turn.speaker in (None, found["speaker"]))


def _is_part_of(quoted: str, said: str) -> bool:
    """Whether a quote is all that was said, an excerpt, or a whole sentence. A question may hold a fact's words."""
    excerpt = quoted.strip("… ")
    if excerpt not in said:
        return False
    return excerpt != quoted or quoted == said.strip() or any(said[a:b] == quoted for a, b in sentences(said))
