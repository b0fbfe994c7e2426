"""The tables, and the inventory of what each column may hold.

Only `contents` holds anything that a user wrote. Every other table holds ids, offsets, numbers and keyed hashes,
so that erasure has one place to overwrite.
"""

from enum import Enum
from typing import Any

from sqlalchemy import BigInteger, Boolean, Column, Index, Integer, LargeBinary, MetaData, SmallInteger, String, Table


class Holds(Enum):
    """The inventory's classes. A test fails on a column that has none."""

    CONTENT = "what a user wrote, or something from which it could be read"
    HASH = "a keyed hash of content"
    ID = "a random or counted identifier"
    NUMBER = "a time, offset, count or flag"
    LABEL = "one of the product's own words, or the name of a model"
    KEY = "a key for hashes"


def _column(name: str, sql_type: Any, holds: Holds, *, nullable: bool = False, key: bool = False) -> Column[Any]:
    return Column(name, sql_type, nullable=nullable, primary_key=key, autoincrement=False, info={"holds": holds})


def _vault_table(name: str, *columns: Column[Any] | Index) -> Table:
    """A table whose rows belong to one vault. Each row carries the vault's revision at which it was added."""
    vault_id, revision = (_column(part, BigInteger, Holds.ID, key=True) for part in ("vault_id", "revision"))
    return Table(name, metadata, vault_id, revision, *columns)


def _time(name: str, *, nullable: bool = False) -> Column[Any]:
    """Microseconds since 1970 in UTC, which both databases order alike."""
    return _column(name, BigInteger, Holds.NUMBER, nullable=nullable)


metadata = MetaData()

store = Table(
    "wellkept_store",
    metadata,
    _column("id", String, Holds.ID, key=True),
    _column("name_key", LargeBinary, Holds.KEY),
    _column("embedder", String, Holds.LABEL, nullable=True),
)

vaults = Table(
    "wellkept_vaults",
    metadata,
    _column("id", BigInteger, Holds.ID, key=True),
    _column("name_hash", LargeBinary, Holds.HASH),
    _column("revision", BigInteger, Holds.NUMBER),
    _column("epoch", Integer, Holds.NUMBER),
    _time("created_at"),
    _time("written_at"),
    Index("wellkept_vaults_by_name", "name_hash", unique=True),
)

# The words of the row that has the same vault and revision. Revision 0 is the vault's own name and settings.
contents = _vault_table(
    "wellkept_contents",
    _column("body", LargeBinary, Holds.CONTENT),
    _column("vectors", LargeBinary, Holds.CONTENT),
)

episodes = _vault_table(
    "wellkept_episodes",
    _column("id", String, Holds.ID),
    _column("message_hash", LargeBinary, Holds.HASH, nullable=True),
    _column("role", String, Holds.LABEL),
    _time("said_at"),
    _column("utc_offset", Integer, Holds.NUMBER),
    _time("recorded_at"),
    Index("wellkept_episodes_by_message", "vault_id", "message_hash", unique=True),
)

claims = _vault_table(
    "wellkept_claims",
    _column("id", String, Holds.ID),
    _column("action", String, Holds.LABEL),
    _column("kind", String, Holds.LABEL),
    _column("authority", SmallInteger, Holds.NUMBER),
    _column("episode", String, Holds.ID, nullable=True),
    _column("quote_start", Integer, Holds.NUMBER),
    _column("quote_end", Integer, Holds.NUMBER),
    _column("target", String, Holds.ID, nullable=True),
    _column("pinned", Boolean, Holds.NUMBER),
    _time("said_at"),
    _column("utc_offset", Integer, Holds.NUMBER),
    _time("valid_from", nullable=True),
    _time("valid_to", nullable=True),
    _time("recorded_at"),
)

runs = _vault_table("wellkept_runs", _time("recorded_at"))

# `through` is the revision of the session's last episode, so a session that has grown has no summary.
summaries = _vault_table("wellkept_summaries", _column("through", BigInteger, Holds.ID))

jobs = Table(
    "wellkept_jobs",
    metadata,
    _column("id", String, Holds.ID, key=True),
    _column("vault", BigInteger, Holds.ID),
    _column("task", String, Holds.LABEL),
    _column("places", String, Holds.ID),
    _column("run", BigInteger, Holds.ID, nullable=True),
    _column("through", BigInteger, Holds.ID, nullable=True),
    _column("state", String, Holds.LABEL),
    _column("attempts", Integer, Holds.NUMBER),
    _time("due_at"),
    _column("lease", String, Holds.ID, nullable=True),
    _column("problem", String, Holds.LABEL, nullable=True),
    _column("found", Integer, Holds.NUMBER, nullable=True),
    _column("rejections", String, Holds.LABEL, nullable=True),
    Index("wellkept_jobs_by_due", "state", "due_at"),
    Index("wellkept_jobs_by_vault", "vault", "through"),
)

spending = Table(
    "wellkept_spending",
    metadata,
    _column("day", Integer, Holds.NUMBER, key=True),
    *(_column(name, BigInteger, Holds.NUMBER) for name in ("calls", "input_tokens", "output_tokens")),
)

VAULT_TABLES = [table for table in metadata.sorted_tables if "vault_id" in table.columns]
