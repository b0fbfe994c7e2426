import os

import pytest

import wellkept
from tests.server.test_retries import losing_each_first_reply
from tests.wiki.notes import contents, put


@pytest.fixture
def served(web_server, tmp_path):
    with web_server.serving(tmp_path / "memory.db", around=losing_each_first_reply) as serving:
        yield serving


def test_a_change_whose_reply_is_lost_is_applied_once_and_answered(served, tmp_path):
    wiki, stored = served.admin.vault("ana").wiki, served.local.vault("ana").wiki
    put(stored.folder(), {"by hand.md": "first"})  # taking it in is a write too, but not the one that was asked for
    assert wiki.write("by hand", "second", base_version=1) == stored.read("by hand")
    assert wiki.rename("by hand", "a", base_version=2) == stored.read("a")
    assert wiki.delete("a", base_version=3).deleted
    synced = wiki.sync(put(tmp_path / "docs", {"b.md": "first"}))
    assert (synced.sent, synced.problems) == (("b.md",), ())
    assert [len(stored.history(path)) for path in ("a", "b")] == [4, 1]


def test_a_refused_write_is_not_answered_as_if_it_were_the_edit_that_it_took_in(served):
    stored = served.local.vault("ana").wiki
    stored.write("a", "first", base_version=0)
    put(stored.folder(), {"a.md": "by hand"})
    with pytest.raises(wellkept.Conflict, match="version 2, not 1"):
        served.admin.vault("ana").wiki.write("a", "second", base_version=1)


def test_a_retry_writes_the_file_that_the_first_attempt_could_not(served, monkeypatch):
    failures, flush = [OSError(28, "No space left on device")], os.fsync

    def once_full(handle):
        if failures:
            raise failures.pop()
        flush(handle)

    monkeypatch.setattr(os, "fsync", once_full)
    assert served.admin.vault("ana").wiki.write("a", "first", base_version=0).version == 1
    assert (failures, contents(served.local.vault("ana").wiki.folder())) == ([], {"a.md": b"first"})


def test_no_key_chooses_or_sees_a_folder_on_the_server(served, tmp_path):
    wiki = served.admin.vault("ana").wiki
    for call in (wiki.folder, lambda: wiki.use_folder(tmp_path)):
        with pytest.raises(wellkept.InvalidInput, match="through a server"):
            call()


def test_a_read_key_syncs_pages_down_and_none_up(served, tmp_path):
    served.local.vault("ana").wiki.write("a", "first", base_version=0)
    wiki, docs = served.with_key(vaults=["ana"], role="read").vault("ana").wiki, tmp_path / "docs"
    docs.mkdir()
    assert wiki.sync(docs).received == ("a.md",)
    served.local.vault("ana").wiki.write("b", "new", base_version=0)
    served.local.vault("ana").wiki.write("c", "theirs", base_version=0)
    local = {"a.md": b"second", "c.md": b"mine", "stray.md": b"mine"}
    synced = wiki.sync(put(docs, local))
    assert (synced.sent, synced.received, [it.path for it in synced.problems]) == ((), ("b.md",), list(local))
    assert (wiki.read("a").content, contents(docs)) == ("first", local | {"b.md": b"new"})
