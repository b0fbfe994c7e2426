"""PostgreSQL's own wall between vaults, as the role that owns the tables and is not a superuser."""

from contextlib import closing

import pytest
import sqlalchemy as sa

import wellkept
from tests.postgres import in_a_new_schema
from wellkept.storage import schema
from wellkept.storage.database import Database
from wellkept.storage.vaults import find_vault

ANA, BO, NOBODY = 1, 2, 3
SAMPLES = {int: 1, str: "x", bytes: b"x", bool: True, float: 1.0}


@pytest.fixture
def database_url(postgres_server):
    return in_a_new_schema(postgres_server)


@pytest.fixture
def database(database_url):
    with closing(Database(database_url, 10)) as database:
        for vault in (ANA, BO):
            with database.writing(vault) as connection:
                for table in schema.VAULT_TABLES:
                    connection.execute(table.insert(), row_of(table, vault))
        yield database


def row_of(table, vault):
    return {column.name: SAMPLES[column.type.python_type] for column in table.columns} | {"vault_id": vault}


def vaults_seen(database, entered):
    """By a query with no filter, in each table."""
    with database.reading(entered) as connection:
        return {table.name: connection.scalars(sa.select(table.c.vault_id)).all() for table in schema.VAULT_TABLES}


def in_every_table(*vaults):
    return {table.name: list(vaults) for table in schema.VAULT_TABLES}


def test_every_table_with_a_vault_id_has_forced_row_level_security(database):
    forced = """SELECT relname, relrowsecurity AND relforcerowsecurity
        FROM pg_class JOIN pg_attribute ON attrelid = pg_class.oid
        WHERE relnamespace = current_schema()::regnamespace AND relkind = 'r' AND attname = 'vault_id'"""
    with database.reading() as connection:
        assert dict(connection.exec_driver_sql(forced).all()) == {table.name: True for table in schema.VAULT_TABLES}
        assert not database.dialect.is_exempt(connection)


def test_a_query_with_no_filter_sees_only_the_entered_vault(database):
    assert vaults_seen(database, ANA) == in_every_table(ANA)
    assert vaults_seen(database, BO) == in_every_table(BO)
    assert vaults_seen(database, None) == in_every_table()


def test_another_vaults_rows_cannot_be_written(database):
    for table in schema.VAULT_TABLES:
        addition = table.insert().values(row_of(table, NOBODY))
        for entered, statement in ((ANA, addition), (None, addition), (ANA, table.update().values(vault_id=NOBODY))):
            with (
                pytest.raises(wellkept.Unavailable, match="row-level security"),
                database.writing(entered) as connection,
            ):
                connection.execute(statement)
        with database.writing(ANA) as connection:
            assert connection.execute(table.update().values(vault_id=ANA)).rowcount == 1
            assert connection.execute(table.delete()).rowcount == 1
    assert vaults_seen(database, BO) == in_every_table(BO)


def test_from_outside_a_vault_only_its_settings_can_be_read_and_nothing_changed(database_url):
    contents = schema.contents
    with wellkept.open(database_url) as store, closing(Database(database_url, 10)) as database:
        store.vault("ana").remember("Ana keeps bees")
        with database.writing() as connection:
            (row,) = connection.execute(sa.select(contents))
            assert (row.vault_id, row.revision) == (find_vault(database, "ana").id, 0)
            assert b"bees" not in row.body
            assert connection.execute(contents.update().values(body=b"")).rowcount == 0
            assert connection.execute(contents.delete()).rowcount == 0


def test_a_pooled_connection_does_not_keep_the_last_vault(database):
    with database.reading(ANA):
        pass
    assert vaults_seen(database, None) == in_every_table()
    with pytest.raises(wellkept.Unavailable, match="division by zero"), database.writing(ANA) as connection:
        connection.exec_driver_sql("SELECT 1 / 0")
    assert vaults_seen(database, None) == in_every_table()
    assert database.dialect.engine.pool.checkedin() == 1  # so it was the same connection throughout
