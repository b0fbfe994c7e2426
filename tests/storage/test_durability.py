import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import sqlalchemy as sa

import wellkept
from tests.talk import finish, release_together, say, start, texts
from wellkept.storage.database import Database
from wellkept.storage.migrations import FORMAT, FORMAT_TABLE
from wellkept.storage.rows import VaultSettings
from wellkept.storage.writer import write_to


def test_a_save_that_returned_survives_a_kill_and_a_change_of_folder(tmp_path, monkeypatch):
    program = """
        import os, signal, wellkept
        wellkept.open().vault("Ilse").remember("Ilse Maartens has a standing order for oat flour")
        os.kill(os.getpid(), signal.SIGKILL)
    """
    with start(program, cwd=tmp_path) as process:
        assert process.wait() == -signal.SIGKILL, process.stderr.read()
    monkeypatch.chdir(tmp_path / "home")
    with wellkept.open() as store:
        assert texts(store.vault("Ilse").recall("standing order")) == [
            "Ilse Maartens has a standing order for oat flour"
        ]


def test_processes_create_and_share_one_store_without_lock_errors(url):
    writer = """
        import sys, time, wellkept
        open_store = wellkept.open
        input("ready\\n")
        with open_store(sys.argv[1]) as store:
            vault = store.vault("depot")
            for number in range(100):
                vault.remember(f"Crate {sys.argv[2]}{number} is sealed")
            while sum(info.claims for info in store.vaults()) < 400:
                time.sleep(0.05)
            print(len(list(vault.facts())))
    """
    reader = """
        import sys, wellkept
        open_store = wellkept.open
        input("ready\\n")
        with open_store(sys.argv[1]) as store:
            vault = store.vault("depot")
            while sum(info.claims for info in store.vaults()) < 400:
                vault.recall("sealed crate")
            print(len(vault.recall("sealed crate", limit=1000).items))
    """
    processes = [*(start(writer, url, letter) for letter in "ABCD"), start(reader, url)]
    try:
        release_together(processes)
        assert [finish(process).strip() for process in processes] == ["400"] * 5
    finally:
        for process in processes:
            process.kill()


def test_a_message_retried_from_two_processes_is_stored_once(store, url):
    program = """
        import sys, wellkept
        from concurrent.futures import ThreadPoolExecutor
        with wellkept.open(sys.argv[1]) as store, ThreadPoolExecutor(5) as pool:
            input("ready\\n")
            message = {"role": "user", "content": "My boat is called Petrel", "id": "m1"}
            print(sum(pool.map(lambda _: store.vault("ana").observe([message], session="s").stored, range(5))))
    """
    processes = [start(program, url) for _ in range(2)]
    release_together(processes)
    assert sum(int(finish(process)) for process in processes) == 1
    (fact,) = store.vault("ana").facts()
    assert len(fact.sources) == 1


def test_a_writer_killed_halfway_leaves_nothing_and_blocks_nobody(store, url):
    program = """
        import sys, wellkept, sqlalchemy
        def stop_after_the_episodes(connection, cursor, statement, *_):
            if statement.startswith("INSERT INTO wellkept_episodes"):
                input("halfway\\n")
        sqlalchemy.event.listen(sqlalchemy.Engine, "after_cursor_execute", stop_after_the_episodes)
        messages = [{"role": "user", "content": f"My crate C{number} is sealed."} for number in range(50)]
        wellkept.open(sys.argv[1]).vault("depot").observe(messages)
    """
    with start(program, url) as process:
        assert process.stdout.readline() == "halfway\n"
        process.kill()
    store.vault("depot").remember("The gate is oiled")
    assert [(info.episodes, info.claims) for info in store.vaults()] == [(1, 1)]


def test_recall_does_not_wait_for_a_write_that_is_under_way(url, vault):
    vault.remember("Ana keeps bees")
    database = Database(url, lock_timeout=5)
    with write_to(database, VaultSettings.default("ana")):
        assert texts(vault.recall("bees")) == ["Ana keeps bees"]
    database.close()


def test_a_write_that_cannot_get_the_lock_says_so(url, vault, monkeypatch):
    vault.remember("Ana keeps bees")
    monkeypatch.setenv("WELLKEPT_LOCK_TIMEOUT", "0.05")
    database = Database(url, lock_timeout=5)
    with (
        wellkept.open(url) as impatient,
        write_to(database, VaultSettings.default("ana")),
        pytest.raises(wellkept.Unavailable, match="lock"),
    ):
        impatient.vault("ana").remember("The van is green")
    database.close()
    assert texts(vault.facts()) == ["Ana keeps bees"]


@pytest.mark.local
def test_a_storage_failure_halfway_through_a_change_leaves_the_old_fact_current(vault):
    paper = vault.remember("Casimir wants paper invoices")

    def fail(cursor, statement, *_):
        if statement.startswith("INSERT INTO wellkept_claims"):
            cursor.execute("SELECT * FROM a_disk_that_is_gone")

    sa.event.listen(sa.Engine, "do_execute", fail)
    try:
        with pytest.raises(wellkept.Unavailable, match="a_disk_that_is_gone"):
            vault.correct(paper.id, "Casimir wants invoices by email")
    finally:
        sa.event.remove(sa.Engine, "do_execute", fail)
    assert texts(vault.facts(include_past=True)) == ["Casimir wants paper invoices"]
    assert "email" not in vault.recall("invoices by email").text


def test_of_two_corrections_at_once_one_is_refused(vault):
    fact, barrier = vault.remember("The gate code is 1111"), threading.Barrier(2)

    def correct(code):
        barrier.wait()
        try:
            return vault.correct(fact.id, f"The gate code is {code}").text
        except wellkept.Conflict:
            return None

    with ThreadPoolExecutor(2) as pool:
        (winner,) = filter(None, pool.map(correct, (2222, 3333)))
    assert texts(vault.facts()) == [winner]


def test_a_child_forked_during_a_write_and_its_parent_both_keep_working(store, url):
    program = """
        import os, sys, threading, sqlalchemy, wellkept
        with wellkept.open(sys.argv[1]) as store:
            store.vault("before").remember("The gate is oiled")
            writing, forking = threading.Event(), threading.Event()
            def pause(connection, cursor, statement, *_):
                if statement.startswith("INSERT INTO wellkept_episodes") and not writing.is_set():
                    writing.set()
                    forking.wait()
            sqlalchemy.event.listen(sqlalchemy.Engine, "after_cursor_execute", pause)
            os.register_at_fork(before=forking.set)
            thread = threading.Thread(target=store.vault("before").remember, args=["The van is green"])
            thread.start()
            writing.wait()
            child = os.fork()
            thread.join()
            for number in range(20):
                store.vault("parent" if child else "child").remember(f"Crate C{number} is sealed")
            if not child:
                os._exit(0)
            assert os.waitpid(child, 0)[1] == 0
    """
    finish(start(program, url))
    assert {info.name: info.claims for info in store.vaults()} == {"before": 2, "child": 20, "parent": 20}


def test_a_store_of_a_later_format_is_refused_and_unchanged(url):
    with wellkept.open(url) as store:
        say(store.vault("ana"), "I keep bees.")
    database = Database(url, lock_timeout=5)

    def everything():
        with database.reading() as connection:
            tables = sa.inspect(connection).get_table_names()
            return {table: connection.exec_driver_sql(f"SELECT * FROM {table}").all() for table in tables}

    with database.writing() as connection:
        connection.exec_driver_sql(f"UPDATE {FORMAT_TABLE} SET version_num = '{FORMAT + 6}'")
    before = everything()
    with pytest.raises(wellkept.IncompatibleStore, match=f"format {FORMAT + 6}.* format {FORMAT}"):
        wellkept.open(url)
    assert everything() == before
    database.close()
