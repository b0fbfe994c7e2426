"""The stored index of a large vault, in segments that each cover one stretch of its revisions."""

from collections.abc import Iterable
from typing import NamedTuple

import sqlalchemy as sa
from sqlalchemy import Connection

from wellkept.storage.database import Database
from wellkept.storage.reader import with_words
from wellkept.storage.schema import segments
from wellkept.storage.vaults import StoredVault
from wellkept.storage.writer import write_to_existing

_AT_REVISION = with_words(segments).where(segments.c.revision == sa.bindparam("revision"))


class StoredSegment(NamedTuple):
    through: int
    words: bytes
    arrays: bytes


def stored_segments(database: Database, vault: StoredVault) -> dict[int, int]:
    """For each segment, the last revision that it covers, and the revision at which it is kept."""
    with database.reading(vault.id) as connection:
        return _stored(connection, vault.id)


def read_segment(database: Database, vault: StoredVault, revision: int) -> StoredSegment | None:
    with database.reading(vault.id) as connection:
        row = connection.execute(_AT_REVISION, {"vault_id": vault.id, "revision": revision}).first()
    return StoredSegment(row.through, row.body, row.vectors) if row else None


def save_segments(database: Database, vault: StoredVault, made: Iterable[StoredSegment]) -> None:
    """Keep those that no other process has kept, unless rows have been removed since they were made."""
    with write_to_existing(database, vault.id) as writer:
        stored = _stored(writer.connection, vault.id)
        for segment in made:
            if segment.through not in stored and writer.vault.epoch == vault.epoch:
                writer.add(segments, {"through": segment.through}, segment.words, segment.arrays)


def _stored(connection: Connection, vault_id: int) -> dict[int, int]:
    rows = connection.execute(sa.select(segments).where(segments.c.vault_id == vault_id))
    return {row.through: row.revision for row in rows}
