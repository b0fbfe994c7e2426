"""What passes between vaults: proposals, shared copies and merges."""

from collections.abc import Iterable
from typing import Annotated

import typer
from rich.table import Table
from typer import Argument, Option

from wellkept.cli.escapes import visible
from wellkept.cli.opening import existing_vault
from wellkept.cli.options import FactId, VaultName
from wellkept.cli.output import counted, show, table
from wellkept.cli.views import fact_table, short
from wellkept.records import Receipt
from wellkept.records.sharing import Proposal

app = typer.Typer(help="Share facts with a team's vault, and merge a visitor's vault into an account.")

Target = Annotated[str, Option("--to", metavar="NAME", help="The shared vault.")]


@app.command()
def proposals(
    ctx: typer.Context,
    vault: VaultName,
    include_past: Annotated[bool, Option("--include-past", help="Also those that are decided or outdated.")] = False,
) -> None:
    """List the facts that are proposed for a shared vault."""
    with existing_vault(ctx, vault) as opened:
        found = opened.proposals(include_past=include_past)
    show(ctx, found, _proposal_table(found) if found else "There are no proposals.")


@app.command()
def accept(ctx: typer.Context, id: FactId, vault: VaultName, to: Target) -> None:
    """Share a proposed fact."""
    with existing_vault(ctx, vault) as opened:
        copy = opened.accept(id, to=to)
    show(ctx, copy, fact_table([copy]))


@app.command()
def decline(ctx: typer.Context, id: FactId, vault: VaultName, to: Target) -> None:
    """Keep a proposed fact private."""
    with existing_vault(ctx, vault) as opened:
        declined = opened.decline(id, to=to)
    show(ctx, declined, _proposal_table([declined]))


@app.command()
def add(ctx: typer.Context, id: FactId, vault: VaultName, to: Target) -> None:
    """Copy any fact that stands, and its quote, to a shared vault."""
    with existing_vault(ctx, vault) as opened:
        copy = opened.share(id, to=to)
    show(ctx, copy, fact_table([copy]))


@app.command()
def remove(ctx: typer.Context, id: FactId, vault: VaultName, to: Target) -> None:
    """Unshare a fact. What its copy replaced stands again."""
    with existing_vault(ctx, vault) as opened:
        receipt = opened.unshare(id, to=to)
    _show_removal(ctx, receipt, to)


@app.command()
def settings(
    ctx: typer.Context,
    vault: VaultName,
    automatic: Annotated[
        bool | None, Option("--automatic/--manual", help="Whether proposals arrive without being accepted.")
    ] = None,
) -> None:
    """Show or change how a shared vault takes proposals."""
    with existing_vault(ctx, vault) as opened:
        sharing = opened.sharing() if automatic is None else opened.set_sharing(automatic=automatic)
    how = "automatically" if sharing.automatic else "once their owners accept them"
    show(ctx, sharing, f"Proposals reach {vault!r} {how}.")


@app.command()
def merge(
    ctx: typer.Context,
    visitor: Annotated[str, Argument(metavar="VISITOR", help="The visitor's vault.")],
    vault: VaultName,
) -> None:
    """Add all that a visitor's vault holds to an account's vault."""
    with existing_vault(ctx, vault) as opened:
        merged = opened.merge_vault(visitor)
    added = f"{counted(merged.episodes, 'episode')} and {counted(merged.claims, 'claim')}"
    show(ctx, merged, f"Added {added} with the origin {merged.origin!r}. Already held: {merged.repeated:,}.")


@app.command()
def rollback(
    ctx: typer.Context,
    origin: Annotated[str, Argument(metavar="ORIGIN", help="Such as merge:VISITOR or share:VAULT.")],
    vault: VaultName,
    yes: Annotated[bool, Option("--yes", "-y", help="Do not ask for confirmation.")] = False,
) -> None:
    """Remove all that came through one origin, for good. What it replaced stands again."""
    with existing_vault(ctx, vault) as opened:
        if not yes:
            typer.confirm(visible(f"Remove all of the origin {origin!r} from {vault!r}?"), abort=True, err=True)
        receipt = opened.rollback_origin(origin)
    _show_removal(ctx, receipt, vault)


def _proposal_table(found: Iterable[Proposal]) -> Table:
    rows = ((short(it.id), it.to, it.state, it.author, it.text) for it in found)
    return table(["Id", "To", "State", "By", "Fact"], rows)


def _show_removal(ctx: typer.Context, receipt: Receipt, vault: str) -> None:
    episodes, claims = (counted(receipt.counts.get(f"{noun}s", 0), noun) for noun in ("episode", "claim"))
    lines = [f"Removed {episodes} and {claims} from {vault!r}."]
    if not receipt.complete:
        lines.append("A reader keeps their text in SQLite's write-ahead log. When that has ended, repeat this.")
    show(ctx, receipt, *lines)
    if not receipt.complete:
        raise typer.Exit(1)
