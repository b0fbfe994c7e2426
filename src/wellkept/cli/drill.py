"""`wellkept drill`: six checks, with real processes, and the evidence for each."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.console import RenderableType
from rich.padding import Padding

from wellkept.cli.escapes import without_passwords
from wellkept.cli.opening import given_url, open_store
from wellkept.cli.output import counted, plain, show, wants_json

if TYPE_CHECKING:
    from wellkept.drill.running import Outcome

Only = Annotated[
    list[str] | None,
    typer.Option(
        metavar="CHECK", help="restart, correction, conflict, isolation, provenance or exit. Repeatable. Default: all."
    ),
]


def drill(ctx: typer.Context, only: Only = None) -> None:
    """Check restart, correction, conflict, isolation, provenance and exit, in scratch vaults."""
    from wellkept.drill.checks import CHECKS
    from wellkept.drill.running import run_check

    if not set(only or ()) <= set(CHECKS):
        raise typer.BadParameter(f"The checks are: {', '.join(CHECKS)}.", param_hint="--only")
    outcomes = []
    with _store_to_drill(ctx) as (url, described):
        for number, name in enumerate(CHECKS, 1):
            if not only or name in only:
                outcomes.append(outcome := run_check(name, url))
                if not wants_json(ctx):
                    show(ctx, outcome, *_view(number, outcome))
    passed = sum(outcome.passed for outcome in outcomes)
    report = {"store": described, "passed": passed == len(outcomes), "checks": outcomes}
    show(ctx, report, f"{passed} of {counted(len(outcomes), 'check')} passed, on {described}.")
    if passed < len(outcomes):
        raise typer.Exit(1)


@contextmanager
def _store_to_drill(ctx: typer.Context) -> Iterator[tuple[str, str]]:
    """The store that is named, or else a temporary one. The default store is someone's memory, and is left alone."""
    from wellkept.settings import read_settings

    if (url := given_url(ctx)) is None and (url := read_settings().url) is None:
        with tempfile.TemporaryDirectory(prefix="wellkept-drill-") as folder:
            yield str(Path(folder, "memory.db")), "a temporary SQLite store"
        return
    with open_store(ctx, create=True) as store:  # one that cannot be reached is an error, not six failed checks
        info = store.info()
    yield url, f"{without_passwords(url)} ({info.database})"


def _view(number: int, outcome: "Outcome") -> Iterator[RenderableType]:
    verdict = plain("PASS", "bold green") if outcome.passed else plain("FAIL", "bold red")
    yield verdict + plain(f"  {number}. {outcome.name.capitalize()}. ", "bold") + plain(outcome.claim)
    for line in outcome.evidence:
        yield Padding.indent(plain(line), 6)
    if outcome.problem:
        yield Padding.indent(plain(without_passwords(outcome.problem), "red"), 6)
    yield ""
