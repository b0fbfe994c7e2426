import pytest

from tests import postgres


@pytest.fixture
def cluster(postgres_server):
    """A PostgreSQL apart from the one that other tests share, since these crash it."""
    with postgres.throwaway_cluster(postgres.find_programs()) as cluster:
        yield cluster
