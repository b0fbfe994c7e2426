"""The versions of a vault's pages. They are only ever added."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

import sqlalchemy as sa
from pydantic_core import from_json, to_json
from sqlalchemy import Connection, Row

from wellkept.language.sentences import Span
from wellkept.storage.codec import from_microseconds, keyed_hash, to_microseconds
from wellkept.storage.database import Database
from wellkept.storage.reader import with_words
from wellkept.storage.schema.wiki import pages
from wellkept.storage.vaults import StoredVault
from wellkept.storage.writer import Writer

_AT_A_TIME = 1_000
_WORDS = ("key", "path", "content", "author", "note", "renamed_from", "passages")

_later = pages.alias("later")
_IS_LATEST = ~sa.exists().where(
    _later.c.vault_id == pages.c.vault_id, _later.c.path_hash == pages.c.path_hash, _later.c.version > pages.c.version
)
_LATEST = with_words(pages).where(pages.c.path_hash.in_(sa.bindparam("hashes", expanding=True)), _IS_LATEST)
_DELETIONS = with_words(pages).where(pages.c.deleted, _IS_LATEST)
_OF_ONE_PATH = with_words(pages).where(pages.c.path_hash == sa.bindparam("path_hash")).order_by(pages.c.version)
_ONE_VERSION = _OF_ONE_PATH.where(pages.c.version == sa.bindparam("version"))
_NEWER = with_words(pages).where(pages.c.revision > sa.bindparam("after")).order_by(pages.c.revision).limit(_AT_A_TIME)
_NEWER_LATEST = _NEWER.where(_IS_LATEST)


class Passage(NamedTuple):
    """A searchable stretch of a page: a section, or a piece of a long one."""

    heading: str
    start: int
    end: int
    parts: list[Span]


@dataclass(frozen=True, slots=True)
class Version:
    """One version of a page, with a vector of signed bytes for each part of each passage."""

    key: str
    """What every spelling of its path has in common."""
    path: str
    content: str
    number: int
    author: str
    at: datetime
    note: str | None = None
    deleted: bool = False
    renamed_from: str | None = None
    passages: tuple[Passage, ...] = ()
    vectors: bytes = b""


def path_hash(vault: StoredVault, key: str) -> bytes:
    return keyed_hash(vault.hash_key, "page", key)


def add_version(writer: Writer, version: Version) -> None:
    row = {
        "path_hash": path_hash(writer.vault, version.key),
        "version": version.number,
        "deleted": version.deleted,
        "written_at": to_microseconds(version.at),
    }
    writer.add(pages, row, to_json({name: getattr(version, name) for name in _WORDS}), version.vectors)


def latest_versions(connection: Connection, vault: StoredVault, keys: Iterable[str]) -> dict[str, Version]:
    """The latest version at each of these keys that has any, even if it is a deletion."""
    hashes, found = [path_hash(vault, key) for key in keys], {}
    for start in range(0, len(hashes), _AT_A_TIME):
        rows = connection.execute(_LATEST, {"vault_id": vault.id, "hashes": hashes[start : start + _AT_A_TIME]}).all()
        found.update({version.key: version for version in map(_decode, rows)})
    return found


def deletions(connection: Connection, vault: StoredVault) -> list[Version]:
    """The last version of each page that is gone."""
    return [_decode(row) for row in connection.execute(_DELETIONS, {"vault_id": vault.id}).all()]


def versions_at(connection: Connection, vault: StoredVault, key: str, number: int | None = None) -> list[Version]:
    """The versions at one key, oldest first, or only the one of this number."""
    wanted = {"vault_id": vault.id, "path_hash": path_hash(vault, key), "version": number}
    return [_decode(row) for row in connection.execute(_OF_ONE_PATH if number is None else _ONE_VERSION, wanted).all()]


def versions_after(database: Database, vault: StoredVault, after: int, *, only_latest: bool) -> Iterator[Version]:
    """Yield the versions after a revision, in the order of writing. Some may be newer than `vault` is."""
    query = _NEWER_LATEST if only_latest else _NEWER
    while True:
        with database.reading(vault.id) as connection:
            rows = connection.execute(query, {"vault_id": vault.id, "after": after}).all()
        yield from map(_decode, rows)
        if len(rows) < _AT_A_TIME:
            return
        after = rows[-1].revision


def _decode(row: Row[Any]) -> Version:
    words = from_json(row.body, cache_strings="keys")
    words["passages"] = tuple(
        Passage(heading, start, end, list(map(tuple, parts))) for heading, start, end, parts in words["passages"]
    )
    at = from_microseconds(row.written_at)
    return Version(number=row.version, deleted=row.deleted, at=at, vectors=row.vectors, **words)
