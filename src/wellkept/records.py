"""The records that the public calls return. All are immutable, and all times carry a zone."""

from dataclasses import dataclass
from datetime import date, datetime
from typing import Any, Literal, TypeAlias

When: TypeAlias = datetime | date | str
"""A time: a `datetime`, a `date` or ISO 8601 text. One without a zone is in the vault's zone."""

Kind: TypeAlias = Literal["fact", "preference", "decision", "constraint", "event", "task", "procedure"]
Status: TypeAlias = Literal["current", "disputed", "superseded", "ended", "retracted", "expired"]
