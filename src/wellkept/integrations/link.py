"""An adapter's tie to one vault, which it calls without blocking the agent's event loop."""

import asyncio
import functools
import logging
import os
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Literal, TypeVar

from wellkept.errors import InvalidInput, Unavailable
from wellkept.integrations.stores import IN_MEMORY, Address, shared_store
from wellkept.vault import Vault

Result = TypeVar("Result")
Step = Literal["recall", "save"]

logger = logging.getLogger("wellkept.integrations")

_FAILURES_KEPT = 100


@dataclass(frozen=True, slots=True)
class Failure:
    """A recall or a save that failed while an agent ran on without it."""

    step: Step
    error: Exception


class Link:
    def __init__(self, vault: str | Vault, url: str | None, url_env: str | None) -> None:
        if isinstance(vault, str):
            self.name, self._given, self.address = vault, None, Address.resolve(url, url_env)
        elif url is None and url_env is None:
            self.name, self._given, self.address = vault.name, vault, Address(vault._location)
        else:
            raise InvalidInput("A Vault already has its store. Leave out url and url_env, or give the vault's name.")
        self.failures: deque[Failure] = deque(maxlen=_FAILURES_KEPT)

    def vault(self) -> Vault:
        return self._given or shared_store(self.address).vault(self.name)

    def saveable_url(self) -> str | None:
        if self._given and self.address.url == IN_MEMORY:
            raise InvalidInput("A store in memory cannot be opened again from a configuration. Use a file.")
        return self.address.saveable_url()

    async def call(self, work: Callable[[Vault], Result], *, timeout: float | None = None) -> Result:
        """Run `work` on a thread. A deadline or a cancellation ends the wait; a write that has begun ends whole."""
        running = asyncio.wrap_future(_threads(os.getpid()).submit(lambda: work(self.vault())))
        try:
            async with asyncio.timeout(timeout) as deadline:
                return await running
        except TimeoutError:
            if deadline.expired():
                raise Unavailable(f"The store did not answer within {timeout:g} s.") from None
            raise

    def report(self, step: Step, error: Exception) -> None:
        """Make a failure visible to people and to programs, without ending the agent's run."""
        self.failures.append(Failure(step, error))
        logger.error("A %s failed in the vault %r: %s", step, self.name, error, exc_info=error)


@functools.cache
def _threads(process: int) -> ThreadPoolExecutor:
    """A pool for each process, since threads do not survive a fork.

    It is not the event loop's own: calls to a hung store would fill that one, and the model's client resolves host
    names in it.
    """
    return ThreadPoolExecutor(max_workers=32, thread_name_prefix="wellkept")
