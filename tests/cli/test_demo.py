import json
from datetime import UTC, datetime

import pytest

from tests.integrations.endpoint import REPLY, strict_endpoint
from wellkept.cli import demo
from wellkept.cli.app import app


@pytest.fixture
def run_demo(capsys, monkeypatch):
    monkeypatch.delenv("WELLKEPT_DEMO_MODEL", raising=False)

    def run(*arguments):
        with pytest.raises(SystemExit) as ending:
            app(["demo", *arguments])
        return ending.value.code or 0, *capsys.readouterr()

    return run


@pytest.fixture
def endpoint(monkeypatch):
    with strict_endpoint() as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        monkeypatch.setenv("OPENAI_API_KEY", "none")
        yield server


def test_the_demo_needs_no_model_and_leaves_the_users_store_alone(run_demo, endpoint, tmp_path, monkeypatch):
    monkeypatch.setenv("WELLKEPT_URL", str(tmp_path / "own.db"))
    status, shown, _ = run_demo()
    assert status == 0
    assert "a replay model" in shown
    assert "$50K" in shown.partition("<memory>")[2].partition("</memory>")[0]
    assert all(words in shown for words in ("superseded", "$200K", "budget review", "as of"))
    assert (endpoint.requests, list(tmp_path.rglob("*.db"))) == ([], [])


def test_a_real_model_receives_the_block_that_the_demo_shows(run_demo, endpoint, monkeypatch):
    monkeypatch.setenv("WELLKEPT_DEMO_MODEL", "local")
    status, shown, _ = run_demo("--json")
    story = json.loads(shown)
    assert (status, story["model"], story["asked"]["reply"]) == (0, "local", REPLY)
    assert story["told"]["process"] != story["asked"]["process"]
    assert story["asked"]["memory"] == endpoint.requests[1]["messages"][1]["content"]
    assert [fact["status"] for fact in story["history"]] == ["superseded", "current"]
    assert [answer["text"] for answer in story["answers"]] == ["My budget is $50K.", "My budget is $200K."]


def test_a_model_that_fails_fails_the_demo(run_demo, endpoint):
    status, _, error = run_demo("--model", "missing")
    assert status == 1
    assert "There is no such model." in error


def test_a_real_model_without_a_key_is_refused(run_demo):
    status, _, error = run_demo("--model", "local")
    assert status == 1
    assert "OPENAI_API_KEY" in error


def test_the_demo_fails_if_the_memory_does_not_come_back(run_demo, monkeypatch):
    forgetful = demo.Exchange(datetime.now(UTC), "", process=1, memory="", reply="Your budget is $50K.")
    monkeypatch.setattr(demo, "_exchange", lambda *_, **__: forgetful)
    status, _, error = run_demo()
    assert status == 1
    assert "did not come back" in error
