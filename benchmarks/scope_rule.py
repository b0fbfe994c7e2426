"""How often the rule of scopes proposes a private fact, and how many of the organisation's it finds.

    python -m benchmarks.scope_rule

Each line of benchmarks/scopes/ is `label|kind|text`, model-written and model-labelled. `sampled.txt` was drawn at
random from the extraction scenarios numbered 5 and 6, and the rule's words were chosen on those numbered 1 to 4.
`delicate.txt` holds private matters in the language of work, and was written afterwards to catch the rule out.
Do not add words to the rule because of either file: they would then measure nothing.
"""

from collections import Counter
from pathlib import Path
from typing import cast

from wellkept.facts.scope_rule import is_organisational
from wellkept.records import Kind

FOLDER = Path(__file__).with_name("scopes")


def main() -> None:
    for path in sorted(FOLDER.glob("*.txt")):
        rows = [line.split("|", 2) for line in path.read_text(encoding="utf-8").splitlines()]
        proposed = [(label, text) for label, kind, text in rows if is_organisational(text, cast(Kind, kind))]
        counts = Counter(label for label, _ in proposed)
        for label, total in sorted(Counter(label for label, _, _ in rows).items()):
            print(f"{path.name}: {counts[label]} of {total} {label} facts proposed")
        for label, text in proposed:
            if label == "private":
                print(f"    {text}")


if __name__ == "__main__":
    main()
