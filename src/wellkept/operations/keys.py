"""Making, listing, rotating and revoking keys. A key manages only those that lie within its own admin grants."""

import secrets
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from datetime import UTC, datetime
from typing import Annotated, ClassVar, Generic, Self

from pydantic import AfterValidator, BeforeValidator, Field, StrictBool, TypeAdapter, ValidationError, model_validator

from wellkept.errors import Conflict, Forbidden, InvalidInput, NotFound
from wellkept.operations.backend import Backend
from wellkept.operations.base import CallerOperation, Result, Role, explain
from wellkept.operations.fields import KeyId, Name, Time, end_of
from wellkept.records.access import Key, NewKey
from wellkept.storage.audit import audit_rows
from wellkept.storage.keys import add_key, read_keys, replace_secret, revoke_key
from wellkept.storage.riders import Rider, riding
from wellkept.storage.rows import new_id

FIRST_KEY = "first"
"""The id of the admin key that a store's first server makes."""

_MOST_VAULTS = 1_000  # a key's grants are read on every request
_NAMES, _ROLES = TypeAdapter(list[Name]), TypeAdapter(dict[Name, Role])


def _prefix(prefix: str) -> str:
    if not prefix.endswith("/"):
        raise ValueError('It must end in "/", so that "acme/" does not cover "acme2/".')
    return prefix


def _names(vaults: object) -> object:
    if isinstance(vaults, str) or not isinstance(vaults, Iterable):
        raise ValueError('It must be a list of names, such as ["ana"], or a mapping of names to roles.')
    try:  # each form by itself, so that an error is about the one that was meant
        return _ROLES.validate_python(dict(vaults)) if isinstance(vaults, Mapping) else _NAMES.validate_python(vaults)
    except ValidationError as error:
        raise ValueError(str(explain(error))) from None


class KeyChange(CallerOperation[Result], Generic[Result]):
    role: ClassVar[Role] = "admin"

    def run(self, backend: Backend) -> Result:
        """Changes to keys are audited even when they are made on the database itself."""
        with riding(Rider(audit_rows(backend.database, None, self.route, (), "ok"))):
            return super().run(backend)


class CreateKey(KeyChange[NewKey]):
    route = "POST /keys"

    name: Name
    vaults: Annotated[list[Name] | dict[Name, Role], BeforeValidator(_names)] = Field(default_factory=list)
    prefix: Annotated[Name, AfterValidator(_prefix)] | None = None
    whole_store: StrictBool = False
    granted: Role | None = Field(default=None, alias="role")
    expires: Time | None = None

    @model_validator(mode="after")
    def _grants_something(self) -> Self:
        if not (self.vaults or self.prefix or self.whole_store):
            raise ValueError("The key would grant nothing. Give vaults, a prefix, or whole_store.")
        if self.prefix and self.whole_store:
            raise ValueError("Give a prefix or whole_store, not both.")
        if len(self.vaults) > _MOST_VAULTS:
            raise ValueError(f"A key can name at most {_MOST_VAULTS:,} vaults. Give it a prefix instead.")
        if self.granted is None and (self.prefix or self.whole_store or isinstance(self.vaults, list)):
            raise ValueError("role: Give read, write or admin.")
        return self

    def run_as(self, backend: Backend, caller: Key | None) -> NewKey:
        key = self.new_key(new_id(), caller)
        if key.expires and key.expires <= key.created_at:
            raise InvalidInput("expires: That time has passed.")
        if not _manages(caller, key):
            raise Forbidden("A key can grant only the vaults and prefixes of which it is an admin itself.")
        _check_lifetime(caller, key)
        add_key(backend.database, key, key.secret)
        return key

    def new_key(self, key_id: str, caller: Key | None) -> NewKey:
        vaults = self.vaults if isinstance(self.vaults, dict) else dict.fromkeys(self.vaults, self.granted or "read")
        return NewKey(
            id=key_id,
            name=self.name,
            vaults=vaults,
            prefix=self.prefix,
            whole_store=self.whole_store,
            role=self.granted if self.prefix or self.whole_store else None,
            created_at=datetime.now(UTC),
            created_by=caller.id if caller else None,
            expires=end_of(self.expires, UTC) or (caller.expires if caller else None),
            revoked_at=None,
            secret=_new_secret(),
        )


class ListKeys(CallerOperation[list[Key]]):
    route = "GET /keys"
    role = "admin"
    ordered_by = "id"

    def run_as(self, backend: Backend, caller: Key | None) -> list[Key]:
        return [key for key in read_keys(backend.database) if _manages(caller, key)]


class RevokeKey(KeyChange[Key]):
    route = "POST /keys/revoke"

    id: KeyId

    def run_as(self, backend: Backend, caller: Key | None) -> Key:
        revoke_key(backend.database, managed_key(backend, caller, self.id).id)
        return managed_key(backend, caller, self.id)


class RotateKey(KeyChange[NewKey]):
    route = "POST /keys/rotate"

    id: KeyId

    def run_as(self, backend: Backend, caller: Key | None) -> NewKey:
        key, secret = managed_key(backend, caller, self.id), _new_secret()
        _check_lifetime(caller, key)
        expired = key.expires and key.expires <= datetime.now(UTC)
        if expired or not replace_secret(backend.database, key.id, secret):
            raise Conflict(f"The key {key.id} is {'expired' if expired else 'revoked'}. Create a new one.")
        return NewKey(**asdict(key), secret=secret)


def first_admin_key(backend: Backend) -> NewKey | None:
    """Make the store's first admin key. Its id is fixed, so of all the servers that ever start, only one gets it."""
    key = CreateKey(name="admin", whole_store=True, role="admin").new_key(FIRST_KEY, None)
    with riding(Rider(audit_rows(backend.database, None, CreateKey.route, (), "ok"))):
        return key if add_key(backend.database, key, key.secret) else None


def managed_key(backend: Backend, caller: Key | None, key_id: str) -> Key:
    for key in read_keys(backend.database, key_id):
        if _manages(caller, key):
            return key
    raise NotFound(f"There is no key with the id {key_id}. To list them, run: wellkept keys")


def _manages(caller: Key | None, key: Key) -> bool:
    if caller is None:
        return True
    under = "" if key.whole_store else key.prefix
    named = all(caller.allows("admin", vault) for vault in key.vaults)
    return named and (under is None or caller.allows_under("admin", under))


def _check_lifetime(caller: Key | None, key: Key) -> None:
    if caller and caller.expires and (key.expires is None or key.expires > caller.expires):
        raise Forbidden(f"This key expires at {caller.expires.isoformat()}, and cannot issue one that outlives it.")


def _new_secret() -> str:
    return f"wk_{secrets.token_hex(32)}"
