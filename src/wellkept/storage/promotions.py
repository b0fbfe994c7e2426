"""Facts that have been proposed for a page."""

from typing import Any

import sqlalchemy as sa
from pydantic_core import from_json, to_json
from sqlalchemy import Connection, Row

from wellkept.records.wiki import Promotion, PromotionState
from wellkept.storage.codec import from_microseconds, to_microseconds
from wellkept.storage.reader import with_words
from wellkept.storage.schema.wiki import promotions
from wellkept.storage.writer import Writer


def add_promotion(writer: Writer, it: Promotion) -> None:
    """Its entry is not kept, so that it holds nothing of the fact but its id."""
    row = {"id": it.id, "claim": it.fact, "state": it.state, "recorded_at": to_microseconds(it.at)}
    writer.add(promotions, row, to_json({"path": it.path, "heading": it.heading, "author": it.author}))


def read_promotions(connection: Connection, vault_id: int) -> list[Promotion]:
    rows = connection.execute(with_words(promotions).order_by(promotions.c.revision), {"vault_id": vault_id})
    return [*map(_decode, rows)]


def decide_promotion(writer: Writer, id: str, state: PromotionState) -> None:
    its_row = (promotions.c.vault_id == writer.vault.id) & (promotions.c.id == id)
    writer.connection.execute(sa.update(promotions).where(its_row).values(state=state))


def _decode(row: Row[Any]) -> Promotion:
    words = from_json(row.body, cache_strings="keys")
    return Promotion(
        id=row.id, fact=row.claim, entry="", state=row.state, at=from_microseconds(row.recorded_at), **words
    )
