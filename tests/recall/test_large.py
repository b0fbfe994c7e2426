import logging
import random
from datetime import UTC, datetime, timedelta

import pytest

import wellkept
from tests.stand_in import StandIn, facts
from tests.talk import say, texts
from wellkept.recall import cache
from wellkept.recall.large import catalogue, index
from wellkept.storage.database import Database
from wellkept.storage.segments import stored_segments
from wellkept.storage.vaults import find_vault

THINGS = "kettle ladder invoice bicycle passport router mattress scanner trumpet canoe lantern blender".split()  # noqa: SIM905
REMARKS = ["Has anyone seen the {}?", "Is the {} any good?", "Why was the {} so noisy?", "Who borrowed the {}?"]


@pytest.fixture(autouse=True)
def _vaults_are_soon_large(monkeypatch):
    monkeypatch.setattr(catalogue, "LARGE", 64)
    monkeypatch.setattr(catalogue, "SEGMENT", 32)
    monkeypatch.setattr(index, "SHORTLIST", 20)


def chatter(vault, sessions, **options):
    chance = random.Random(sessions)
    for _ in range(sessions):
        said = [chance.choice(REMARKS).format(chance.choice(THINGS)) for _ in range(10)]
        vault.observe([{"role": "user", "content": text} for text in said], session=f"{chance.random()}", **options)


def segments(url, name="ana"):
    database = Database(url, 5)
    try:
        return sorted(stored_segments(database, find_vault(database, name)))
    finally:
        database.close()


def statuses(facts):
    return [(fact.text, fact.status) for fact in facts]


def test_a_new_process_answers_from_the_stored_segments_and_fetches_few_rows(url, vault, monkeypatch):
    say(vault, "The spare key is under the blue flowerpot.", id="m1")
    chatter(vault, 60)
    assert segments(url) == list(range(32, segments(url)[-1] + 1, 32))
    assert segments(url)[-1] > 550
    before = vault.recall("where is the spare key?")

    with wellkept.open(url) as again:
        after = again.vault("ana").recall("where is the spare key?")
        held = again._transport._backend.mirrors._slots["ana"].held
    assert (after.text, after.items) == (before.text, before.items)
    assert after.items[0].sources[0].message_id == "m1"
    assert len(held.rows.episodes) < 80


def test_a_change_is_found_across_segments_whichever_arrives_first(store):
    said = [("My budget is $50K.", "2026-03-02"), ("My budget is now $200K.", "2026-06-05")]
    for name, order in (("in order", said), ("late", said[::-1])):
        vault = store.vault(name)
        for text, at in order:
            say(vault, text, at=at)
            chatter(vault, 10)
        assert statuses(vault.facts(include_past=True)) == [(said[0][0], "superseded"), (said[1][0], "current")]
        assert statuses(vault.recall("my budget").items)[0] == (said[1][0], "current")
        assert texts(vault.recall("my budget", as_of="2026-04-01")) == [said[0][0]]


def test_keys_corrections_pins_and_entities_hold_when_a_vault_turns_large(url, vault):
    rent = vault.remember("Rent is 900", key="rent")
    wrong = vault.remember("The van is green")
    vault.remember("Never ring before nine", pinned=True)
    for text in ("Priya owns billing", "Priya Nair reports to Tomas"):
        vault.remember(text)
    vault.merge_entities("Priya Nair", "Priya")
    small, then = list(vault.facts(include_past=True)), datetime.now(UTC)
    chatter(vault, 10)

    with wellkept.open(url) as store:
        vault = store.vault("ana")
        assert list(vault.facts(include_past=True)) == small
        vault.remember("It costs 950 a month", key="rent")
        vault.correct(wrong.id[:6], "The van is blue")
        assert texts(vault.history(rent.id)) == ["Rent is 900", "It costs 950 a month"]
        assert texts(vault.recall("van"))[:2] == ["The van is blue", "Never ring before nine"]
        assert vault.entity("Priya").neighbours == ("billing", "Tomas")
        assert "reports to Tomas" in vault.recall("who manages the owner of billing?").text
        assert list(vault.facts(known_at=then, include_past=True)) == small


def test_a_filter_finds_an_old_message_among_many_that_match_better(vault, monkeypatch):
    monkeypatch.setattr(index, "_POSTINGS", 10)
    long_ago = datetime(2020, 5, 4, tzinfo=UTC)
    options = {"session": "old", "origin": "mail", "metadata": {"tier": 2}, "at": long_ago}
    say(vault, "Could you tell me later on whether somebody took the kettle upstairs?", id="old", **options)
    known_at = datetime.now(UTC)
    chatter(vault, 60)
    then = long_ago + timedelta(1)
    for only in (
        {"session": "old"},
        {"origin": "mail"},
        {"where": {"tier": 2.0}},
        {"until": then},
        {"as_of": then},
        {"known_at": known_at},
    ):
        assert [item.sources[0].message_id for item in vault.recall("kettle", **only).items] == ["old"]
    assert vault.recall("what did we discuss in May 2020?").items[0].sources[0].message_id == "old"
    assert vault.recall("kettle", where={"tier": "2"}).items == vault.recall("quantum chromodynamics").items == ()


def test_two_writers_store_each_segment_once_and_read_each_others_words(url):
    with wellkept.open(url) as first, wellkept.open(url) as second:
        for turn in range(30):
            writer, reader = (first, second) if turn % 3 else (second, first)
            chatter(writer.vault("ana"), 1)
            say(writer.vault("ana"), f"Is parcel PX-{turn} here?")
            assert texts(reader.vault("ana").recall(f"PX-{turn}"))[0] == f"Is parcel PX-{turn} here?"
        assert first.erase(vault="ana").counts["segments"] == 10


def test_rows_that_were_forgotten_are_fetched_again(vault, monkeypatch):
    monkeypatch.setattr(catalogue, "_ROW_BYTES", 0)
    say(vault, "My budget is $50K.")
    chatter(vault, 8)
    say(vault, "My budget is now $200K.")
    for _ in range(2):
        assert statuses(vault.recall("budget").items)[0] == ("My budget is now $200K.", "current")


def test_a_write_stands_though_its_segment_could_not_be_stored(url, vault, monkeypatch, caplog):
    def fail(*_):
        raise wellkept.Unavailable("The disk is full.")

    with monkeypatch.context() as patch, caplog.at_level(logging.WARNING):
        patch.setattr(cache, "save_segments", fail)
        chatter(vault, 8)
    assert (vault.info().episodes, segments(url)) == (80, [])
    assert "The disk is full" in caplog.text
    chatter(vault, 2)
    assert segments(url) == [32, 64, 96]


def test_a_model_can_quote_an_old_message_and_a_rollback_leaves_nothing_in_a_segment(tmp_path):
    with StandIn(facts("I keep bees")).open(tmp_path / "memory.db") as store:
        vault = store.vault("ana")
        say(vault, "I keep bees", session="old")
        with wellkept.open(tmp_path / "memory.db") as plain:
            chatter(plain.vault("ana"), 8)
            store.run_jobs()
            chatter(plain.vault("ana"), 4)
            assert texts(plain.vault("ana").facts()) == ["I keep bees"]
            vault.rollback("live")
            assert segments(str(tmp_path / "memory.db")) == [32, 64]
            assert [item.type for item in plain.vault("ana").recall("bees").items] == ["episode"]


def test_erasing_a_large_vault_leaves_none_of_its_words_in_the_files(file_store, tmp_path):
    say(file_store.vault("ana"), "Has anyone seen quillfeather?")
    chatter(file_store.vault("ana"), 10)
    assert (tmp_path / "memory.db-wal").read_bytes().count(b'"quillfeather"')
    assert file_store.erase(vault="ana").complete
    assert not [path for path in tmp_path.glob("memory.db*") if path.is_file() and b"quillfeather" in path.read_bytes()]


def test_segments_that_a_rollback_removed_are_stored_again_by_the_next_read(url, vault):
    say(vault, "Is this a trial?", origin="trial")
    chatter(vault, 10)
    vault.rollback_origin("trial")
    assert segments(url) == []
    vault.recall("kettle")
    assert segments(url) == [32, 64, 96]


LIMIT = "The API rate limit is {} requests a minute."


@pytest.mark.parametrize(
    "told",
    [
        [
            (LIMIT.format(200), {}),
            (LIMIT.format(200), {"by": "Tom"}),
            (LIMIT.format("now 600"), {}),
            (LIMIT.format(200), {}),
        ],
        [("I no longer like tea.", {"key": "k"}), ("I like tea.", {"key": "k"}), ("I no longer like tea.", {})],
    ],
)
def test_a_return_to_an_old_value_is_judged_as_in_a_small_vault(file_store, monkeypatch, told):
    vault = file_store.vault("ana")
    for text, options in told:
        vault.remember(text, **options)
    small = list(vault.facts(include_past=True))
    monkeypatch.setattr(catalogue, "LARGE", 0)
    assert list(vault.facts(include_past=True)) == small
    assert texts(vault.facts()) == [told[-1][0]]


def test_a_vault_larger_than_the_cache_is_not_driven_out_by_small_ones(tmp_path, monkeypatch):
    monkeypatch.setenv("WELLKEPT_CACHE_MB", "1")
    with wellkept.open(tmp_path / "memory.db") as store:
        chatter(store.vault("ana"), 100)
        store.vault("ana").recall("kettle")
        for number in range(40):
            store.vault(f"user-{number}").remember("My parcel is late")
        held = list(store._transport._backend.mirrors._slots)
    assert (held[0], held[-1]) == ("ana", "user-39")
    assert "user-0" not in held
