"""The command line. Its modules import the store only when a command runs, so that `--help` is quick."""

from wellkept.cli.app import app as _app


def main() -> None:
    _app(prog_name="wellkept")
