"""Real `wellkept serve` processes on loopback."""

import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Server:
    url: str
    process: subprocess.Popen[bytes]
    log: Path

    def resident_mb(self) -> float:
        """On Linux."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.findall(r"VmRSS:\s+(\d+)", status)[0]) / 1024


@contextmanager
def serving(database_url: str, *options: str, **variables: str) -> Iterator[Server]:
    command = [sys.executable, "-m", "wellkept", "serve", "--host", "127.0.0.1", "--port", "0", *options]
    environment = os.environ | {"WELLKEPT_URL": database_url, **variables}
    with (
        tempfile.NamedTemporaryFile() as file,
        subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=file) as process,
    ):
        try:
            log = Path(file.name)
            while not (announced := re.search(r"Serving .* at (http\S+)\n", log.read_text())):
                if process.poll() is not None:
                    raise RuntimeError(f"The server did not start: {log.read_text()}")
                time.sleep(0.05)
            yield Server(announced[1], process, log)
        finally:
            process.kill()
