import pytest


@pytest.fixture
def served(web_server, url):
    """A server in front of each database in turn."""
    with web_server.serving(url) as served:
        yield served


@pytest.fixture
def replica(web_server, url, served):
    """A second server on the same database."""
    with web_server.serving(url) as replica:
        yield replica


@pytest.fixture
def served_file(web_server, tmp_path):
    """SQLite alone, for behaviour that no database takes part in."""
    with web_server.serving(tmp_path / "memory.db") as served:
        yield served
