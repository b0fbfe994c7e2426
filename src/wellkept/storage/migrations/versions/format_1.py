"""The first format."""

import os
import uuid
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None


def upgrade() -> None:
    store = _create(
        "store", key={"id": sa.String}, required={"name_key": sa.LargeBinary}, optional={"embedder": sa.String}
    )
    op.execute(store.insert().values(id=uuid.uuid4().hex, name_key=os.urandom(32)))

    time = sa.BigInteger
    _create(
        "vaults",
        key={"id": sa.BigInteger},
        required={
            "name_hash": sa.LargeBinary,
            "revision": sa.BigInteger,
            "epoch": sa.Integer,
            "created_at": time,
            "written_at": time,
        },
    )
    op.create_index("wellkept_vaults_by_name", "wellkept_vaults", ["name_hash"], unique=True)

    in_vault = {"vault_id": sa.BigInteger, "revision": sa.BigInteger}
    said = {"id": sa.String, "said_at": time, "utc_offset": sa.Integer, "recorded_at": time}
    _create("contents", key=in_vault, required={"body": sa.LargeBinary, "vectors": sa.LargeBinary})
    _create("episodes", key=in_vault, required={**said, "role": sa.String}, optional={"message_hash": sa.LargeBinary})
    op.create_index("wellkept_episodes_by_message", "wellkept_episodes", ["vault_id", "message_hash"], unique=True)
    _create(
        "claims",
        key=in_vault,
        required={
            **said,
            "action": sa.String,
            "kind": sa.String,
            "authority": sa.SmallInteger,
            "quote_start": sa.Integer,
            "quote_end": sa.Integer,
            "pinned": sa.Boolean,
        },
        optional={"episode": sa.String, "target": sa.String, "valid_from": time, "valid_to": time},
    )
    _create("runs", key=in_vault, required={"recorded_at": time})
    _create("summaries", key=in_vault, required={"through": sa.BigInteger})

    _create(
        "jobs",
        key={"id": sa.String},
        required={
            "vault": sa.BigInteger,
            "task": sa.String,
            "places": sa.String,
            "state": sa.String,
            "attempts": sa.Integer,
            "due_at": time,
        },
        optional={
            "run": sa.BigInteger,
            "through": sa.BigInteger,
            "lease": sa.String,
            "problem": sa.String,
            "found": sa.Integer,
            "rejections": sa.String,
        },
    )
    op.create_index("wellkept_jobs_by_due", "wellkept_jobs", ["state", "due_at"])
    op.create_index("wellkept_jobs_by_vault", "wellkept_jobs", ["vault", "through"])
    counts = dict.fromkeys(("calls", "input_tokens", "output_tokens"), sa.BigInteger)
    _create("spending", key={"day": sa.Integer}, required=counts)


def _create(
    table: str, *, key: dict[str, Any], required: dict[str, Any], optional: dict[str, Any] | None = None
) -> sa.Table:
    return op.create_table(
        f"wellkept_{table}",
        *(sa.Column(name, sql_type, primary_key=True, autoincrement=False) for name, sql_type in key.items()),
        *(sa.Column(name, sql_type, nullable=False) for name, sql_type in required.items()),
        *(sa.Column(name, sql_type) for name, sql_type in (optional or {}).items()),
    )
