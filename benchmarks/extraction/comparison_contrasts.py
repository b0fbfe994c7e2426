"""Model-written, model-labelled contrasts: one plain statement, and several that might follow it.

A row of `contrasts/*.txt` is `earlier|later|later|…`. Each later statement opens with a sign for what it does to the
earlier: `>` replaces, `-` ends, `=` restates, `!` disputes, and `+` leaves it true.
"""

import random
import re
from pathlib import Path

from benchmarks.extraction.scenarios import Line, Link, Scenario

_FOLDER = Path(__file__).with_name("contrasts")
_LINKS: dict[str, Link | None] = {">": "replaces", "-": "ends", "=": "restates", "!": "disputes", "+": None}
_PERSONAL = re.compile(r"\b(?:I|[Mm]y|me)\b")


def contrast_scenarios() -> list[list[list[Scenario]]]:
    """Return, for each file and each of its rows, a scenario for each later statement."""
    rng = random.Random(0)
    return [
        [_scenarios(path.stem, row, rng) for row in path.read_text(encoding="utf-8").splitlines()]
        for path in sorted(_FOLDER.glob("*.txt"))
    ]


def _scenarios(file: str, row: str, rng: random.Random) -> list[Scenario]:
    earlier, *laters = row.split("|")
    scenarios = []
    for later in laters:
        link, text = _LINKS[later[0]], later[1:]
        by_another = not _PERSONAL.search(f"{earlier} {text}") and (link == "disputes" or rng.random() < 0.25)
        second = Line("B" if by_another else "A", "fact", text, link, (0,) if link else ())
        scenarios.append(Scenario(file, (Line("A", "fact", earlier), second)))
    return scenarios
