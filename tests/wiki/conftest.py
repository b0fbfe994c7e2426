import pytest

from wellkept.operations.wiki import current


@pytest.fixture
def wiki(vault):
    """On each database in turn."""
    return vault.wiki


@pytest.fixture
def filed(file_store):
    """A wiki that has a folder."""
    return file_store.vault("ana").wiki


@pytest.fixture
def folder(filed):
    return filed.folder()


@pytest.fixture
def no_delay(monkeypatch):
    """Every search looks for edited files, as one does that comes after the documented delay."""
    monkeypatch.setattr(current, "SCAN_SECONDS", 0)
