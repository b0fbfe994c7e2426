import json

import pytest
from typer.testing import CliRunner

from wellkept.cli.app import app


class Shell:
    """Runs the real command against one store."""

    def __init__(self, url):
        self.url = str(url)

    def run(self, *arguments, **options):
        arguments = ["--url", self.url, *map(str, arguments)]
        result = CliRunner().invoke(app, arguments, prog_name="wellkept", catch_exceptions=False, **options)
        assert "This is a bug" not in result.stderr
        return result

    def text(self, *arguments, **options):
        result = self.run(*arguments, **options)
        assert (result.exit_code, result.stderr) == (0, "")
        return result.stdout

    def json(self, *arguments, **options):
        return json.loads(self.text(*arguments, "--json", **options))

    def error(self, *arguments, **options):
        result = self.run(*arguments, **options)
        assert result.exit_code != 0
        assert result.stdout == ""
        return result.stderr

    def remember(self, text, *options):
        return self.json("remember", text, "--vault", "ana", *options)

    def episodes(self, vault="ana"):
        return [record for record in self.json("export", "--vault", vault) if record["type"] == "episode"]


@pytest.fixture
def shell_at():
    return Shell


@pytest.fixture
def shell(tmp_path):
    return Shell(tmp_path / "memory.db")


@pytest.fixture
def any_shell(url):
    """On each database in turn."""
    return Shell(url)
