"""How often a fact is marked as contradicted by a page, rightly and wrongly.

Each impersonal row of the contrasts gives a page of one sentence, and facts to hold against it. The rows are
model-written and model-labelled, and the classifier was trained on them, so other text will fare worse.
"""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from wellkept.facts.disagreement import contradiction
from wellkept.facts.page_statements import PagePart

_FOLDER = Path(__file__).with_name("extraction") / "contrasts"
_PERSONAL = re.compile(r"\b(?:I|my|me|we|our)\b", re.IGNORECASE)
_KINDS = {"!": "disputes it", ">": "replaces or ends it", "-": "replaces or ends it"}


def pairs() -> Iterator[tuple[str, str, str]]:
    """Yield a page's sentence, a fact, and what the fact does to the sentence."""
    for path in sorted(_FOLDER.glob("*.txt")):
        for row in path.read_text(encoding="utf-8").splitlines():
            stated, *facts = row.split("|")
            if not _PERSONAL.search(stated):
                yield from ((stated, fact[1:], _KINDS.get(fact[0], "leaves it true")) for fact in facts)


def main() -> None:
    marked, tried = Counter[str](), Counter[str]()
    for stated, fact, kind in pairs():
        section = PagePart("", stated)
        tried[kind] += 1
        marked[kind] += contradiction(fact, "Ana", section, (section,)) is not None
    for kind, count in tried.items():
        print(f"The fact {kind}: {marked[kind]} of {count} marked ({marked[kind] / count:.1%})")


if __name__ == "__main__":
    main()
