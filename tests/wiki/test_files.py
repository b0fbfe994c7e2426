import multiprocessing
import os
import shutil
import subprocess
import sys
import threading

import pytest

import wellkept
from tests.wiki.notes import HAND_WRITTEN, OBSIDIAN, UNFINISHED, contents, put
from wellkept import Conflict, InvalidInput, NotFound, Unavailable
from wellkept.wiki.folder import Folder

pytestmark = pytest.mark.usefixtures("no_delay")

# Runs a write that dies at the first call of one of the folder's methods.
CRASH = """
import os, sys, wellkept
from wellkept.wiki.folder import Folder
setattr(Folder, sys.argv[2], lambda *args, **options: os._exit(9))
wellkept.open(sys.argv[1]).vault("ana").wiki.write("rule", "Title\\n\\none approval\\n", base_version=1)
"""


def problems(wiki, kind):
    return [problem.path for problem in wiki.review() if problem.kind == kind]


def crash(tmp_path, at):
    assert subprocess.run([sys.executable, "-c", CRASH, tmp_path / "memory.db", at]).returncode == 9


def test_each_change_is_in_the_folder_when_its_call_returns(filed, folder, tmp_path):
    threads = threading.active_count()
    filed.write("ops/rule", "two approvals\r\n", base_version=0)
    assert (folder, contents(folder)) == (tmp_path / "memory.wiki" / "ana", {"ops/rule.md": b"two approvals\r\n"})
    filed.rename("ops/rule", "rule", base_version=1)
    assert list(folder.iterdir()) == [folder / "rule.md"]
    filed.delete("rule", base_version=2)
    assert (contents(folder), threading.active_count()) == ({}, threads)


def test_hand_written_files_are_left_alone(filed, folder):
    put(folder, HAND_WRITTEN | OBSIDIAN)
    before = {path: (path.stat().st_mtime_ns, path.stat().st_ino) for path in folder.rglob("*")}
    for query, path in (("backups", "custom.md"), ("where do visitors park?", "windows.md"), ("invoices", "plain.md")):
        assert filed.search(query)[0].path == path
    assert problems(filed, "front_matter") == ["broken.md"]
    assert {page.path: filed.read(page.path).content.encode() for page in filed.list()} == HAND_WRITTEN | OBSIDIAN
    assert contents(folder) == HAND_WRITTEN | OBSIDIAN
    assert {path: (path.stat().st_mtime_ns, path.stat().st_ino) for path in folder.rglob("*")} == before


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_file_reads_the_same_whichever_editor_saved_it(filed, folder, encoding, newline):
    saved = "---\nowner: Zoë\n---\n# Café\n\nIt opens at nine.\nIt shuts at six.\n".replace("\n", newline).encode(
        encoding
    )
    put(folder, {"cafe.md": saved})
    (hit,) = filed.search("when does the café open?")
    assert (hit.heading, hit.text, filed.list()[0].owner) == ("Café", "It opens at nine.\nIt shuts at six.", "Zoë")
    assert contents(folder) == {"cafe.md": saved}


def test_outside_edits_are_seen(filed, folder):
    for path, text in (("backups", "Backups run nightly"), ("lunch", "Lunch is at noon"), ("fax", "The fax is broken")):
        filed.write(path, text, base_version=0)
    assert filed.search("backups")[0].text == "Backups run nightly"
    (folder / "draft.tmp").write_text("Backups run hourly")
    (folder / "draft.tmp").replace(folder / "backups.md")
    (folder / "lunch.md").rename(folder / "meals.md")
    (folder / "fax.md").unlink()
    assert [(hit.text, hit.version, hit.author) for hit in filed.search("backups")] == [
        ("Backups run hourly", 2, "file")
    ]
    assert [hit.path for hit in filed.search("lunch")] == ["meals.md"]
    assert filed.search("fax") == []
    with pytest.raises(Conflict):
        filed.write("backups", "Backups run weekly", base_version=1)


def test_an_edit_of_the_same_size_in_the_same_instant_is_seen(filed, folder):
    filed.write("count", "000", base_version=0)
    for number in range(1, 30):
        (folder / "count.md").write_text(f"{number:03}")
        assert filed.read("count").content == f"{number:03}"


def test_a_write_takes_in_an_edit_before_it_is_refused(filed, folder):
    filed.write("rule", "two approvals", base_version=0)
    put(folder, {"rule.md": "three approvals"})
    with pytest.raises(Conflict) as refused:
        filed.write("rule", "one approval", base_version=1)
    assert (refused.value.details["content"], contents(folder)) == ("three approvals", {"rule.md": b"three approvals"})


def test_an_unfinished_merge_is_flagged_and_neither_side_is_served_alone(filed, folder):
    put(folder, {"gateway.md": UNFINISHED})
    (hit,) = filed.search("what is the timeout?")
    assert (hit.conflicted, hit.heading, "30 s" in hit.text, "90 s" in hit.text) == (True, "Gateway", True, True)
    assert (filed.read("gateway").conflicted, problems(filed, "conflicted")) == (True, ["gateway.md"])
    put(folder, {"gateway.md": "Gateway\n=======\n\nThe timeout is 90 s\n"})
    assert not filed.search("what is the timeout?")[0].conflicted


@pytest.mark.parametrize("at", ["write", "flush"])
def test_a_write_that_crashed_after_its_commit_is_finished_by_the_next_reader(filed, folder, tmp_path, at):
    filed.write("rule", "Title\n\ntwo approvals\n", base_version=0)
    crash(tmp_path, at)
    assert (b"two" in contents(folder)["rule.md"]) == (at == "write")
    assert [page.version for page in filed.list()] == [2]
    assert contents(folder) == {"rule.md": b"Title\n\none approval\n"}


def test_when_both_sides_changed_both_are_kept_and_flagged(filed, folder, tmp_path):
    filed.write("rule", "Title\n\ntwo approvals\n", base_version=0)
    crash(tmp_path, "write")
    put(folder, {"rule.md": "Title\n\nthree approvals\n"})
    page = filed.read("rule")
    assert page.content == "Title\n\n<<<<<<< file\nthree approvals\n=======\none approval\n>>>>>>> store\n"
    assert (page.version, page.conflicted, contents(folder)) == (3, True, {"rule.md": page.content.encode()})


def test_an_edit_made_while_the_file_is_being_replaced_is_kept(filed, folder, monkeypatch):
    filed.write("rule", "two approvals\n", base_version=0)
    edits, flush = [{"rule.md": "three approvals\n"}], os.fsync
    monkeypatch.setattr(os, "fsync", lambda handle: put(folder, edits.pop()) if edits else flush(handle))
    filed.write("rule", "one approval\n", base_version=1)
    assert filed.read("rule").content == "<<<<<<< file\nthree approvals\n=======\none approval\n>>>>>>> store\n"


def test_a_file_that_cannot_be_written_is_an_error_that_says_the_page_is_saved(filed, folder, monkeypatch):
    def full(handle):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        with pytest.raises(Unavailable, match=r"is saved.*No space left"):
            filed.write("rule", "two approvals", base_version=0)
        assert (list(folder.iterdir()), problems(filed, "unreadable")) == ([], ["rule.md"])
    assert (filed.read("rule").version, contents(folder)) == (1, {"rule.md": b"two approvals"})


@pytest.mark.parametrize("emptied", [False, True])
def test_a_missing_folder_is_an_error_and_deletes_nothing(filed, folder, emptied):
    filed.write("a", "Backups run nightly", base_version=0)
    filed.write("b", "Lunch is at noon", base_version=0)
    shutil.rmtree(folder)
    if emptied:
        folder.mkdir()
    for call in (filed.list, lambda: filed.read("a"), *[lambda: filed.search("backups")] * 2):
        with pytest.raises(Unavailable, match="No page was deleted"):
            call()
    assert filed.use_folder(None) == folder
    assert (sorted(contents(folder)), [page.version for page in filed.list()]) == (["a.md", "b.md"], [1, 1])


def test_an_unrelated_file_does_not_make_a_lost_folder_a_deletion(filed, folder):
    filed.write("a", "Backups run nightly", base_version=0)
    filed.write("b", "Lunch is at noon", base_version=0)
    shutil.rmtree(folder)
    put(folder, {"README.md": "Another branch"})
    for call in (lambda: filed.read("README"), lambda: filed.write("c", "x", base_version=0), filed.list):
        with pytest.raises(Unavailable, match="No page was deleted"):
            call()
    filed.use_folder(None)
    assert sorted(contents(folder)) == ["README.md", "a.md", "b.md"]


def test_a_file_deleted_from_a_newly_chosen_folder_deletes_its_page(filed, tmp_path):
    filed.write("a", "Backups run nightly", base_version=0)
    filed.write("b", "Lunch is at noon", base_version=0)
    (tmp_path / "new").mkdir()
    (filed.use_folder(tmp_path / "new") / "a.md").unlink()
    assert (filed.search("backups"), [page.path for page in filed.list()]) == ([], ["b.md"])


def test_an_old_copy_in_a_newly_chosen_folder_is_brought_up_to_date(filed, tmp_path):
    filed.write("a", "first", base_version=0)
    filed.write("a", "second", base_version=1)
    clone = filed.use_folder(put(tmp_path / "clone", {"a.md": "first"}))
    assert (filed.read("a").version, contents(clone)) == (2, {"a.md": b"second"})


def test_a_folder_that_overlaps_another_vaults_is_refused(file_store, filed, tmp_path):
    docs = put(tmp_path / "repo" / "docs", {"hr/pay.md": "Salaries"})
    bram = file_store.vault("bram").wiki
    assert filed.use_folder(docs) == filed.use_folder(docs)
    for overlapping in (docs, docs / "hr", docs.parent):
        with pytest.raises(InvalidInput, match="another vault"):
            bram.use_folder(overlapping)
    assert bram.list() == []
    filed.use_folder(None)
    with pytest.raises(InvalidInput, match="another vault"):
        bram.use_folder(tmp_path)  # which holds the default folder
    assert bram.use_folder(docs) == docs


@pytest.mark.parametrize("name", ["ana", "Acme/Ana Ü", "../..", "CON", "x" * 2000], ids=lambda name: name[:10])
def test_the_folder_alone_rebuilds_the_wiki_in_a_new_store(file_store, tmp_path, name):
    wiki = file_store.vault(name).wiki
    wiki.write("ops/backups", "Backups run nightly", base_version=0)
    wiki.write("ops/backups", "Backups run hourly", base_version=1)
    assert wiki.folder().resolve().parent == tmp_path / "memory.wiki"
    shutil.copytree(tmp_path / "memory.wiki", tmp_path / "new" / "memory.wiki")
    with wellkept.open(tmp_path / "new" / "memory.db") as store:
        assert [hit.text for hit in store.vault(name).wiki.search("backups")] == ["Backups run hourly"]


def test_vaults_whose_names_differ_only_in_case_have_folders_of_their_own(file_store):
    names = ["ana", "Ana", "ANA", "ana ", "ana.", "ána", "a\u0301na"]
    assert len({str(file_store.vault(name).wiki.folder()).casefold() for name in names}) == len(names)


def test_files_whose_names_differ_only_in_case_are_one_page(filed, folder):
    put(folder, {"Ops/Rule.md": "by hand"})
    with pytest.raises(Conflict):
        filed.write("ops/rule", "by an agent", base_version=0)
    (folder / "Ops" / "Rule.md").rename(folder / "Ops" / "RULE.md")
    assert filed.write("ops/rule", "edited", base_version=1).version == 2
    assert contents(folder) == {"Ops/RULE.md": b"edited"}
    put(folder, {"Ops/rule.md": "a twin"})
    if len(contents(folder)) == 2:  # or else this file system takes them for one
        assert (problems(filed, "unreadable"), len(filed.list())) == (["Ops/rule.md"], 1)
        assert contents(folder) == {"Ops/RULE.md": b"edited", "Ops/rule.md": b"a twin"}


def test_no_symbolic_link_leads_out_of_the_folder(file_store, filed, folder, tmp_path):
    outside = put(tmp_path / "outside", {"secret.md": "The safe's code is 4471"})
    filed.write("kept", "Lunch is at noon", base_version=0)
    (folder / "link.md").symlink_to(outside / "secret.md")
    (folder / "door").symlink_to(outside)
    (folder.parent / "bram").symlink_to(outside)
    for path in ("link", "door/secret", "DOOR/secret", "door/new"):
        with pytest.raises((InvalidInput, NotFound)):
            filed.read(path)
    for path in ("link", "door/secret", "door/new"):
        with pytest.raises(InvalidInput, match="symbolic link"):
            filed.write(path, "x", base_version=0)
    assert (filed.search("the safe's code"), problems(filed, "unreadable")) == ([], ["door", "link.md"])
    assert file_store.vault("bram").wiki.list() == []
    with pytest.raises(Unavailable, match="symbolic link"):
        file_store.vault("bram").wiki.write("new", "x", base_version=0)
    assert contents(outside) == {"secret.md": b"The safe's code is 4471"}


def test_a_file_that_cannot_be_a_page_is_reported_and_its_page_is_kept(filed, folder):
    filed.write("rule", "Deploys require two approvals", base_version=0)
    put(folder, {"rule.md": b"\x89PNG\r\n\x1a\n\0\0", "huge.md": "x" * 1_000_001, "why?.md": "x", "logo.png": b"\0"})
    os.mkfifo(folder / "pipe.md")
    assert problems(filed, "unreadable") == ["huge.md", "pipe.md", "rule.md", "why?.md"]
    assert problems(filed, "unreadable") == ["huge.md", "pipe.md", "rule.md", "why?.md"]
    assert [hit.version for hit in filed.search("approvals")] == [1]
    with pytest.raises(InvalidInput, match=r"rule\.md.*UTF-8"):
        filed.write("rule", "x", base_version=1)


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems refuse such a name")
def test_a_file_whose_name_is_not_text_is_reported(filed, folder):
    put(folder, {os.fsdecode(b"caf\xe9.md"): "x", "fine.md": "x"})
    assert (problems(filed, "unreadable"), len(filed.list())) == (["caf\\udce9.md"], 1)


def test_a_chosen_folder_holds_the_pages_for_every_process(filed, folder, tmp_path):
    filed.write("rule", "two approvals", base_version=0)
    put(tmp_path, {"guide.md": "Run make", ".git/notes.md": "hidden"})
    chosen = filed.use_folder(tmp_path)  # which holds the default folders of other vaults too
    with wellkept.open(tmp_path / "memory.db") as store:
        store.vault("bram").wiki.write("private", "Bram's own", base_version=0)
        wiki = store.vault("ana").wiki
        assert (wiki.folder(), [page.path for page in wiki.list()]) == (chosen, ["guide.md", "rule.md"])
        with pytest.raises(InvalidInput, match="folders of a store's vaults"):
            wiki.read("memory.wiki/bram/private")
        wiki.write("rule", "one approval", base_version=1)
    assert ((tmp_path / "rule.md").read_text(), contents(folder)) == ("one approval", {})
    for wrong in (tmp_path / "typo", folder.parent, folder.parent / "bram", ""):
        with pytest.raises(InvalidInput):
            filed.use_folder(wrong)


def test_a_search_reads_no_file_that_is_unchanged(filed, folder, tmp_path, monkeypatch):
    put(folder, HAND_WRITTEN)
    for path in folder.iterdir():
        os.utime(path, (1e9, 1e9))
    filed.write("written", "Lunch is at noon", base_version=0)
    filed.list()
    opened, read = [], Folder.read
    monkeypatch.setattr(Folder, "read", lambda self, path: opened.append(path) or read(self, path))
    put(folder, {"plain.md": "Invoices are paid at once."})
    with wellkept.open(tmp_path / "memory.db") as store:
        assert store.vault("ana").wiki.search("invoices")[0].text == "Invoices are paid at once."
    assert set(opened) == {"plain.md"}


def append(url, name, together):
    with wellkept.open(url) as store:
        wiki = store.vault("ana").wiki
        together.wait()
        for line in (f"{name} {number}\n" for number in range(2)):
            while True:
                page = wiki.read("log")
                try:
                    wiki.write("log", page.content + line, base_version=page.version)
                    break
                except Conflict:
                    continue


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_twenty_processes_appending_to_one_page_lose_no_line(url, wiki):
    wiki.write("log", "", base_version=0)
    forking = multiprocessing.get_context("fork")
    together = forking.Barrier(20)
    processes = [forking.Process(target=append, args=(url, name, together), daemon=True) for name in range(20)]
    for process in processes:
        process.start()
    for process in processes:
        process.join()
    assert [process.exitcode for process in processes] == [0] * 20
    files = contents(wiki.folder()) if wiki.folder() else None
    page = wiki.read("log")
    assert sorted(page.content.splitlines()) == sorted(f"{name} {number}" for name in range(20) for number in range(2))
    assert page.version == 41
    assert files in (None, {"log.md": page.content.encode()})
