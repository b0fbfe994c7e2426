"""An open database: its connections, its transactions and its identity."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import sqlalchemy as sa
from sqlalchemy import Connection as Connection  # other layers pass one on, and run nothing on it

from wellkept.errors import IncompatibleStore, NotFound, Unavailable
from wellkept.storage import migrations
from wellkept.storage.dialects import dialect_for
from wellkept.storage.schema import store


class Database:
    """Safe to share between threads. Every failure of the database leaves it as `Unavailable`."""

    def __init__(self, url: str, lock_timeout: float, *, create: bool = True) -> None:
        self.dialect = dialect_for(url, lock_timeout, create=create)
        self._process = os.getpid()
        self._closed = False
        try:
            self._migrate(create)
            with self.reading() as connection:
                identity = connection.execute(sa.select(store)).one()
        except BaseException:
            self.close()
            raise
        self.id: str = identity.id
        self.name_key: bytes = identity.name_key
        self._embedder: str | None = identity.embedder

    @contextmanager
    def reading(self, vault_id: int | None = None) -> Iterator[Connection]:
        """A connection on which each statement sees the latest commit and waits for no writer.

        On PostgreSQL, it can reach the rows of no vault but the one given.
        """
        if self._closed:
            raise Unavailable(f"The store {self.dialect.location} is closed. Open it again.")
        if self._process != os.getpid():  # a forked child must leave its parent's connections alone
            self.dialect.engine.dispose(close=False)
            self._process = os.getpid()
        try:
            with self.dialect.connect(vault_id) as connection:
                yield connection
        except sa.exc.SQLAlchemyError as error:
            cause = getattr(error, "orig", error)
            raise Unavailable(f"The store {self.dialect.location} failed: {cause}") from error

    @contextmanager
    def writing(self, vault_id: int | None = None) -> Iterator[Connection]:
        """A transaction that is on disk when the block ends, and leaves nothing if the block raises."""
        with self.dialect.write_turn(), self.reading(vault_id) as connection:
            connection.exec_driver_sql(self.dialect.begin)
            yield connection  # after an error, giving the connection back rolls it back
            connection.exec_driver_sql("COMMIT")

    def embedder(self) -> str | None:
        """Return the embedder that made the store's vectors, if it has any. Once set, that never changes."""
        if self._embedder is None:
            with self.reading() as connection:
                self._embedder = connection.scalar(sa.select(store.c.embedder))
        return self._embedder

    def adopt_embedder(self, name: str) -> None:
        """Make `name` the store's embedder, unless it has one."""
        if self.embedder() is None:
            with self.writing() as connection:
                connection.execute(store.update().where(store.c.embedder.is_(None)).values(embedder=name))

    def describe(self) -> tuple[str, bool]:
        with self.reading() as connection:
            return self.dialect.describe(connection)

    def bypasses_row_security(self) -> bool:
        with self.reading() as connection:
            return self.dialect.is_exempt(connection)

    def ping(self) -> None:
        """Raise `Unavailable` unless the store can be read."""
        with self.reading() as connection:
            connection.scalar(sa.select(store.c.id))

    def close(self) -> None:
        self._closed = True
        self.dialect.engine.dispose()

    def _migrate(self, create: bool) -> None:
        with self.reading() as connection:
            found = migrations.format_of(connection)
            if found > migrations.FORMAT:
                raise IncompatibleStore(
                    f"{self.dialect.location} has format {found}, and this release of wellkept reads up to format "
                    f"{migrations.FORMAT}. Upgrade wellkept."
                )
            if found == 0 and not create:
                raise NotFound(f"The database {self.dialect.location} holds no wellkept store.")
            self.dialect.prepare(connection, new=found == 0)
        if found < migrations.FORMAT:
            with self.writing() as connection:
                self.dialect.lock_schema(connection)
                migrations.upgrade(connection)
