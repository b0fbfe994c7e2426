"""Summaries, and the work of the optional language model."""

import os
from collections.abc import Iterator
from typing import Annotated, Any

import typer
from rich.console import RenderableType
from typer import Argument, Option

import wellkept
from wellkept.cli.escapes import visible
from wellkept.cli.opening import existing_vault, find_vault, given_url, open_store
from wellkept.cli.options import VaultName
from wellkept.cli.output import counted, plain, show, table
from wellkept.errors import InvalidInput
from wellkept.records import JobReport, Run, Usage

app = typer.Typer(help="Have a language model look for facts, and see to its jobs and runs.")

Model = Annotated[
    str | None,
    Option(metavar="NAME", envvar="WELLKEPT_LLM_MODEL", help="PROVIDER:MODEL, or with --base-url the model's name."),
]
BaseUrl = Annotated[
    str | None, Option(metavar="URL", envvar="WELLKEPT_LLM_BASE_URL", help="An OpenAI-compatible endpoint.")
]
AnyVault = Annotated[str | None, Option("--vault", metavar="NAME", help="One vault. Default: all.")]
OneSession = Annotated[str | None, Option("--session", metavar="ID", help="One session. Default: the whole vault.")]
RunName = Annotated[str, Argument(metavar="RUN", help="The run's name.")]

_NUMBERS = (
    *("calls_per_day", "tokens_per_day", "total_calls", "total_tokens"),
    *("attempts", "backoff", "timeout", "batch_characters", "reply_tokens"),
)
"""The options of `LLMExtractor` that are read from WELLKEPT_LLM_ variables."""


def summary(
    ctx: typer.Context,
    session: Annotated[str, Argument(metavar="SESSION", help="The session's id.")],
    vault: VaultName,
    budget: Annotated[int, Option(metavar="TOKENS", help="The longest it may be.")] = 300,
    model: Model = None,
    base_url: BaseUrl = None,
) -> None:
    """Summarise a session: by a language model if one is named, else in its own sentences."""
    with _with_model(ctx, model, base_url, vault) if model else open_store(ctx) as store:
        opened = store.vault(find_vault(store, vault).name)
        if (found := opened.summary(session, budget=budget)).pending and model:
            store.run_jobs(vault=vault)
            found = opened.summary(session, budget=budget)
    author = "Written by a language model." if found.by_model else "The session's own sentences."
    remedy = " For why no model's summary is shown, run: wellkept llm status" if model and not found.by_model else ""
    show(ctx, found, found.text, "", plain(author + remedy, "dim"))


@app.command()
def status(ctx: typer.Context, vault: AnyVault = None) -> None:
    """Count the jobs, list their troubles, and show what has been spent."""
    with open_store(ctx) as store:
        report = store.jobs(vault=vault)
    show(ctx, report, *_report_view(report))


@app.command()
def work(ctx: typer.Context, vault: AnyVault = None, model: Model = None, base_url: BaseUrl = None) -> None:
    """Work the pending jobs, and stop when none is left."""
    with _with_model(ctx, model, base_url, vault) as store:
        report = store.run_jobs(vault=vault)
    show(ctx, report, *_report_view(report))
    raise typer.Exit(1 if report.pending or report.failed else 0)


@app.command()
def retry(ctx: typer.Context, vault: AnyVault = None) -> None:
    """Make the failed jobs pending again."""
    with open_store(ctx) as store:
        retried = store.retry_jobs(vault=vault)
    show(ctx, {"retried": retried}, f"{counted(retried, 'job')} pending again. To work them, run: wellkept llm work")


@app.command()
def preview(
    ctx: typer.Context, vault: VaultName, session: OneSession = None, model: Model = None, base_url: BaseUrl = None
) -> None:
    """Show what the model would claim, and store none of it. The calls count as spending."""
    with _with_model(ctx, model, base_url, vault) as store:
        found = store.vault(vault).preview_extraction(session=session)
    rows = [[it.outcome, it.text, it.quote] for it in found.nominations]
    listing = table(["Outcome", "Claim", "Quote"], rows) if rows else "The model claimed nothing."
    show(ctx, found, listing, *([] if found.complete else ["A reply was cut off, so this list is incomplete."]))


@app.command()
def reextract(
    ctx: typer.Context,
    name: RunName,
    vault: VaultName,
    session: OneSession = None,
    summaries: Annotated[bool, Option("--summaries", help="Summarise each session too.")] = False,
    model: Model = None,
    base_url: BaseUrl = None,
) -> None:
    """Have the model read a vault or a session, as a run that can be rolled back."""
    with _with_model(ctx, model, base_url, vault) as store:
        store.vault(vault).reextract(name, session=session, summaries=summaries)
        report = store.run_jobs(vault=vault)
        run = next(run for run in store.vault(vault).runs() if run.name == name)
    show(ctx, run, _run_table([run]), "", *_report_view(report))
    raise typer.Exit(1 if run.pending or run.failed else 0)


@app.command()
def runs(ctx: typer.Context, vault: VaultName) -> None:
    """List a vault's runs."""
    with existing_vault(ctx, vault) as opened:
        found = opened.runs()
    show(ctx, found, _run_table(found) if found else "No language model has worked on this vault.")


@app.command()
def rollback(
    ctx: typer.Context,
    name: RunName,
    vault: VaultName,
    yes: Annotated[bool, Option("--yes", "-y", help="Do not ask for confirmation.")] = False,
) -> None:
    """Remove a run's claims and summaries for good. The facts that it replaced stand again."""
    with existing_vault(ctx, vault) as opened:
        if not yes:
            typer.confirm(visible(f"Roll back the run {name!r} in the vault {vault!r}?"), abort=True, err=True)
        receipt = opened.rollback(name)
    lines = [
        f"Rolled back {name!r}. Claims removed: {receipt.counts['claims']}. Summaries: {receipt.counts['summaries']}."
    ]
    if not receipt.complete:
        lines.append("A reader keeps their text in SQLite's write-ahead log for now.")
    show(ctx, receipt, *lines)


def _with_model(ctx: typer.Context, model: str | None, base_url: str | None, vault: str | None) -> "wellkept.Store":
    """Open the store with no background thread, so that a command spends only on what it was asked to do."""
    model = required_model(model)
    with open_store(ctx) as store:  # a mistyped name gets the usual hints, before the slow import of the model's SDK
        if vault is not None:
            find_vault(store, vault)
    return wellkept.open(given_url(ctx), extractor=extractor_for(model, base_url, background=False), create=False)


def required_model(model: str | None) -> str:
    if not model:
        raise InvalidInput("No language model is named. Give --model, or set WELLKEPT_LLM_MODEL.")
    return model


def extractor_for(model: str, base_url: str | None, *, background: bool) -> "wellkept.LLMExtractor":
    key = os.environ.get("WELLKEPT_LLM_API_KEY") or None
    background = background and _background_allowed()
    return wellkept.LLMExtractor(model, base_url=base_url, api_key=key, background=background, **dict(_numbers()))


def _background_allowed() -> bool:
    """Without a background thread, a server only queues jobs, for `wellkept worker`."""
    text = (os.environ.get("WELLKEPT_LLM_BACKGROUND") or "true").lower()
    if text not in ("true", "1", "false", "0"):
        raise InvalidInput("WELLKEPT_LLM_BACKGROUND: It must be true or false.")
    return text in ("true", "1")


def _numbers() -> Iterator[tuple[str, Any]]:
    for name in _NUMBERS:
        if text := os.environ.get(variable := f"WELLKEPT_LLM_{name.upper()}"):
            try:
                yield name, int(text) if text.isdecimal() else float(text)
            except ValueError:
                raise InvalidInput(f"{variable}: It must be a number.") from None


def _report_view(report: JobReport) -> Iterator[RenderableType]:
    done = f"{report.done:,} done ({report.found_nothing:,} found nothing)"
    yield f"Jobs: {report.pending:,} pending, {report.failed:,} failed, {done}."
    yield f"Spent: {_spent(report.usage_today)} today; {_spent(report.usage)} in all."
    if report.troubles:
        rows = (
            [it.vault, it.task, it.state, str(it.attempts), it.problem or "", ", ".join(it.rejections)]
            for it in report.troubles
        )
        yield from ("", table(["Vault", "Task", "State", "Attempts", "Problem", "Rejections"], rows))


def _spent(usage: Usage) -> str:
    return f"{counted(usage.calls, 'call')} and {counted(usage.tokens, 'token')}"


def _run_table(found: list[Run]) -> RenderableType:
    rows = (
        [run.name, run.session or "", *map(str, (run.claims, run.summaries, run.pending, run.failed, run.done))]
        for run in found
    )
    return table(["Run", "Session", "Claims", "Summaries", "Pending", "Failed", "Done"], rows)
