import json
from dataclasses import replace
from pathlib import Path

import pytest
from typer.testing import CliRunner

import wellkept
from wellkept.cli.app import app


def codes(diagnosis):
    return {finding["code"] for finding in diagnosis["findings"]}


def without_a_flag():
    result = CliRunner().invoke(app, ["doctor", "--json"])
    assert result.exit_code == 0
    return json.loads(result.stdout)


def test_it_names_the_store_and_counts_each_vault(any_shell):
    any_shell.remember("I like tea.")
    with wellkept.open(any_shell.url) as store:
        info = store.info()
    diagnosis, text = any_shell.json("doctor"), any_shell.text("doctor")
    assert (diagnosis["store"]["id"], diagnosis["store"]["durable"]) == (info.id, info.durable)
    assert [(vault["name"], vault["episodes"]) for vault in diagnosis["vaults"]] == [("ana", 1)]
    assert all(words in text for words in (info.id, "the --url flag", "Last write"))


def test_it_says_why_the_store_was_chosen_and_which_others_exist(shell, shell_at, tmp_path, monkeypatch):
    wellkept.open().close()
    assert without_a_flag()["chosen_by"] == "default"
    shell.remember("I like tea.")
    monkeypatch.setenv("WELLKEPT_URL", shell.url)
    assert without_a_flag()["chosen_by"] == "WELLKEPT_URL"
    assert "other_store" in codes(without_a_flag())
    assert f"overrides WELLKEPT_URL, which names {shell.url}" in shell_at(tmp_path / "b.db").run("doctor").stdout


def test_a_new_installation_is_no_failure_and_gets_no_store():
    diagnosis = without_a_flag()
    assert "no_store" in codes(diagnosis)
    assert not Path(diagnosis["location"]).parent.exists()


def test_a_mistyped_path_shows_the_file_that_was_meant(shell, shell_at, tmp_path):
    shell.remember("I like tea.")
    result = shell_at(tmp_path / "memroy.db").run("doctor")
    assert result.exit_code == 1
    assert "'memory.db'" in result.stdout
    assert not (tmp_path / "memroy.db").exists()


def test_it_explains_a_store_that_cannot_be_opened(shell):
    Path(shell.url).write_text("These are my notes, and no database at all.")
    result = shell.run("doctor")
    assert result.exit_code == 1
    assert all(words in result.stdout for words in (shell.url, "the --url flag", "not a database"))


def test_it_warns_of_stores_that_do_not_last(shell_at, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    shell_at("memory.db").remember("I like tea.")
    assert codes(shell_at("sqlite:///memory.db").json("doctor")) == {"relative_path", "temporary_folder"}
    assert codes(shell_at(":memory:").json("doctor")) == {"not_durable", "empty_store"}


@pytest.mark.parametrize("typed", ["Ana-Lima", "ana lima", " ana-lima ", "ana-lmia", "aná-lima", "acme/ana-lima"])
def test_it_finds_the_vault_that_was_meant(shell, typed):
    with wellkept.open(shell.url) as store:
        for name in ("ana-lima", "bo", "support"):
            store.create_vault(name)
    diagnosis = shell.json("doctor", "--vault", typed)
    assert "no_vault" in codes(diagnosis)
    assert diagnosis["near_names"] == ["ana-lima"]


def test_it_notices_a_memory_split_between_two_spellings(shell):
    shell.remember("I like tea.")
    shell.text("vaults", "create", "Ana ")
    assert {"similar_vaults", "empty_vault"} <= codes(shell.json("doctor", "--vault", "Ana "))


def test_ten_thousand_vaults_fit_on_a_screen(shell, monkeypatch):
    shell.remember("I like tea.")
    with wellkept.open(shell.url) as store:
        [vault] = store.vaults()
    monkeypatch.setattr(wellkept.Store, "vaults", lambda _: [replace(vault, name=f"u{n}") for n in range(10_000)])
    text = shell.text("doctor", "--vault", "U7777")
    assert len(text.splitlines()) < 40
    assert "9,980 more" in text
    assert "Near names: 'u7777'" in text
