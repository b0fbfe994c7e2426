"""Reading the audit log."""

from typing import Annotated

import typer
from typer import Option

from wellkept.cli.extraction import AnyVault
from wellkept.cli.opening import open_store
from wellkept.cli.output import show, table


def audit(
    ctx: typer.Context,
    vault: AnyVault = None,
    key: Annotated[str | None, Option(metavar="ID", help="One key. Default: all.")] = None,
    since: Annotated[str | None, Option(metavar="TIME", help="The earliest entry.")] = None,
    until: Annotated[str | None, Option(metavar="TIME", help="The latest entry.")] = None,
    limit: Annotated[int, Option(metavar="N", help="The most entries to show.")] = 100,
) -> None:
    """Show what was done with which key, newest first."""
    with open_store(ctx) as store:
        entries = store.audit(vault=vault, key=key, since=since, until=until, limit=limit)
    rows = [
        [
            f"{it.at:%Y-%m-%d %H:%M:%S}",
            it.key or "",
            it.key_name or "",
            it.action,
            it.vault or it.target or "",
            it.outcome,
        ]
        for it in entries
    ]
    headings = ["Time (UTC)", "Key", "Name", "Action", "On", "Outcome"]
    show(ctx, entries, table(headings, rows) if rows else "The audit log has no such entry.")
