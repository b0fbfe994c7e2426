"""A vault of 10,000 messages beside a much larger one, in one store and in turn, so that both meet the same machine.

python -m benchmarks.scale.growth --data FOLDER --url STORE [--to 100000]

A store that an earlier run filled is measured again.
"""

import argparse
import resource
import subprocess
import sys
import time
from itertools import chain
from pathlib import Path
from statistics import median

import wellkept
from benchmarks.datasets import read
from benchmarks.scale.corpus import conversation, fill, filler
from benchmarks.speed import timed

BASE = 10_000
ROUNDS, PER_ROUND = 60, 100
"""Enough further messages for each vault to store several segments."""

RESTART = """
import sys, time, wellkept
began = time.perf_counter()
vault = wellkept.open(sys.argv[1]).vault(sys.argv[2])
assert vault.recall(sys.argv[3]).items
seconds = time.perf_counter() - began
for query in sys.argv[4:]:
    vault.recall(query)
print(seconds, next(line.split()[1] for line in open("/proc/self/status") if line.startswith("VmHWM")))
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="holds locomo, longmemeval and memora")
    parser.add_argument("--url", required=True)
    parser.add_argument("--to", type=int, default=100_000)
    arguments = parser.parse_args()
    histories = list(read("locomo", arguments.data))
    queries = [probe.query for history in histories for probe in history.probes][::2]
    sizes, source = {"base": BASE, "grown": arguments.to}, filler(arguments.data)

    with wellkept.open(arguments.url) as store:
        for name in sorted(sizes.keys() - {vault.name for vault in store.vaults()}):
            began, labelled = time.perf_counter(), (conversation(it, number) for number, it in enumerate(histories))
            fill(store.vault(name), chain(*labelled, source), sizes[name])
            print(f"Filled {store.vault(name).info()} in {time.perf_counter() - began:.0f} s", file=sys.stderr)

    with wellkept.open(arguments.url) as store:  # afresh, so that no row is held from having been written
        vaults = [store.vault(name) for name in sizes]
        for vault in vaults:
            vault.recall("What happened?")
        recalls = [[timed(vault.recall, query) for vault in vaults] for query in queries]
        seconds, stored = [0.0, 0.0], [0, 0]
        for _ in range(ROUNDS):
            for place, vault in enumerate(vaults):
                began = time.perf_counter()
                stored[place] += fill(vault, source, PER_ROUND)
                seconds[place] += time.perf_counter() - began

    commands = ([sys.executable, "-c", RESTART, arguments.url, name, *queries] for name in sizes)
    restarts = [[*map(float, subprocess.check_output(command).split())] for command in commands]
    rows = {
        "Median recall, ms": [1000 * median(times) for times in zip(*recalls, strict=True)],
        "Ingest, messages a second": [count / spent for count, spent in zip(stored, seconds, strict=True)],
        "Opening and the first recall in a new process, s": [restart[0] for restart in restarts],
        "That process's peak memory after all the queries, MB": [restart[1] / 1024 for restart in restarts],
    }
    print(f"| Messages | {BASE:,} | {arguments.to:,} | Ratio |\n|---|--:|--:|--:|")
    for measure, (base, grown) in rows.items():
        print(f"| {measure} | {base:,.1f} | {grown:,.1f} | {grown / base:.2f} |")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    print(f"Peak memory of this process, which also holds the messages: {peak} MB")


if __name__ == "__main__":
    main()
