"""A page divided at its headings."""

import functools
import re
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING

from wellkept.errors import InvalidInput, NotFound
from wellkept.wiki.edits import conflicts, line_end, lines_of
from wellkept.wiki.front_matter import body_start

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_HEADING_CHARACTERS = 200
_NAMED = 20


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
    found = sections(content)[1:]
    section = _named(found, heading)
    end = next((it.start for it in found if it.start > section.start and it.level <= section.level), len(content))
    newline, before, after = line_end(content), content[: section.body], content[end:]
    lines = [line.rstrip("\r\n") for line in lines_of(text.strip("\r\n"))]
    if not before.endswith(("\r", "\n")):
        before += newline
    gap_before = [""] if lines and content.startswith(newline, section.body) else []
    gap_after = [""] if after else []  # without it, an underlined heading would swallow the last line
    return before + "".join(line + newline for line in (*gap_before, *lines, *gap_after)) + after


def section_end(content: str, heading: str) -> int:
    """Where the text directly under a heading ends, before any subsection."""
    return _named(sections(content)[1:], heading).end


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
