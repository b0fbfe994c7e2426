import json

import pytest

import wellkept
from tests.talk import say, texts

SCRIPTS = ["我的牙医是欧阳岚", "Мой кот Пушок боится грома", "اسم ابنتي ليلى", "Zoe\u0308 \0 \r\n 🐝"]


def through_a_file(records):
    return [json.loads(json.dumps(record)) for record in records]


def test_words_stay_as_written_through_a_restart_an_export_and_an_import(url, tmp_path):
    with wellkept.open(url) as store:
        for text in SCRIPTS:
            store.vault("ana").remember(text)
    with wellkept.open(url) as store, wellkept.open(tmp_path / "new.db") as new:
        new.vault("ana").import_records(through_a_file(store.vault("ana").export()))
        assert texts(store.vault("ana").facts()) == texts(new.vault("ana").facts()) == SCRIPTS


def test_an_import_keeps_ids_and_history_and_repeating_it_changes_nothing(store, tmp_path):
    with wellkept.open(tmp_path / "old.db") as old:
        source = old.create_vault("u1", owner="Ana", timezone="Europe/Lisbon")
        say(source, "My budget is $50K.", at="2026-07-02T09:00", id="m1", session="mon", metadata={"via": "sms"})
        wrong = source.remember("The gate code is 1111", key="gate", pinned=True)
        source.correct(wrong.id, "The gate code is 2222")
        records = through_a_file(source.export())

    vault = store.vault("u1")
    assert vault.import_records(records) == wellkept.Imported(episodes=3, claims=3, repeated=0)
    assert vault.import_records(records) == wellkept.Imported(episodes=0, claims=0, repeated=6)
    assert list(vault.export()) == records
    assert [fact.status for fact in vault.history(wrong.id)] == ["retracted", "current"]


def test_a_damaged_export_is_refused_whole(file_store):
    file_store.vault("ana").remember("Ana keeps bees")
    settings, episode, claim = file_store.vault("ana").export()
    for records, cause in [([settings, claim], "does not precede"), ([episode | {"at": "soon"}, claim], r"\[0\].*at")]:
        with pytest.raises(wellkept.InvalidInput, match=cause):
            file_store.vault("copy").import_records(records)
    assert [info.name for info in file_store.vaults()] == ["ana"]


def test_an_empty_vault_travels_with_its_settings(store):
    store.vault("copy").import_records(store.create_vault("u1", owner="Ana", timezone="Europe/Lisbon").export())
    assert (store.vault("copy").info().owner, store.vault("copy").info().timezone) == ("Ana", "Europe/Lisbon")
