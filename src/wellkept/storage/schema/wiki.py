"""The tables of the wiki."""

from sqlalchemy import BigInteger, Boolean, Index, Integer, LargeBinary, String, Table

from wellkept.storage.schema.columns import Holds, column, metadata, time, vault_table

# A row for each version of each page.
pages = vault_table(
    "wellkept_pages",
    column("path_hash", LargeBinary, Holds.HASH),
    column("version", Integer, Holds.NUMBER),
    column("deleted", Boolean, Holds.NUMBER),
    time("written_at"),
    Index("wellkept_pages_by_path", "vault_id", "path_hash", "version", unique=True),
)

# A row for each time that the vault's folder was changed. The latest holds.
folders = vault_table("wellkept_folders", column("kind", String, Holds.LABEL))

promotions = vault_table(
    "wellkept_promotions",
    column("id", String, Holds.ID),
    column("claim", String, Holds.ID),
    column("state", String, Holds.LABEL),
    time("recorded_at"),
)

# Each page's file as it was when it last agreed with the page.
page_files = Table(
    "wellkept_page_files",
    metadata,
    column("vault_id", BigInteger, Holds.ID, key=True),
    column("path_hash", LargeBinary, Holds.HASH, key=True),
    column("content_hash", LargeBinary, Holds.HASH),
    column("stamp", String, Holds.NUMBER, nullable=True),
)
