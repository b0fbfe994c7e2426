"""Listing, creating and erasing vaults."""

from collections.abc import Iterator
from typing import Annotated

import typer
from typer import Argument, Option

from wellkept.cli.escapes import visible, without_passwords
from wellkept.cli.opening import find_vault, open_store
from wellkept.cli.options import VaultName
from wellkept.cli.output import counted, show
from wellkept.cli.views import vault_table
from wellkept.errors import NotFound
from wellkept.records import Receipt, VaultInfo

app = typer.Typer()


@app.callback(invoke_without_command=True)
def vaults(ctx: typer.Context) -> None:
    """List the vaults, or create one."""
    if ctx.invoked_subcommand is None:
        with open_store(ctx) as store:
            found = store.vaults()
        show(ctx, found, vault_table(found) if found else "The store has no vaults.")


@app.command()
def create(
    ctx: typer.Context,
    name: Annotated[str, Argument(metavar="NAME", help="The new vault's name.")],
    owner: Annotated[str | None, Option(metavar="WHO", help="Whose memory it is. Default: the vault's name.")] = None,
    alias: Annotated[list[str] | None, Option(metavar="NAME", help="Another name of the owner. Repeatable.")] = None,
    timezone: Annotated[str, Option(metavar="ZONE", help="For times without a zone, such as Europe/Lisbon.")] = "UTC",
    shared: Annotated[bool, Option("--shared", help="It belongs to a team, not to one person.")] = False,
) -> None:
    """Create a vault with an owner, aliases or a time zone."""
    with open_store(ctx, create=True) as store:
        store.create_vault(name, shared=shared, owner=owner, aliases=alias or (), timezone=timezone)
        created = find_vault(store, name)
    show(ctx, created, vault_table([created]))


def erase(
    ctx: typer.Context,
    vault: VaultName,
    yes: Annotated[bool, Option("--yes", "-y", help="Do not ask for confirmation.")] = False,
) -> None:
    """Erase a vault with all its history, for good."""
    with open_store(ctx) as store:
        try:
            found = find_vault(store, vault)
        except NotFound as error:
            # An incomplete erasure is finished by repeating it, when its vault is already gone.
            if yes and store.erase(vault=vault).complete:
                raise NotFound(f"Nothing of that name is left to erase. {error}") from None
            raise
        if not yes:
            _confirm(found, store.info().location)
        receipt = store.erase(vault=vault)
    show(ctx, receipt, *_receipt_lines(found, receipt))
    if not receipt.complete:
        raise typer.Exit(1)


def _confirm(vault: VaultInfo, location: str) -> None:
    question = f"Erase the vault {vault.name!r} ({_size(vault)}) from {without_passwords(location)} for good?"
    typer.confirm(visible(question), abort=True, err=True)


def _receipt_lines(vault: VaultInfo, receipt: Receipt) -> Iterator[str]:
    if receipt.complete:
        yield f"Erased the vault {vault.name!r} ({_size(vault)}). Receipt {receipt.id}."
    else:
        yield f"The vault {vault.name!r} is gone, but the erasure is NOT complete. Receipt {receipt.id}."
        yield "A reader keeps its text in SQLite's write-ahead log. When that has ended, repeat this with --yes."
    yield "Out of its reach:"
    yield from (f"  - {place}" for place in receipt.out_of_reach)


def _size(vault: VaultInfo) -> str:
    return f"{counted(vault.episodes, 'episode')}, {counted(vault.claims, 'claim')}"
