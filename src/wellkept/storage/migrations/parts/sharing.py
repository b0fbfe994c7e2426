"""The first format's tables of what is proposed for a shared vault, and what was shared."""

import sqlalchemy as sa
from alembic import op

from wellkept.storage.migrations.tables import create_table


def create() -> None:
    in_vault = {"vault_id": sa.BigInteger, "revision": sa.BigInteger}
    create_table(
        "proposals",
        key=in_vault,
        required={"id": sa.String, "claim": sa.String, "fact": sa.String, "target": sa.LargeBinary, "state": sa.String},
    )
    op.create_index("wellkept_proposals_by_claim", "wellkept_proposals", ["vault_id", "claim", "target"], unique=True)
    create_table(
        "copies",
        key=in_vault,
        required={"proposal": sa.String, "episode": sa.String, "claim": sa.String, "automatic": sa.Boolean},
    )
    op.create_index("wellkept_copies_by_proposal", "wellkept_copies", ["vault_id", "proposal"])
    create_table("policies", key=in_vault, required={"automatic": sa.Boolean})
