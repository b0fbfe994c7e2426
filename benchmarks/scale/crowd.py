"""A store of 10,000 vaults beside a store of one, each behind a server, asked in turn so that both meet one machine.

python -m benchmarks.scale.crowd --data FOLDER --crowd STORE --alone NEW_STORE

Filling is the slow part. The crowd's store is kept, and a later run adds only the vaults that it lacks.
"""

import argparse
import random
import sys
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from statistics import median, quantiles

import wellkept
from benchmarks.scale.corpus import Session, filler
from benchmarks.scale.servers import Server, serving
from benchmarks.speed import timed

MESSAGES = 100
TURNS = 4
READINGS = 8


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="holds longmemeval and memora")
    parser.add_argument("--crowd", required=True)
    parser.add_argument("--alone", required=True)
    parser.add_argument("--vaults", type=int, default=10_000)
    parser.add_argument("--visits", type=int, default=2_000, help="vaults recalled from while memory is watched")
    parser.add_argument("--conversations", type=int, default=100, help="further vaults, in which recall is timed")
    parser.add_argument("--cache-mb", default="512")
    parser.add_argument("--fill-only", action="store_true")
    arguments = parser.parse_args()
    source, names = filler(arguments.data), [f"user-{number}" for number in range(arguments.vaults)]
    remarks = (it["content"] for session in source for it in session if it["role"] == "user")

    with wellkept.open(arguments.crowd) as crowd, wellkept.open(arguments.alone) as alone:
        fill_crowd(crowd, names, source)
        if arguments.fill_only:
            return
        random.shuffle(names)
        keys = [store.keys.create(whole_store=True, role="write", name="benchmark") for store in (alone, crowd)]
        with (
            serving(arguments.alone, WELLKEPT_CACHE_MB=arguments.cache_mb) as small,
            serving(arguments.crowd, WELLKEPT_CACHE_MB=arguments.cache_mb) as large,
            wellkept.open(small.url, key=keys[0]) as to_small,
            wellkept.open(large.url, key=keys[1]) as to_large,
        ):
            # Memory comes first, so that the crowd's recall is timed with its cache full.
            print(f"| Vaults visited | Resident memory, MB, with a cache of {arguments.cache_mb} |\n|--:|--:|")
            for visited, resident in watch_memory(large, to_large, names[: arguments.visits], remarks):
                print(f"| {visited:,} | {resident:,.0f} |", flush=True)
            conversations = []
            for name in names[arguments.visits :][: arguments.conversations]:
                alone.vault(name).import_records(crowd.vault(name).export())  # past its server, whose cache stays cold
                conversations.append(converse([to_small.vault(name), to_large.vault(name)], remarks))
                alone.erase(vault=name)
    report(conversations, arguments.vaults)


def fill_crowd(store: wellkept.Store, names: Sequence[str], source: Iterator[Session]) -> None:
    """Each vault is filled in one call, so an interrupted run leaves none half full."""
    present, messages = {vault.name for vault in store.vaults()}, chain.from_iterable(source)
    for number, name in enumerate(names, 1):
        if name not in present:
            store.vault(name).observe(islice(messages, MESSAGES), session="earlier")
            if number % 100 == 0:
                print(f"Filled {number:,} vaults", file=sys.stderr)


def watch_memory(
    server: Server, client: wellkept.Store, names: Sequence[str], remarks: Iterator[str]
) -> Iterator[tuple[int, float]]:
    for visited, name in enumerate(names, 1):
        client.vault(name).recall(next(remarks))
        if visited == 1 or visited % max(1, len(names) // READINGS) == 0:
            yield visited, server.resident_mb()


def converse(vaults: Sequence[wellkept.Vault], remarks: Iterator[str]) -> list[list[float]]:
    """Recall for each remark and then store it, as an agent does. Return each turn's seconds in each vault."""
    turns = []
    for remark in islice(remarks, TURNS):
        seconds = {vault: timed(vault.recall, remark) for vault in random.sample(vaults, len(vaults))}
        turns.append([seconds[vault] for vault in vaults])
        for vault in vaults:
            vault.observe([{"role": "user", "content": remark}], session="now")
    return turns


def report(conversations: Sequence[list[list[float]]], vaults: int) -> None:
    groups = {
        "First recall, from a vault that is not in the cache": [turns[0] for turns in conversations],
        "Later recalls, each after a write": [turn for turns in conversations for turn in turns[1:]],
    }
    measures = {"median": median, "95th percentile": lambda times: quantiles(times, n=20)[-1]}
    print(f"\n| Milliseconds | 1 vault | {vaults:,} vaults | Ratio |\n|---|--:|--:|--:|")
    for group, pairs in groups.items():
        for name, measure in measures.items():
            alone, crowded = (1000 * measure(times) for times in zip(*pairs, strict=True))
            print(f"| {group}: {name} | {alone:.1f} | {crowded:.1f} | {crowded / alone:.2f} |")


if __name__ == "__main__":
    main()
