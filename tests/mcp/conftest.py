import os
import sys

import pytest

from tests.mcp.calling import Tools


@pytest.fixture
def tools(file_store):
    return Tools(file_store)


@pytest.fixture
def served(web_server, tmp_path):
    with web_server.serving(tmp_path / "memory.db") as served:
        yield served


@pytest.fixture
def launch(tmp_path):
    """How a client starts the stdio server on the test's store."""

    def launch(*options, url=tmp_path / "memory.db", **variables):
        passed = {name: os.environ[name] for name in ("PYTHONPATH", "OPENBLAS_NUM_THREADS") if name in os.environ}
        arguments = ["-m", "wellkept", "--url", str(url), "mcp", *options]
        return {"command": sys.executable, "args": arguments, "env": passed | variables}

    return launch
