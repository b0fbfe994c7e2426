"""What has been spent on language models, day by day, by every process that shares the store."""

from datetime import date

import sqlalchemy as sa
from sqlalchemy import Connection

from wellkept.records import Usage
from wellkept.storage.database import Database
from wellkept.storage.schema import spending, store

_COUNTS = ("calls", "input_tokens", "output_tokens")


def lock_spending(connection: Connection) -> None:
    """Keep other processes from checking the cap until this transaction ends."""
    connection.execute(sa.select(store.c.id).with_for_update())


def spent(connection: Connection, day: date | None = None) -> Usage:
    """What was spent on one day, or ever."""
    sums = sa.select(*(sa.func.coalesce(sa.func.sum(spending.c[name]), 0) for name in _COUNTS))
    row = connection.execute(sums.where(spending.c.day == day.toordinal()) if day else sums).one()
    return Usage(*map(int, row))


def add_spending(database: Database, connection: Connection, day: date, change: Usage) -> None:
    row = {"day": day.toordinal(), **dict.fromkeys(_COUNTS, 0)}
    connection.execute(database.dialect.insert_if_absent(spending), row)
    raised = {name: spending.c[name] + getattr(change, name) for name in _COUNTS}
    connection.execute(spending.update().where(spending.c.day == row["day"]).values(raised))
