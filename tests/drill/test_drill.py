import json
import os
import subprocess
import sys
from textwrap import dedent

import pytest

import wellkept
from tests.cli.conftest import Shell

CHECKS = ["restart", "correction", "conflict", "isolation", "provenance", "exit"]

# Each is a fault in the product, with what the drill should say of it.
FAULTS = {
    "restart": (
        """
        import shutil
        from wellkept.operations.backend import Backend
        opened, closed = Backend.__init__, Backend.close

        def open_a_copy(self, url, *args, **options):
            self.original, self.copy = url, f"{url}.{os.getpid()}.db"
            if os.path.exists(url):
                shutil.copy(url, self.copy)
            opened(self, self.copy, *args, **options)

        def save_on_close(self):
            closed(self)
            shutil.move(self.copy, self.original)

        Backend.__init__, Backend.close = open_a_copy, save_on_close
        """,
        "did not recall the fact",
    ),
    "correction": (
        """
        from wellkept.operations.amendments import Correct
        Correct.run = lambda self, backend: None
        """,
        "What is given as current is",
    ),
    "conflict": (
        """
        from wellkept.operations.wiki.saving import Edit
        Edit.applies_to = lambda self, latest: True
        """,
        "0 of the two writes were refused",
    ),
    "isolation": (
        """
        from wellkept.records.access import Key
        Key.allows = lambda self, role, vault: True
        """,
        "ways gave something of project A",
    ),
    "provenance": (
        """
        from wellkept.operations.writes import Remember
        remember = Remember.run
        Remember.run = lambda self, backend: remember(self.model_copy(update={"source": None}), backend)
        """,
        "fact does not lead to its source",
    ),
    "exit": (
        """
        from wellkept.operations.wiki import saving
        saving.write_files = lambda *_: None
        """,
        "does not hold the current rule",
    ),
}


def drill(*options, **variables):
    command = [sys.executable, "-m", "wellkept", "drill", *options]
    ran = subprocess.run(command, env=os.environ | variables, capture_output=True, text=True, check=False)
    assert ran.stderr == ""
    return ran.returncode, ran.stdout


def test_it_passes_and_leaves_a_store_as_it_was(url, tmp_path):
    with wellkept.open(url) as store:
        store.vault("ana").remember("Ana keeps bees.")
        before = store.vaults()

    status, printed = drill("--url", url, "--json")

    checks = json.loads(printed)["checks"]
    assert [(check["name"], check["problem"]) for check in checks] == [(name, None) for name in CHECKS]
    assert (status, all(check["passed"] and check["evidence"] for check in checks)) == (0, True)
    with wellkept.open(url) as store:
        assert store.vaults() == before
        assert [key.revoked_at is not None for key in store.keys.list()] == [True]
    assert list(tmp_path.rglob("*.md")) == []


def test_it_passes_through_a_server(web_server, tmp_path):
    with web_server.serving(tmp_path / "memory.db") as served:
        only = "--only", "isolation", "--only", "exit"  # the two that differ there
        status, printed = drill(*only, WELLKEPT_URL=served.url, WELLKEPT_KEY=served.admin_key.secret)
        assert (status, printed.count("PASS"), served.local.vaults()) == (0, 2, [])
    assert "read A's page: Forbidden" in printed


@pytest.mark.parametrize("check", CHECKS)
def test_a_check_fails_when_its_property_is_broken(check, tmp_path):
    fault, complaint = FAULTS[check]
    (tmp_path / "sitecustomize.py").write_text("import os\n" + dedent(fault))  # which every new interpreter runs
    path = os.pathsep.join([str(tmp_path), *filter(None, [os.environ.get("PYTHONPATH")])])

    status, printed = drill("--only", check, PYTHONPATH=path)

    assert (status, printed[:4]) == (1, "FAIL")
    assert complaint in printed
    assert not (tmp_path / "home").exists()  # with no store named, the user's own is left alone


def test_an_unknown_check_or_a_store_that_is_down_is_an_error(tmp_path):
    assert "The checks are" in Shell(tmp_path / "memory.db").error("drill", "--only", "speed")
    assert Shell(f"postgresql://ana@/db?host={tmp_path}").error("drill").startswith("Error")
