"""Reaching the store and the vault that a command names, so that a wrong name never looks like an empty memory."""

import difflib
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import typer

import wellkept
from wellkept.errors import NotFound

_NEAR_NAMES = 5
_COMPARED_CHARACTERS = 200  # comparing two names takes quadratic time


def given_url(ctx: typer.Context) -> str | None:
    url: str | None = ctx.meta.get("url")
    return url


def open_store(ctx: typer.Context, *, create: bool = False) -> "wellkept.Store":
    try:
        return wellkept.open(given_url(ctx), create=create)
    except NotFound as error:
        raise NotFound(
            f"{error} Nothing was created. To see why it was looked for there, run: wellkept doctor"
        ) from None


@contextmanager
def existing_vault(ctx: typer.Context, name: str, also: Iterable[str] | None = None) -> Iterator["wellkept.Vault"]:
    with open_store(ctx) as store:
        find_vault(store, name)
        yield store.vault(name, also=also or ())


def find_vault(store: "wellkept.Store", name: str) -> wellkept.VaultInfo:
    try:
        return store.vault(name).info()
    except NotFound:
        near = near_names(name, (vault.name for vault in store.vaults()))
        hint = f"Near names: {', '.join(map(repr, near))}." if near else "To list them, run: wellkept vaults"
        raise NotFound(f"There is no vault {name!r} in {store.info().location}. {hint}") from None


def near_names(name: str, names: Iterable[str]) -> list[str]:
    """Return the other names that `name` may have been meant as, likeliest first."""
    wanted, spellings = loosely(name), dict[str, list[str]]()
    for other in names:
        if other != name:
            spellings.setdefault(loosely(other), []).append(other)
    typos = difflib.get_close_matches(wanted, spellings, _NEAR_NAMES, cutoff=0.66)
    prefixed = [key for key in spellings if key.rpartition("/")[2] == wanted.rpartition("/")[2]]
    keys = dict.fromkeys(sorted([*prefixed, *typos], key=lambda key: key != wanted))
    return [other for key in keys for other in spellings[key]][:_NEAR_NAMES]


def loosely(name: str) -> str:
    """Return a name without its case, accents, spaces or punctuation, other than the slash of a prefix."""
    letters = unicodedata.normalize("NFKD", name[:_COMPARED_CHARACTERS]).casefold()
    return "".join(letter for letter in letters if letter.isalnum() or letter == "/") or name
