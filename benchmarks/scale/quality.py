"""What the large-vault path loses on LoCoMo, against holding the same vault whole.

python -m benchmarks.scale.quality --data FOLDER --url NEW_STORE [--among 50000]
"""

import argparse
import math
from itertools import chain
from pathlib import Path
from statistics import fmean

import wellkept
from benchmarks.datasets import read
from benchmarks.scale.corpus import conversation, fill, filler, turns_at_10
from wellkept.recall.large import catalogue


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="holds locomo, longmemeval and memora")
    parser.add_argument("--url", required=True)
    parser.add_argument("--among", type=int, default=0, help="put all the conversations in one vault of this size")
    arguments = parser.parse_args()
    histories = list(enumerate(read("locomo", arguments.data)))
    vaults = {"all": histories} if arguments.among else {str(name): [(name, history)] for name, history in histories}

    # Small segments, so that even one conversation is read from stored ones.
    catalogue.LARGE, catalogue.SEGMENT = 0, catalogue.SEGMENT if arguments.among else 128
    with wellkept.open(arguments.url) as store:
        for name, its in vaults.items():
            labelled = chain.from_iterable(conversation(history, number) for number, history in its)
            source = chain(labelled, filler(arguments.data)) if arguments.among else labelled
            fill(store.vault(name), source, arguments.among or math.inf)

    for path, large_from in (("large-vault path", 0), ("held whole", 2**62)):
        catalogue.LARGE = large_from
        with wellkept.open(arguments.url) as store:
            shares = [share for name, its in vaults.items() for share in turns_at_10(store.vault(name), its)]
        print(f"{100 * fmean(shares):5.1f}  turns@10, {path}, n={len(shares)}", flush=True)


if __name__ == "__main__":
    main()
