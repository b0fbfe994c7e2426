"""Reading the audit log."""

from datetime import UTC
from typing import Annotated

from pydantic import Field, StrictInt

from wellkept.operations.backend import Backend
from wellkept.operations.base import Operation, Role
from wellkept.operations.fields import KeyId, Name, Time, end_of, start_of
from wellkept.operations.keys import managed_key
from wellkept.records.access import AuditEntry
from wellkept.storage.audit import read_audit


class ReadAudit(Operation[list[AuditEntry]]):
    route = "GET /audit"
    role = "admin"
    ordered_by = "id"

    vault: Name | None = None
    key: KeyId | None = None
    since: Time | None = None
    until: Time | None = None
    limit: Annotated[StrictInt, Field(ge=1, le=100_000)] = 1_000

    def reaches(self) -> list[tuple[str, Role]]:
        return [] if self.vault is None else [(self.vault, self.role)]

    def run(self, backend: Backend) -> list[AuditEntry]:
        if self.key is not None:
            managed_key(backend, None, self.key)  # a mistyped id must not read as a key that did nothing
        since, until = start_of(self.since, UTC), end_of(self.until, UTC)
        return read_audit(backend.database, self.vault, self.key, since, until, self.limit)
