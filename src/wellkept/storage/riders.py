"""Rows that ride in the transaction of a write: its audit entries, and the record that its request has been run.

They are committed with the write or not at all, so a server that dies before it can reply has still recorded both.
Only the write that was asked for carries them: never one that keeps an index or follows a file on the way there.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, NamedTuple, TypeAlias

import sqlalchemy as sa
from sqlalchemy import Connection

from wellkept.errors import Conflict
from wellkept.storage.codec import Values, to_microseconds
from wellkept.storage.database import Database
from wellkept.storage.schema import claims, episodes
from wellkept.storage.schema.access import audit, requests

Trace: TypeAlias = dict[str, Any]
"""What a write did, in ids and numbers only."""


class Ticket(NamedTuple):
    token: bytes
    """A hash of the caller's name for the request."""
    fingerprint: bytes
    """A hash of that name with what was asked."""


@dataclass(slots=True)
class Rider:
    audit_rows: list[Values]
    vault: str | None = None
    """The vault whose write it waits for. An operation may first tidy up in another."""
    ticket: Ticket | None = None
    carried: bool = False


_waiting: ContextVar[Rider | None] = ContextVar("rider", default=None)


@contextmanager
def riding(rider: Rider) -> Iterator[None]:
    """Have the first write of this block carry `rider`."""
    before = _waiting.set(rider)
    try:
        yield
    finally:
        _waiting.reset(before)


def carry_rider(database: Database, connection: Connection, trace: Trace, vault: str | None = None) -> None:
    """The last step of a write's transaction. It raises `Conflict` if another run of the same request came first."""
    if (rider := _waiting.get()) is None or rider.carried or rider.vault != vault:
        return
    if rider.ticket:
        row = {**rider.ticket._asdict(), "trace": json.dumps(trace), "at": to_microseconds(datetime.now(UTC))}
        if connection.scalar(database.dialect.insert_if_absent(requests).returning(requests.c.at), row) is None:
            raise Conflict("This request has been run already.")
    connection.execute(audit.insert(), [row | {"target": trace.get("key")} for row in rider.audit_rows])
    rider.carried = True


def trace_of(database: Database, ticket: Ticket) -> Trace | None:
    """What this request did when it was run, if it has been."""
    with database.reading() as connection:
        row = connection.execute(sa.select(requests).where(requests.c.token == ticket.token)).first()
    if row and row.fingerprint != ticket.fingerprint:
        raise Conflict("This Idempotency-Key was used for another request. Give each request one of its own.")
    return json.loads(row.trace) if row else None


def rows_remain(database: Database, trace: Trace) -> bool:
    """Whether a vault still holds all the episodes and claims that a write added to it."""
    with database.reading(trace["vault"]) as connection:
        for name, table in {"episodes": episodes, "claims": claims}.items():
            added = table.c.vault_id == trace["vault"], table.c.revision.between(trace["after"] + 1, trace["through"])
            if connection.scalar(sa.select(sa.func.count()).where(*added)) != trace[name]:
                return False
    return True


def drop_requests_before(database: Database, moment: datetime) -> None:
    with database.writing() as connection:
        connection.execute(requests.delete().where(requests.c.at < to_microseconds(moment)))
