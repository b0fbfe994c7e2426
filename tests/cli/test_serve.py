import json
import signal
import subprocess
import sys

import pytest

import wellkept
from tests.talk import texts
from wellkept.server import running


@pytest.fixture
def serve():
    started = []

    def serve(url):
        command = [sys.executable, "-m", "wellkept", "--url", str(url), "--json", "serve", "--port", "0"]
        started.append(subprocess.Popen(command, text=True, stdout=subprocess.PIPE, stderr=subprocess.PIPE))
        return started[-1]

    yield serve
    for process in started:
        process.kill()
        process.communicate()


@pytest.fixture
def served(web_server, tmp_path, monkeypatch):
    with web_server.serving(tmp_path / "memory.db") as served:
        monkeypatch.setenv("WELLKEPT_KEY", served.admin_key.secret)
        yield served


def announced(process):
    lines = iter(process.stdout.readline, "}\n")
    return json.loads("".join(line or pytest.fail(process.stderr.read()) for line in lines) + "}")


def test_servers_that_start_together_show_one_admin_key_and_stop_cleanly(serve, url):
    processes = [serve(url), serve(url)]
    servers = [announced(process) for process in processes]
    (key,) = [server["admin_key"] for server in servers if server["admin_key"]]
    assert all(server["url"].startswith("http://127.0.0.1:") for server in servers)

    with wellkept.open(servers[0]["url"], key=key) as one, wellkept.open(servers[1]["url"], key=key) as other:
        one.vault("quillfeather").remember("Ana keeps bees")
        assert texts(other.vault("quillfeather").facts()) == ["Ana keeps bees"]
        for process, stop in zip(processes, (signal.SIGINT, signal.SIGTERM), strict=True):
            process.send_signal(stop)
            _, log = process.communicate()
            assert process.returncode == 0, log
            assert "key=first" in log
            assert not [word for word in (key, "quillfeather", "Traceback") if word in log]
    with wellkept.open(url) as store:
        assert [entry.action for entry in store.audit(key="first")] == ["GET /facts", "POST /remember"]


def test_a_port_in_use_is_reported_before_the_admin_key_is_spent(shell, tmp_path):
    with running.listen("127.0.0.1", 0) as taken:
        assert "Cannot listen" in shell.error("serve", "--port", taken.getsockname()[1])
    assert not (tmp_path / "memory.db").exists()


def test_keys_create_makes_the_vault_and_prints_only_a_key_that_works(shell, served):
    (secret,) = shell.text("keys", "create", "--vault", "team", "--role", "write", "--shared", "--name", "Bo").split()
    team = served.open(secret).vault("team")
    assert team.info().shared
    assert team.remember("The van is green").sources[0].speaker == "Bo"

    served.local.create_vault("u1", owner="Ana")
    key = shell.json("keys", "create", "--vault", "u1", "--role", "write", "--also", "team")
    assert (key["name"], key["vaults"]) == ("Ana", {"u1": "write", "team": "read"})
    assert "is personal" in shell.error("keys", "create", "--vault", "u1", "--role", "read", "--shared")
    assert "passed" in shell.error("keys", "create", "--vault", "new", "--role", "read", "--expires", "2001-01-01")
    assert [info.name for info in served.local.vaults()] == ["team", "u1"]


def test_a_key_for_a_mistyped_vault_comes_with_a_warning(shell):
    result = shell.run("keys", "create", "--vault", "ana", "--role", "write", "--also", "handbok")
    assert (result.exit_code, len(result.stdout.split())) == (0, 1)
    assert "no vault 'handbok'" in result.stderr


def test_keys_are_listed_rotated_revoked_and_audited_through_a_server(shell_at, served):
    shell = shell_at(served.url)
    key = shell.json("keys", "create", "--prefix", "acme/", "--role", "read")
    assert served.open(shell.text("keys", "rotate", key["id"]).strip()).vaults() == []
    assert "revoked" in shell.text("keys", "revoke", key["id"])
    assert "read on acme/" in shell.text("keys")
    assert "wk_" not in shell.text("keys", "list", "--json")
    assert "POST /keys/rotate" in shell.text("audit")
    assert [entry["action"] for entry in shell.json("audit", "--key", key["id"])] == ["GET /vaults"]


def test_the_command_line_works_against_a_server_with_one_vaults_key(shell_at, served, monkeypatch, tmp_path):
    served.local.create_vault("anna")
    monkeypatch.setenv("WELLKEPT_KEY", served.local.keys.create(vaults=["ana"], role="write", name="ana").secret)
    shell = shell_at(served.url)
    assert "anna" not in shell.error("facts", "--vault", "ana")

    shell.remember("Ana keeps bees")
    (tmp_path / "chat.jsonl").write_text('{"role": "user", "content": "My van is green.", "at": "2026-03-02"}\n')
    shell.text("import", tmp_path / "chat.jsonl", "--vault", "ana")
    assert "Ana keeps bees" in shell.text("recall", "bees", "--vault", "ana")
    assert len(shell.episodes()) == 2
    assert shell.json("doctor")["location"] == served.url
    assert "does not grant" in shell.error("facts", "--vault", "anna")
    assert "server's" in shell.error("serve")

    monkeypatch.setenv("WELLKEPT_KEY", "wk_mistyped")
    assert [it["code"] for it in json.loads(shell.run("doctor", "--json").stdout)["findings"]] == ["bad_key"]
