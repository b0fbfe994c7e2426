"""The store's format, and the Alembic migrations that lead to it. A revision's id is its format number."""

import threading
from pathlib import Path

import sqlalchemy as sa

FORMAT = 1
FORMAT_TABLE = "wellkept_format"

_alembic_turn = threading.Lock()  # Alembic keeps the running migration in module globals


def format_of(connection: sa.Connection) -> int:
    """Return the format of the store in this database, or 0 if there is none."""
    if not sa.inspect(connection).has_table(FORMAT_TABLE):
        return 0
    return int(connection.scalar(sa.select(sa.column("version_num")).select_from(sa.table(FORMAT_TABLE))) or 0)


def upgrade(connection: sa.Connection) -> None:
    """Bring the store to the current format, inside the caller's transaction."""
    # Alembic is slow to import, and a store that is up to date does not need it.
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    with _alembic_turn:
        command.upgrade(config, "head")
