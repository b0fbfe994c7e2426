"""Exporting, importing and erasing pages."""

import json

import pytest

import wellkept
from tests.wiki.notes import contents, put
from wellkept.operations.wiki.folders import erase_page_files


def erase(store):
    return [place for place in store.erase(vault="ana").out_of_reach if "wiki" in place]


def copy(source, target):
    return target.vault("ana").import_records(json.loads(json.dumps(list(source.vault("ana").export())))).pages


def test_pages_move_to_another_store_with_their_history(store, wiki, tmp_path):
    wiki.write("Old", "Backups run nightly", base_version=0, by="Bram", note="At first")
    wiki.rename("Old", "new", base_version=1)
    with wellkept.open(tmp_path / "other.db") as other:
        moved = other.vault("ana").wiki
        assert (copy(store, other), copy(store, other)) == (3, 0)
        wiki.write("new", "Backups run hourly", base_version=2)
        assert (copy(store, other), moved.history("new")) == (1, wiki.history("new"))
        assert (moved.search("backups"), contents(moved.folder())) == (
            wiki.search("backups"),
            {"new.md": b"Backups run hourly"},
        )
        moved.write("new", "Mine", base_version=3)
        wiki.write("new", "Theirs", base_version=3)
        with pytest.raises(wellkept.Conflict, match="another history"):
            copy(store, other)


def test_an_erased_wiki_is_gone_for_every_process(url, store, wiki, tmp_path, no_delay):
    wiki.write("quillfeather", "# quillfeather\nThe code is quillfeather", base_version=0, note="quillfeather")
    store.vault("bram").wiki.write("kept", "thistledown", base_version=0)
    with wellkept.open(url) as elsewhere:
        assert elsewhere.vault("ana").wiki.search("quillfeather")
        assert erase(store) == []
        assert elsewhere.vault("ana").wiki.search("quillfeather") == wiki.list() == []
    assert [vault.name for vault in store.vaults()] == ["bram"]
    assert store.vault("bram").wiki.read("kept").content == "thistledown"
    assert not any(b"quillfeather" in path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())


def test_a_write_in_the_middle_of_an_erasure_leaves_no_file(file_store, filed, folder):
    filed.write("a", "first", base_version=0)
    erase_page_files(file_store._transport._backend, "ana")
    filed.write("a", "second", base_version=1)
    assert not folder.exists()


def test_a_folder_that_was_never_read_is_erased_too(file_store, filed, folder):
    put(folder, {"a.md": "first"})
    erase(file_store)
    assert (folder.exists(), filed.list()) == (False, [])


def test_a_chosen_folder_is_left_and_said_to_be(file_store, filed, tmp_path):
    filed.use_folder(put(tmp_path / "docs", {"a.md": "first"}))
    assert "folder that was chosen" in erase(file_store)[0]
    assert (contents(tmp_path / "docs"), filed.list()) == ({"a.md": b"first"}, [])
