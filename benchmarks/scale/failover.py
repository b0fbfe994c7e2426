"""Two servers on one PostgreSQL under mixed load, while the database crashes and a server is killed.

python -m benchmarks.scale.failover [--writes 200]

It starts a PostgreSQL of its own, prints its counts, and exits with 1 if a promise was broken.
"""

import argparse
import sys
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import wellkept
from benchmarks.scale.load import VIOLATIONS, Load
from benchmarks.scale.servers import serving
from tests.postgres import Cluster, find_programs, throwaway_cluster

PATIENCE = 300
"""Seconds after which a stage that has not had its writes has hung."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--writes", type=int, default=200, help="acknowledged between one failure and the next")
    parser.add_argument("--rounds", type=int, default=3, help="each has one crash and one kill")
    parser.add_argument("--clients", type=int, default=8)
    parser.add_argument("--vaults", type=int, default=40)
    arguments = parser.parse_args()
    with throwaway_cluster(find_programs() or sys.exit("PostgreSQL's initdb is not on the PATH.")) as cluster:
        counts = run(cluster, **vars(arguments))
    print("| | Count |\n|---|--:|")
    for name in (*sorted(counts.keys() - VIOLATIONS), *VIOLATIONS):
        print(f"| {name} | {counts[name]:,} |")
    sys.exit(any(counts[name] for name in VIOLATIONS))


def run(cluster: Cluster, *, writes: int, rounds: int, clients: int, vaults: int) -> Counter[str]:
    with ExitStack() as stack:
        store = stack.enter_context(wellkept.open(cluster.url))
        key = store.keys.create(whole_store=True, role="write", name="load")
        with ThreadPoolExecutor() as pool:
            servers = list(pool.map(stack.enter_context, [serving(cluster.url), serving(cluster.url)]))
        load = Load([stack.enter_context(wellkept.open(server.url, key=key)) for server in servers], vaults)
        with _applied(load, clients):
            for number in range(rounds):
                _wait_for(load, writes)
                cluster.crash()
                cluster.start()
                _wait_for(load, writes)
                victim = servers[number % 2]
                victim.process.kill()
                _wait_for(load, writes // 4)  # fewer, since each client waits on the dead server for seconds
                if number + 1 < rounds:
                    port = victim.url.rpartition(":")[2]
                    servers[number % 2] = stack.enter_context(serving(cluster.url, "--port", port))
        load.audit(store)
    return load.counts


@contextmanager
def _applied(load: Load, clients: int) -> Iterator[None]:
    with ThreadPoolExecutor(clients) as pool:
        running = [pool.submit(load.be_a_client, seed) for seed in range(clients)]
        try:
            yield
        finally:
            load.stop.set()
            for client in running:
                client.result()


def _wait_for(load: Load, writes: int) -> None:
    target, deadline = len(load.acknowledged) + writes, time.monotonic() + PATIENCE
    while len(load.acknowledged) < target:
        if time.monotonic() > deadline:
            raise TimeoutError(f"The servers have stopped taking writes: {load.counts}")
        time.sleep(0.01)


if __name__ == "__main__":
    main()
