import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

import wellkept
from tests.talk import say, texts
from wellkept.storage import schema
from wellkept.storage.database import Database
from wellkept.storage.migrations import FORMAT_TABLE


@pytest.fixture
def connection(url):
    database = Database(url, lock_timeout=5)
    with database.reading() as opened:
        yield opened
    database.close()


def fill(store, name, marker):
    vault = store.create_vault(name, owner=f"{marker}-owner", aliases=[f"{marker}-alias"])
    said = {"name": marker, "id": marker, "metadata": {marker: marker}, "session": marker, "origin": marker}
    say(vault, f"My locker code is {marker}.", **said)
    fact = vault.remember(f"The van is called {marker}", source=marker, by=marker, key=marker)
    vault.correct(fact.id, f"The van is called {marker} II")


def tables_holding(connection, marker):
    found = set()
    for vault_id in connection.scalars(schema.vaults.select()).all():
        if connection.dialect.name == "postgresql":
            connection.exec_driver_sql(f"SET wellkept.vault = '{vault_id}'")
        tables = schema.metadata.sorted_tables
        found |= {table.name for table in tables if marker in repr(connection.execute(table.select()).all())}
    return found


def test_the_migrations_build_the_declared_schema(connection):
    context = MigrationContext.configure(connection, opts={"version_table": FORMAT_TABLE})
    assert compare_metadata(context, schema.metadata) == []


def test_every_column_is_classified_and_only_one_table_holds_content():
    columns = [column for table in schema.metadata.sorted_tables for column in table.columns]
    assert all(isinstance(column.info.get("holds"), schema.Holds) for column in columns)
    assert {column.table for column in columns if column.info["holds"] is schema.Holds.CONTENT} == {schema.contents}


def test_every_key_and_index_of_a_vault_table_leads_with_the_vault():
    assert len(schema.VAULT_TABLES) >= 3
    for table in schema.VAULT_TABLES:
        assert {key.columns[0].name for key in (table.primary_key, *table.indexes)} == {"vault_id"}
        assert not table.foreign_keys


def test_a_users_words_land_in_one_table_only(store, connection):
    fill(store, "quillfeather", "quillfeather")
    assert tables_holding(connection, "quillfeather") == {schema.contents.name}


def test_erasing_a_vault_empties_it_for_every_process_and_spares_the_others(url, store, connection):
    fill(store, "quillfeather", "quillfeather")
    fill(store, "anselm", "thistledown")
    spared = list(store.vault("anselm").export())
    with wellkept.open(url) as elsewhere:
        assert elsewhere.vault("quillfeather").recall("van").items
        receipt = store.erase(vault="quillfeather")
        store.vault("quillfeather").remember("A fresh start")
        assert texts(elsewhere.vault("quillfeather").facts(include_past=True)) == ["A fresh start"]

    assert receipt.complete
    assert (receipt.counts["episodes"], receipt.counts["vaults"]) == (3, 1)
    assert "quillfeather" not in repr(receipt)
    assert tables_holding(connection, "locker code is quillfeather") == set()
    assert list(store.vault("anselm").export()) == spared


def test_erased_words_are_gone_from_the_files_while_the_store_is_open(file_store, tmp_path):
    for turn in range(150):
        for name in ("quillfeather", "thistledown"):
            say(file_store.vault(name), f"My note N{turn} mentions {name}. " * (1 + turn % 7 * 40))

    def on_disk():
        return b"".join(path.read_bytes() for path in tmp_path.glob("memory.db*"))

    assert b"quillfeather" in on_disk()
    assert file_store.erase(vault="quillfeather").complete
    assert b"quillfeather" not in on_disk()
    assert b"thistledown" in on_disk()


@pytest.mark.parametrize("target", [{}, {"vault": ""}, {"vault": None}])
def test_an_erasure_without_a_target_is_an_error(store, vault, target):
    vault.remember("Ana keeps bees")
    with pytest.raises(wellkept.InvalidInput):
        store.erase(**target)
    assert texts(vault.facts()) == ["Ana keeps bees"]
