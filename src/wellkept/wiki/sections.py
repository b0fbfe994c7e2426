"""A page divided at its headings."""

import functools
import re
from dataclasses import dataclass
from itertools import accumulate, dropwhile, pairwise
from typing import TYPE_CHECKING

from wellkept.errors import InvalidInput, NotFound
from wellkept.wiki.edits import conflicts, line_end, lines_of
from wellkept.wiki.front_matter import body_start

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_HEADING_CHARACTERS = 200
_NAMED = 20
_LAST = "\n\n# End\n"
"""Put after a page, it is a heading unless a code block or comment has been left open."""


@dataclass(frozen=True, slots=True)
class Section:
    """A heading and the text up to the next one. The text before the first heading is a section of level 0."""

    trail: tuple[str, ...]
    """Its heading, after those that it lies under."""
    level: int
    start: int
    body: int
    end: int

    @property
    def heading(self) -> str:
        return " > ".join(self.trail)


def sections(content: str) -> list[Section]:
    first = body_start(content)
    text = _without_conflicts(content)[first:]
    line_starts = list(accumulate(map(len, lines_of(text)), initial=first))
    found: list[tuple[tuple[str, ...], int, int, int]] = [((), 0, first, first)]
    above: dict[int, str] = {}
    for token, words in pairwise(_block_parser().parse(text)):
        if token.type == "heading_open" and token.level == 0 and token.map:
            level = int(token.tag[1])
            above = {higher: name for higher, name in above.items() if higher < level}
            above[level] = " ".join(words.content.split())[:_HEADING_CHARACTERS]
            found.append((tuple(above.values()), level, line_starts[token.map[0]], line_starts[token.map[1]]))
    ends = [start for _, _, start, _ in found[1:]]
    return [Section(*section, end) for section, end in zip(found, [*ends, len(content)], strict=True)]


def with_section(content: str, heading: str, text: str) -> str:
    """Replace what stands under a heading, with its subsections. Every other character stays as it is."""
    section = _named(sections(content)[1:], heading)
    following = _following(content, section)
    if not following:
        raise InvalidInput(
            f"A code block or comment under {heading!r} is never closed, and may hide other sections. "
            "Write the whole page."
        )
    end = min(len(content + _LAST) - following[0][1], len(content))
    if any(section.start <= start < end for start, _ in conflicts(content)):
        raise InvalidInput(f"The section {heading!r} holds an unfinished merge. Settle it by writing the whole page.")
    result = _spliced(content, section.body, end, _without_heading(text, section))
    if _following(result, section) != following:
        raise InvalidInput(
            f"This text would change the headings outside {heading!r}. Close each code block and comment in it, "
            f"and use only headings deeper than {'#' * section.level}, or write the whole page."
        )
    return result


def section_end(content: str, heading: str) -> int:
    """Where the text directly under a heading ends, before any subsection."""
    return _named(sections(content)[1:], heading).end


def _following(content: str, section: Section) -> list[tuple[str, int]]:
    """The headings after a section and its subsections, each with its distance from the end."""
    closed = content + _LAST
    later = (it for it in sections(closed) if it.start > section.start)
    return [(it.heading, len(closed) - it.start) for it in dropwhile(lambda it: it.level > section.level, later)]


def _without_heading(text: str, section: Section) -> str:
    """Writers often begin a section's text with its heading, which the page has already."""
    for first in sections(text)[1:2]:
        repeats = first.level <= section.level and first.trail[-1].casefold() == section.trail[-1].casefold()
        if repeats and not text[: first.start].strip():
            return text[first.body :]
    return text


def _spliced(content: str, start: int, end: int, text: str) -> str:
    newline, before, after = line_end(content), content[:start], content[end:]
    lines = [line.rstrip("\r\n") for line in lines_of(text.strip("\r\n"))]
    if not before.endswith(("\r", "\n")):
        before += newline
    gap_before = [""] if lines and content.startswith(newline, start) else []
    gap_after = [""] if after else []  # without it, an underlined heading would swallow the last line
    return before + "".join(line + newline for line in (*gap_before, *lines, *gap_after)) + after


def _named(found: list[Section], heading: str) -> Section:
    wanted = " ".join(re.sub(r"^\s*#+\s", "", heading).split()).casefold()
    matches = [it for it in found if it.heading.casefold() == wanted]
    matches = matches or [it for it in found if it.heading.casefold().endswith(f" > {wanted}")]
    if len(matches) == 1:
        return matches[0]
    names = ", ".join(repr(it.heading) for it in (matches or found)[:_NAMED])
    if matches:
        raise InvalidInput(f"{heading!r} could be any of: {names}. Name one in full, or write the whole page.")
    raise NotFound(f"The page has no heading {heading!r}. Its headings: {names or 'none'}.")


def _without_conflicts(content: str) -> str:
    """Blank each unfinished merge, whose line of = would make a heading of one side and part it from the other."""
    pieces, done = [], 0
    for start, end in conflicts(content):
        pieces += [content[done:start], re.sub(r"[^\r\n]", " ", content[start:end])]
        done = end
    return "".join(pieces) + content[done:]


@functools.cache
def _block_parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    parser = MarkdownIt().disable(["inline", "text_join"])
    parser.parse("# a\n\n- b\n")  # it compiles its rules on first use, which two threads must not do at once
    return parser
