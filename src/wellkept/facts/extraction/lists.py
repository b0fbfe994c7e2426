"""Bulleted and numbered lists that follow a heading."""

import re
from typing import NamedTuple

from wellkept.language.sentences import Span

_MARK = r"(?:[-*•]|\d{1,2}[.)])"
_LIST = re.compile(
    rf"(?P<lines>(?:\n\s{{0,8}}{_MARK} +\S[^\n]*(?:\n {{2,8}}(?!{_MARK} )\S[^\n]*)*)+)|:\** (?P<inline>1[.)] [^\n]+)"
)
_LINE_MARK = re.compile(rf"\n\s*{_MARK} +")
_INLINE_MARK = re.compile(r"(?<= )\d{1,2}[.)] +")
_LONGEST_HEADING = 200


class Listing(NamedTuple):
    start: int
    """Where the line of its heading begins."""
    heading: str
    items: list[Span]
    """Each without its bullet or number."""

    @property
    def end(self) -> int:
        return self.items[-1][1]


def find_lists(text: str) -> list[Listing]:
    """Return each list that has a heading, in order."""
    if "\n" not in text and " 1" not in text:
        return []
    lists: list[Listing] = []
    for found in _LIST.finditer(text):
        earliest = max(lists[-1].end if lists else 0, found.start() - _LONGEST_HEADING)
        before = text[earliest : found.start()].rstrip()
        heading = before.rpartition("\n")[2].lstrip()
        marks = list((_LINE_MARK if found["lines"] else _INLINE_MARK).finditer(text, *found.span()))
        ends = [*(mark.start() for mark in marks[1:]), found.end()]
        items = [
            (mark.end(), mark.end() + len(item))
            for mark, end in zip(marks, ends, strict=True)
            if (item := text[mark.end() : end].rstrip().rstrip(",;"))
        ]
        if heading and items:
            lists.append(Listing(earliest + len(before) - len(heading), heading.strip("#*_: "), items))
    return lists
