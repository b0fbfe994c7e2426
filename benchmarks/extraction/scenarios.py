"""The model-written, model-labelled conversations that the extractor and the comparison are trained on.

A blank line separates two scenarios. Each line is `Speaker|kind|link|text`, where the kind `none` means that there is
nothing to keep, and the link is empty or, say, `replaces 1,3`: what this line does to earlier ones, counted from 1.
"""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeAlias, cast, get_args

from wellkept.records import Kind

FOLDER = Path(__file__).with_name("scenarios")

Link: TypeAlias = Literal["replaces", "ends", "restates", "disputes"]

_LINE = re.compile(
    rf"(?P<speaker>[^|]+)\|(?P<kind>none|{'|'.join(get_args(Kind))})\|"
    rf"(?:(?P<link>{'|'.join(get_args(Link))}) (?P<targets>\d+(?:, ?\d+)*))?\|(?P<text>.+)"
)


@dataclass(frozen=True, slots=True)
class Line:
    speaker: str
    kind: Kind | None
    """None when the line holds nothing worth keeping."""
    text: str
    link: Link | None = None
    targets: tuple[int, ...] = ()
    """The earlier lines that the link points to, as indexes into `Scenario.lines` (so counted from 0)."""


@dataclass(frozen=True, slots=True)
class Scenario:
    file: str
    """The name of its file, without the suffix. Cross-validation holds out whole files."""
    lines: tuple[Line, ...]


def read_scenarios(pattern: str = "*.txt") -> list[Scenario]:
    """Return every scenario of the files that match `pattern`, in a fixed order."""
    return [
        Scenario(path.stem, tuple(_line(row, index, path) for index, row in enumerate(block.splitlines())))
        for path in sorted(FOLDER.glob(pattern))
        for block in re.split(r"\n\s*\n", path.read_text(encoding="utf-8").strip())
    ]


def _line(row: str, index: int, path: Path) -> Line:
    found = _LINE.fullmatch(row.strip())
    if found is None:
        raise ValueError(f"{path.name}: expected Speaker|kind|link|text, not: {row}")
    targets = tuple(int(number) - 1 for number in re.findall(r"\d+", found["targets"] or ""))
    if not all(0 <= target < index for target in targets):
        raise ValueError(f"{path.name}: a link must point to an earlier line: {row}")
    kind = None if found["kind"] == "none" else cast(Kind, found["kind"])
    return Line(found["speaker"], kind, found["text"], cast(Link | None, found["link"]), targets)
