"""Keys, and the log of what was done with them."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, TypeAlias, get_args

Role: TypeAlias = Literal["read", "write", "admin"]
"""Each role includes those before it."""

_RANK: dict[Role, int] = {role: rank for rank, role in enumerate(get_args(Role))}


@dataclass(frozen=True, slots=True)
class Key:
    """What a key grants. Where two of its grants cover one vault, the higher role holds."""

    id: str
    name: str
    """The author of what is written with it."""
    vaults: dict[str, Role]
    prefix: str | None
    whole_store: bool
    role: Role | None
    """Its role under `prefix`, or on the whole store."""
    created_at: datetime
    created_by: str | None
    """The id of the key that made it, if one did."""
    expires: datetime | None
    revoked_at: datetime | None

    def allows(self, role: Role, vault: str) -> bool:
        return _includes(self.vaults.get(vault), role) or self.allows_under(role, vault)

    def allows_under(self, role: Role, prefix: str) -> bool:
        """Whether it has `role` on every vault whose name begins so. The empty prefix is the whole store."""
        covered = self.whole_store or (self.prefix is not None and prefix.startswith(self.prefix))
        return covered and _includes(self.role, role)

    def allows_anywhere(self, role: Role) -> bool:
        return any(_includes(held, role) for held in (self.role, *self.vaults.values()))


@dataclass(frozen=True, slots=True)
class NewKey(Key):
    """A key with its secret, which is not stored and cannot be shown again."""

    secret: str = field(repr=False)


@dataclass(frozen=True, slots=True)
class AuditEntry:
    """One operation on one vault, or on the store."""

    id: str
    at: datetime
    key: str | None
    """The key's id. None for a change to keys that was made on the database itself."""
    key_name: str | None
    action: str
    """The operation's route, such as "POST /recall"."""
    vault: str | None
    """None if it named no vault, or one that does not exist now."""
    target: str | None
    """The id of the key that it made, rotated or revoked."""
    outcome: str
    """The name of the error, or "ok" if there was none."""


def _includes(held: Role | None, needed: Role) -> bool:
    return held is not None and _RANK[held] >= _RANK[needed]
