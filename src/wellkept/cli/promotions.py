"""Making facts part of the wiki."""

from typing import Annotated

import typer
from typer import Argument, Option

from wellkept.cli.opening import existing_vault
from wellkept.cli.options import Author, FactId, PagePath, VaultName
from wellkept.cli.output import show, table
from wellkept.cli.views import short

PromotionId = Annotated[str, Argument(metavar="ID", help="The promotion's id, or its first six letters.")]


def promote(
    ctx: typer.Context,
    fact_id: FactId,
    path: PagePath,
    vault: VaultName,
    heading: Annotated[str | None, Option(metavar="TEXT", help="Under which heading. Default: at the end.")] = None,
    directly: Annotated[bool, Option("--directly", help="Add it now, without approval.")] = False,
    by: Author = None,
) -> None:
    """Propose a fact, with its sources, as an entry of a page."""
    with existing_vault(ctx, vault) as opened:
        made = opened.wiki.promote(fact_id, path, heading=heading, directly=directly, by=by)
    waiting = f"Proposed for {made.path}. To add it, run: wellkept wiki approve {short(made.id)}"
    show(ctx, made, made.entry, "", f"Added to {made.path}." if directly else waiting)


def promotions(ctx: typer.Context, vault: VaultName) -> None:
    """List the proposals that wait for a person."""
    with existing_vault(ctx, vault) as opened:
        waiting = opened.wiki.promotions()
    rows = ((short(it.id), it.path, it.author, it.entry) for it in waiting)
    show(ctx, waiting, table(["Id", "Page", "By", "Entry"], rows) if waiting else "No proposal waits.")


def approve(ctx: typer.Context, id: PromotionId, vault: VaultName, by: Author = None) -> None:
    """Add a proposed entry to its page."""
    with existing_vault(ctx, vault) as opened:
        decided = opened.wiki.approve(id, by=by)
    show(ctx, decided, f"Added to {decided.path}.")


def reject(ctx: typer.Context, id: PromotionId, vault: VaultName, by: Author = None) -> None:
    """Turn a proposal down."""
    with existing_vault(ctx, vault) as opened:
        decided = opened.wiki.reject(id, by=by)
    show(ctx, decided, f"Rejected. {decided.path} is unchanged.")
