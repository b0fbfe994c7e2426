import pytest

import wellkept
from tests.integrations.agents import FaultyTransport
from wellkept.integrations.autogen import VaultMemory
from wellkept.integrations.stores import close_shared_stores


@pytest.fixture(autouse=True)
def _no_store_outlives_its_test():
    yield
    close_shared_stores()


@pytest.fixture
def path(tmp_path):
    return tmp_path / "memory.db"


@pytest.fixture
def memory(path):
    return VaultMemory("ana", url=path)


@pytest.fixture
def ana(file_store):
    """The vault of `memory`, through a connection of its own."""
    return file_store.vault("ana")


@pytest.fixture
def faults(file_store):
    transport = FaultyTransport(file_store._transport)
    yield transport
    transport.answering.set()


@pytest.fixture
def faulty_vault(faults):
    return wellkept.Store(faults).vault("ana")
