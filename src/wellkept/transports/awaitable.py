"""Deriving the awaitable form of a public call from the call itself."""

import asyncio
import functools
from collections.abc import Callable, Coroutine
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
Target = TypeVar("Target")


class Awaitables(Generic[Target]):
    """The base of an `.aio` namespace."""

    def __init__(self, target: Target) -> None:
        self._target = target


def awaitable(
    method: Callable[Concatenate[Target, Arguments], Result],
) -> Callable[Concatenate[Awaitables[Target], Arguments], Coroutine[Any, Any, Result]]:
    """Run `method` on a worker thread. Cancelling stops the wait; a write that has begun still ends whole."""

    @functools.wraps(method)
    async def call(self: Awaitables[Target], /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        return await asyncio.to_thread(method, self._target, *args, **kwargs)

    return call
