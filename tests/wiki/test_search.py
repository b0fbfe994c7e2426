import shutil

import pytest
import sqlalchemy as sa

import wellkept
from tests.wiki.test_pages import DEPLOYS
from wellkept.operations.wiki import current
from wellkept.storage.vaults import find_vault
from wellkept.wiki import shelf
from wellkept.wiki.folder import Folder


def best(store, query):
    return list(store.vault("ana").recall(query, kinds=["page"]).items)


def test_a_hit_is_the_section_that_matches(wiki):
    wiki.write("deploys", DEPLOYS, base_version=0, by="Bram")
    wiki.write("office", "# Parking\n\nVisitors park on level two.\n", base_version=0)
    hit = wiki.search("how many approvals does a deploy need?")[0]
    assert (hit.path, hit.version, hit.author) == ("deploys.md", 1, "Bram")
    assert (hit.heading, hit.text) == ("Deploys > Approvals", "Deploys require two approvals.")
    assert 0 < hit.score <= 1
    assert [it.heading for it in wiki.search("snapshot", limit=1)] == ["Deploys > Rollback > Database"]


@pytest.mark.parametrize("query", ["a recipe for lemon cake", "what did we discuss today?", "the", "?!"])
def test_an_unrelated_query_finds_nothing(filed, query):
    filed.write("deploys", DEPLOYS, base_version=0)
    assert filed.search(query) == []


def test_recall_is_not_given_a_page_that_matches_by_chance(file_store, filed):
    filed.write("expenses", "# Travel\nFlights over 500 euros need a manager to sign off.", base_version=0)
    assert (best(file_store, "I need to buy new shoes"), len(best(file_store, "who signs off flights?"))) == ([], 1)


def test_a_long_section_is_found_in_pieces(filed):
    filler = "The weather was mild and nothing happened. " * 300
    filed.write("log", f"# Log\n{filler}The zeppelin was moored at dusk. {filler}", base_version=0)
    hit = filed.search("zeppelin")[0]
    assert "zeppelin" in hit.text
    assert len(hit.text) <= 2_000


def test_only_the_latest_version_is_found_whichever_process_wrote_it(url, wiki, monkeypatch):
    monkeypatch.setattr(shelf, "_SPARE_ENTRIES", 2)  # so that the index is also rebuilt along the way
    wiki.write("lunch", "Lunch is at noon", base_version=0)
    with wellkept.open(url) as elsewhere:
        for version in range(10):
            elsewhere.vault("ana").wiki.write("backups", f"Backups run {version} times a day", base_version=version)
            assert [hit.text for hit in wiki.search("backups")] == [f"Backups run {version} times a day"]
    assert [hit.path for hit in wiki.search("lunch")] == ["lunch.md"]


@pytest.mark.local
def test_an_unchanged_vault_costs_recall_no_query_and_no_scan(store, vault, monkeypatch):
    monkeypatch.setattr(current, "SCAN_SECONDS", 3600)
    vault.remember("Ana keeps bees")
    backend = store._transport._backend
    stored = find_vault(backend.database, "ana")
    assert not current.has_pages(backend, "ana", stored)
    work = []
    sa.event.listen(backend.database.dialect.engine, "before_cursor_execute", lambda *arguments: work.append("query"))
    monkeypatch.setattr(Folder, "listing", lambda self: work.append("scan"))
    assert (current.has_pages(backend, "ana", stored), work) == (False, [])


def test_only_new_pages_are_loaded(file_store, filed, monkeypatch):
    filed.write("deploys", DEPLOYS, base_version=0)
    assert best(file_store, "approvals")
    loaded, entries = [], shelf.entries
    monkeypatch.setattr(shelf, "entries", lambda version: loaded.append(version.path) or entries(version))
    filed.write("lunch", "Lunch is at noon", base_version=0)
    assert (best(file_store, "lunch")[0].id, loaded) == ("lunch.md", ["lunch.md"])


def test_a_missing_folder_does_not_keep_pages_from_recall(file_store, filed, folder, no_delay):
    filed.write("deploys", DEPLOYS, base_version=0)
    shutil.rmtree(folder)
    assert best(file_store, "approvals")[0].id == "deploys.md"
