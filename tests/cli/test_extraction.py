import json

import pytest

import wellkept
from tests.stand_in import endpoint, facts
from tests.talk import say

SAID = "Олег живёт в Казани"


@pytest.fixture
def server(shell, monkeypatch):
    with wellkept.open(shell.url) as store:
        say(store.vault("ana"), SAID, session="mon")
    with endpoint(facts(SAID)) as server:
        for name, value in {"MODEL": "scripted", "BASE_URL": server.url, "API_KEY": "k", "BACKOFF": "0"}.items():
            monkeypatch.setenv(f"WELLKEPT_LLM_{name}", value)
        yield server


def test_a_run_is_previewed_made_listed_and_rolled_back(shell, server):
    assert shell.text("llm", "preview", "--vault", "ana").splitlines()[1].split() == ["new", *SAID.split() * 2]
    assert shell.json("facts", "--vault", "ana") == []
    assert shell.json("llm", "reextract", "first", "--vault", "ana")["claims"] == 1
    assert shell.text("llm", "runs", "--vault", "ana").splitlines()[1].split() == ["first", "1", "0", "0", "0", "1"]
    assert "2 calls and 220 tokens" in shell.text("llm", "status")
    assert server.headers[0]["Authorization"] == "Bearer k"

    assert shell.run("llm", "rollback", "first", "--vault", "ana", input="n\n").exit_code == 1
    assert "Claims removed: 1" in shell.text("llm", "rollback", "first", "--vault", "ana", "--yes")
    assert shell.json("facts", "--vault", "ana") == []


def test_unfinished_work_fails_the_command_and_can_be_taken_up_again(shell, server, monkeypatch):
    server.replies = [429]
    failed = shell.run("llm", "reextract", "first", "--vault", "ana")
    assert (failed.exit_code, "rate_limited" in failed.stdout) == (1, True)

    server.replies = [facts(SAID)]
    assert shell.json("llm", "retry") == {"retried": 1}
    monkeypatch.setenv("WELLKEPT_LLM_TOTAL_CALLS", "3")
    capped = shell.run("llm", "work")
    assert (capped.exit_code, "capped" in capped.stdout) == (1, True)
    monkeypatch.setenv("WELLKEPT_LLM_TOTAL_CALLS", "4")
    assert shell.json("llm", "work")["done"] == 1


def test_a_summary_says_who_wrote_it(shell, server, monkeypatch):
    monkeypatch.delenv("WELLKEPT_LLM_MODEL")
    assert shell.text("summary", "mon", "--vault", "ana") == f"ana: {SAID}\n\nThe session's own sentences.\n"
    server.replies = [json.dumps({"summary": f"{SAID}."})]
    written = shell.text("summary", "mon", "--vault", "ana", "--model", "scripted")
    assert written == f"{SAID}.\n\nWritten by a language model.\n"


def test_mistakes_are_named_before_anything_is_spent(shell, server, monkeypatch):
    assert "Near names: 'ana'" in shell.error("llm", "preview", "--vault", "anna")
    assert "no session" in shell.error("summary", "tue", "--vault", "ana")
    monkeypatch.setenv("WELLKEPT_LLM_CALLS_PER_DAY", "few")
    assert "WELLKEPT_LLM_CALLS_PER_DAY" in shell.error("llm", "work")
    monkeypatch.delenv("WELLKEPT_LLM_MODEL")
    assert "--model" in shell.error("llm", "work")
    assert server.asked == []
