"""A vault's wiki: versioned Markdown pages."""

from wellkept.transports import Transport
from wellkept.transports.awaitable import Awaitables


class Wiki:
    def __init__(self, transport: Transport, vault: str) -> None:
        self._transport, self._vault = transport, vault


class AsyncWiki(Awaitables[Wiki]):
    """The calls of a `Wiki`, awaitable."""
