"""Calling an asynchronous model from ordinary threads, and hanging up on it."""

import threading
from collections.abc import Callable
from concurrent.futures import CancelledError, Future
from contextlib import ExitStack, suppress

import anyio
from anyio.from_thread import BlockingPortal, start_blocking_portal

from wellkept.models.llm import CallFailed, LLMExtractor, Prompt, Reply
from wellkept.records import Problem

_BY_STATUS: dict[int, Problem] = {401: "unauthorised", 403: "unauthorised", 408: "timeout", 429: "rate_limited"}
_REFUSALS = frozenset(range(400, 500)) - {408, 499}  # with those two, a gateway gives up on a call that is under way
_NEVER_CONNECTED = frozenset(("ConnectError", "ConnectTimeout", "ConnectionRefusedError", "gaierror"))


class Line:
    """One store's line to the model. Its calls share an event loop, because an SDK's connections belong to one."""

    def __init__(self, extractor: LLMExtractor) -> None:
        self._extractor = extractor
        self._lock = threading.Lock()
        self._open = ExitStack()
        self._portal: BlockingPortal | None = None
        self._calls: set[Future[Reply]] = set()
        self._closed = False

    def ask(self, prompt: Prompt, *, meanwhile: Callable[[], object] = lambda: None, every: float = 60) -> Reply:
        """Make one call, and run `meanwhile` every so many seconds until it ends. Raises `CallFailed`."""
        call = self._begin(prompt)
        try:
            while True:
                with suppress(TimeoutError):
                    return call.result(every)
                meanwhile()
        except CancelledError:
            raise CallFailed("interrupted") from None
        finally:
            call.cancel()
            with self._lock:
                self._calls.discard(call)

    def close(self) -> None:
        """Cancel the calls under way, and end the event loop's thread."""
        with self._lock:
            self._closed, calls = True, list(self._calls)
        for call in calls:
            call.cancel()
        self._open.close()

    def _begin(self, prompt: Prompt) -> Future[Reply]:
        with self._lock:
            if self._closed:
                raise CallFailed("interrupted", free=True)
            self._portal = self._portal or self._open.enter_context(start_blocking_portal(name="wellkept-llm"))
            call = self._portal.start_task_soon(self._call, prompt)
            self._calls.add(call)
            return call

    async def _call(self, prompt: Prompt) -> Reply:
        try:
            with anyio.fail_after(self._extractor.timeout):
                return await self._extractor._client(prompt, self._extractor.reply_tokens)
        except Exception as error:
            raise _classified(error) from error


def _classified(error: Exception) -> CallFailed:
    """Every SDK has exceptions of its own, but they agree on `status_code` and on the words in their names."""
    name = type(error).__name__
    if isinstance(status := getattr(error, "status_code", None), int):
        return CallFailed(_BY_STATUS.get(status, "model_error"), f"HTTP {status}", free=status in _REFUSALS)
    free = _never_connected(error)
    if "Timeout" in name:
        return CallFailed("timeout", name, free=free)
    return CallFailed("unreachable" if "Connect" in name else "model_error", name, free=free)


def _never_connected(error: BaseException) -> bool:
    """An SDK raises the same error for a connection that was dropped. Only the cause tells them apart."""
    cause = error.__cause__
    return type(error).__name__ in _NEVER_CONNECTED or (cause is not None and _never_connected(cause))
