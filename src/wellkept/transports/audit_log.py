"""Audit entries on their way to the database, so that a read does not wait for the disk."""

import logging
import threading
import time
from datetime import UTC, datetime, timedelta

from wellkept.errors import Unavailable
from wellkept.storage.audit import add_audit_rows, drop_audit_before
from wellkept.storage.codec import Values
from wellkept.storage.database import Database
from wellkept.storage.riders import drop_requests_before

_FLUSH_SECONDS = 1.0
_TIDY_SECONDS = 3600.0
_MOST_WAITING = 100_000
_REQUESTS_KEPT = timedelta(hours=24)

_log = logging.getLogger("wellkept.server")


class AuditLog:
    """Its thread writes the entries that are waiting, and drops the entries and request records that are too old."""

    def __init__(self, database: Database, kept: timedelta) -> None:
        self._database, self._kept = database, kept
        self._waiting: list[Values] = []
        self._flushing, self._closing = threading.Lock(), threading.Event()
        self._thread = threading.Thread(target=self._keep, name="wellkept-audit", daemon=True)
        self._thread.start()

    def check_room(self) -> None:
        """Nothing is run that could not be recorded."""
        if len(self._waiting) >= _MOST_WAITING:
            raise Unavailable("The audit log cannot be written.")

    def add(self, rows: list[Values]) -> None:
        self._waiting.extend(rows)

    def flush(self) -> None:
        with self._flushing:
            if rows := self._waiting[:]:
                add_audit_rows(self._database, rows)
                del self._waiting[: len(rows)]

    def close(self) -> None:
        self._closing.set()
        self._thread.join()
        try:
            self.flush()
        except Unavailable as error:
            _log.error("%d audit entries are lost: %s", len(self._waiting), error)

    def _keep(self) -> None:
        tidy_at = time.monotonic()
        while not self._closing.wait(_FLUSH_SECONDS):
            try:
                self.flush()
                if time.monotonic() >= tidy_at:
                    drop_audit_before(self._database, datetime.now(UTC) - self._kept)
                    drop_requests_before(self._database, datetime.now(UTC) - _REQUESTS_KEPT)
                    tidy_at = time.monotonic() + _TIDY_SECONDS
            except Unavailable as error:
                _log.warning("%d audit entries are waiting: %s", len(self._waiting), error)
