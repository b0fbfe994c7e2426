"""How long AutoGen waits for the stdio server: to list its tools, and to answer a first and a second recall.

python benchmarks/mcp_start.py
"""

import asyncio
import os
import statistics
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path

from autogen_ext.tools.mcp import McpWorkbench, StdioServerParams

import wellkept

RUNS = 10


async def waits(path: Path) -> list[float]:
    arguments = ["-m", "wellkept", "--url", str(path), "mcp", "--vault", "ana"]
    server = StdioServerParams(command=sys.executable, args=arguments, env=dict(os.environ), read_timeout_seconds=60)
    times = [time.perf_counter()]
    async with McpWorkbench(server) as workbench:
        await workbench.list_tools()
        times.append(time.perf_counter())
        for _ in range(2):
            result = await workbench.call_tool("recall", {"query": "bees"})
            times.append(time.perf_counter())
            assert "Ana keeps bees" in result.to_text()
    return [later - earlier for earlier, later in pairwise(times)]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        with wellkept.open(path := Path(folder, "memory.db")) as store:
            store.vault("ana").remember("Ana keeps bees.")
        runs = [asyncio.run(waits(path)) for _ in range(RUNS)]
    for name, seconds in zip(("start and list", "first recall", "second recall"), zip(*runs, strict=True), strict=True):
        print(f"{name}: median {statistics.median(seconds):.2f} s, worst {max(seconds):.2f} s")


if __name__ == "__main__":
    main()
