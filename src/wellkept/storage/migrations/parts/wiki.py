"""The first format's tables of the wiki."""

import sqlalchemy as sa
from alembic import op

from wellkept.storage.migrations.tables import create_table


def create() -> None:
    in_vault = {"vault_id": sa.BigInteger, "revision": sa.BigInteger}
    version = {"path_hash": sa.LargeBinary, "version": sa.Integer, "deleted": sa.Boolean, "written_at": sa.BigInteger}
    create_table("pages", key=in_vault, required=version)
    op.create_index("wellkept_pages_by_path", "wellkept_pages", ["vault_id", "path_hash", "version"], unique=True)
    labels = dict.fromkeys(("id", "claim", "state"), sa.String)
    create_table("promotions", key=in_vault, required={**labels, "recorded_at": sa.BigInteger})
    create_table("folders", key=in_vault, required={"kind": sa.String})
    create_table(
        "page_files",
        key={"vault_id": sa.BigInteger, "path_hash": sa.LargeBinary},
        required={"content_hash": sa.LargeBinary},
        optional={"stamp": sa.String},
    )
