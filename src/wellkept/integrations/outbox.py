"""What was said and is not stored yet."""

from collections.abc import Iterable, Mapping
from typing import Any

from wellkept.errors import Conflict, InvalidInput
from wellkept.integrations.link import Link

_PATIENCE = 10.0  # seconds, for a save that no reply is waiting behind


class Outbox:
    """Holds messages through an outage. Each has an id, so sending one twice stores it once."""

    def __init__(self, link: Link, origin: str) -> None:
        self._link, self._origin = link, origin
        self._waiting: dict[tuple[str, str], Mapping[str, Any]] = {}

    def __len__(self) -> int:
        return len(self._waiting)

    def add(self, session: str, message: Mapping[str, Any]) -> None:
        self._waiting[session, message["id"]] = message

    def clear(self) -> None:
        self._waiting.clear()

    async def send(self, timeout: float = _PATIENCE) -> bool:
        """Store what is waiting, in order, and return whether the store was reached. Every failure is reported."""
        for key in self._keys():
            try:
                await self._store(key, timeout)
            except (InvalidInput, Conflict) as refusal:  # it would be refused again, and must not hold up the rest
                self._link.report("save", refusal)
            except Exception as outage:
                self._link.report("save", outage)
                return False
            self._waiting.pop(key, None)
        return True

    def _keys(self) -> Iterable[tuple[str, str]]:
        """Another run may send or clear messages while this one waits for the store."""
        return (key for key in list(self._waiting) if key in self._waiting)

    async def _store(self, key: tuple[str, str], timeout: float) -> None:
        (session, _), message = key, self._waiting[key]
        await self._link.call(
            lambda vault: vault.observe([message], session=session, origin=self._origin), timeout=timeout
        )
