"""On LongMemEval's knowledge-update questions: how often does the newer value rank above the older?

python -m benchmarks.knowledge_updates --data FOLDER
"""

import argparse
import math
from collections import Counter
from itertools import groupby
from pathlib import Path

import wellkept
from benchmarks.datasets import History, read


def outcomes(vault: wellkept.Vault, history: History) -> dict[str, bool]:
    """Compare the evidence in the latest labelled session with that in the earlier ones."""
    messages, (probe,) = history.messages, history.probes
    latest = max((messages[position].at for position in probe.evidence), default=None)
    newer = {str(position) for position in probe.evidence if messages[position].at == latest}
    older = set(map(str, probe.evidence)) - newer
    if not older:
        return {}
    for session, turns in groupby(enumerate(messages), key=lambda turn: turn[1].session):
        said = [{"id": str(position), "role": it.role, "content": it.text, "at": it.at} for position, it in turns]
        vault.observe(said, session=str(session))

    items = vault.recall(probe.query, now=probe.now).items

    def rank(ids: set[str]) -> float:
        return next((rank for rank, item in enumerate(items) if item.sources[0].message_id in ids), math.inf)

    return {
        "questions": True,
        "the newer value is among the items": rank(newer) < math.inf,
        "the newer value ranks above the older": rank(newer) < rank(older),
        "the older value is marked as outdated": rank(older) < math.inf and items[int(rank(older))].status != "current",
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="holds longmemeval.jsonl")
    counts: Counter[str] = Counter()
    for history in read("longmemeval", parser.parse_args().data):
        if history.probes[0].kind == "knowledge-update":
            with wellkept.open(":memory:") as store:
                counts.update({name: int(it) for name, it in outcomes(store.vault("user"), history).items()})
    for name, count in counts.items():
        print(f"{count:4} {count / counts['questions']:7.1%}  {name}")


if __name__ == "__main__":
    main()
