"""Creating tables in a migration. On PostgreSQL, each one that belongs to vaults gets forced row-level security."""

from typing import Any

import sqlalchemy as sa
from alembic import op

_THE_ENTERED_VAULT = "vault_id = nullif(current_setting('wellkept.vault', true), '')::bigint"


def create_table(
    table: str, *, key: dict[str, Any], required: dict[str, Any], optional: dict[str, Any] | None = None
) -> sa.Table:
    created = op.create_table(
        f"wellkept_{table}",
        *(sa.Column(name, sql_type, primary_key=True, autoincrement=False) for name, sql_type in key.items()),
        *(sa.Column(name, sql_type, nullable=False) for name, sql_type in required.items()),
        *(sa.Column(name, sql_type) for name, sql_type in (optional or {}).items()),
    )
    if "vault_id" in key:
        _on_postgresql(f"ALTER TABLE {created.name} ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY")
        _on_postgresql(f"CREATE POLICY one_vault ON {created.name} USING ({_THE_ENTERED_VAULT})")
    return created


def open_the_directory() -> None:
    """Let every vault's name and settings be read, since that is how a vault is found before it is entered."""
    _on_postgresql("CREATE POLICY directory ON wellkept_contents FOR SELECT USING (revision = 0)")


def _on_postgresql(statement: str) -> None:
    if op.get_bind().dialect.name == "postgresql":
        op.execute(statement)
