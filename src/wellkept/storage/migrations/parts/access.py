"""The first format's tables of keys, the audit log, and the writes that must not run twice."""

import sqlalchemy as sa
from alembic import op

from wellkept.storage.migrations.tables import create_table


def create() -> None:
    time = sa.BigInteger
    create_table(
        "keys",
        key={"id": sa.String},
        required={"secret_hash": sa.LargeBinary, "words": sa.BigInteger, "created_at": time},
        optional={"created_by": sa.String, "expires": time, "revoked_at": time},
    )
    op.create_index("wellkept_keys_by_secret", "wellkept_keys", ["secret_hash"], unique=True)
    create_table(
        "audit",
        key={"id": sa.String},
        required={"at": time, "action": sa.String, "outcome": sa.String},
        optional={"key": sa.String, "name_hash": sa.LargeBinary, "target": sa.String},
    )
    op.create_index("wellkept_audit_by_time", "wellkept_audit", ["at"])
    op.create_index("wellkept_audit_by_vault", "wellkept_audit", ["name_hash", "at"])
    create_table(
        "requests",
        key={"token": sa.LargeBinary},
        required={"fingerprint": sa.LargeBinary, "trace": sa.String, "at": time},
    )
    op.create_index("wellkept_requests_by_time", "wellkept_requests", ["at"])
