"""Making, listing, rotating and revoking keys."""

import sys
from contextlib import suppress
from datetime import UTC, datetime
from typing import Annotated

import typer
from rich.console import RenderableType
from typer import Argument, Option

import wellkept
from wellkept.cli.escapes import json_text
from wellkept.cli.opening import open_store
from wellkept.cli.output import show, table, wants_json
from wellkept.errors import Conflict, NotFound
from wellkept.records import VaultInfo
from wellkept.records.access import Key, NewKey, Role

app = typer.Typer()

KeyId = Annotated[str, Argument(metavar="ID", help="The key's id, as `wellkept keys` lists it.")]


@app.callback(invoke_without_command=True)
def keys(ctx: typer.Context) -> None:
    """List the keys for a server, or create, rotate or revoke one."""
    if ctx.invoked_subcommand is None:
        list_keys(ctx)


@app.command("list")
def list_keys(ctx: typer.Context) -> None:
    """List the keys, without their secrets."""
    with open_store(ctx) as store:
        found = store.keys.list()
    show(ctx, found, _key_table(found) if found else "The store has no keys.")


@app.command()
def create(
    ctx: typer.Context,
    role: Annotated[Role, Option("--role", metavar="ROLE", help="read, write or admin.")],
    vault: Annotated[list[str] | None, Option(metavar="NAME", help="A vault, created if need be. Repeatable.")] = None,
    prefix: Annotated[str | None, Option(metavar="TEXT/", help="Every vault whose name begins so.")] = None,
    whole_store: Annotated[bool, Option("--whole-store", help="Every vault, and the store itself.")] = False,
    also: Annotated[list[str] | None, Option(metavar="NAME", help="A vault that it may only read. Repeatable.")] = None,
    name: Annotated[
        str | None, Option(metavar="WHO", help="The author of what it writes. Default: the first vault's owner.")
    ] = None,
    shared: Annotated[bool, Option("--shared", help="The vaults belong to a team, not to one person.")] = False,
    expires: Annotated[str | None, Option(metavar="TIME", help="When it stops working. Default: never.")] = None,
) -> None:
    """Create a key, and print nothing but its secret. That is not shown again."""
    if not (vault or prefix or whole_store):
        raise typer.BadParameter("Give --vault, --prefix or --whole-store.")
    grants: dict[str, Role] = {**dict.fromkeys(also or (), "read"), **dict.fromkeys(vault or (), role)}
    with open_store(ctx, create=True) as store:
        existing = {it: _existing(store, it, shared) for it in vault or ()}
        owners = [info.owner if info else it for it, info in existing.items()]
        name = name if name is not None else next(iter(owners), prefix or role)
        # The key first, so that a mistake in its options creates no vault.
        key = store.keys.create(
            vaults=grants, prefix=prefix, whole_store=whole_store, role=role, name=name, expires=expires
        )
        for missing in (it for it, info in existing.items() if info is None):
            store.create_vault(missing, shared=shared)
        for absent in (it for it in grants if it not in existing and _existing(store, it, shared=False) is None):
            print(f"Warning: there is no vault {absent!r} yet. Check the name given to --also.", file=sys.stderr)
    _print_secret(ctx, key)


@app.command()
def rotate(ctx: typer.Context, id: KeyId) -> None:
    """Give a key a new secret, and print it. The old one stops working at once."""
    with open_store(ctx) as store:
        _print_secret(ctx, store.keys.rotate(id))


@app.command()
def revoke(ctx: typer.Context, id: KeyId) -> None:
    """End a key for good, at once on every server."""
    with open_store(ctx) as store:
        key = store.keys.revoke(id)
    show(ctx, key, _key_table([key]))


def _existing(store: "wellkept.Store", name: str, shared: bool) -> VaultInfo | None:
    with suppress(NotFound):
        info = store.vault(name).info()
        if shared and not info.shared:
            raise Conflict(f"The vault {name!r} already exists, and is personal. Leave out --shared, or name another.")
        return info
    return None


def _print_secret(ctx: typer.Context, key: NewKey) -> None:
    print(json_text(key, indent=2) if wants_json(ctx) else key.secret, flush=True)


def _key_table(found: list[Key]) -> RenderableType:
    return table(["Id", "Name", "Grants", "State"], ([key.id, key.name, _grants(key), _state(key)] for key in found))


def _grants(key: Key) -> str:
    wide = ["the whole store"] if key.whole_store else [f"{key.prefix}…"] if key.prefix else []
    named = (f"{role} on {vault!r}" for vault, role in key.vaults.items())
    return ", ".join([*(f"{key.role} on {it}" for it in wide), *named])


def _state(key: Key) -> str:
    if key.revoked_at:
        return f"revoked {key.revoked_at:%Y-%m-%d}"
    if key.expires:
        return f"{'expired' if key.expires <= datetime.now(UTC) else 'expires'} {key.expires:%Y-%m-%d}"
    return "active"
