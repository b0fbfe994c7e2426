"""A real process with a store of its own, which does what it is told and is then killed."""

import multiprocessing
import signal
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any, Concatenate, ParamSpec, Self, TypeVar, cast

import wellkept
from wellkept.errors import Error, Unavailable
from wellkept.store import Store

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_PATIENCE_SECONDS = 180


class Process:
    def __init__(self, url: str) -> None:
        context = multiprocessing.get_context("spawn")  # a new interpreter, which inherits no cache
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=_obey, args=(theirs, url), daemon=True)
        self._process.start()
        theirs.close()
        self._name = f"Process {self._process.pid}"

    def __str__(self) -> str:
        return self._name

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        """It gets no chance to close its store, so only what was committed outlives it."""
        self._process.kill()
        self._process.join()
        self._pipe.close()

    def run(
        self, step: Callable[Concatenate[Store, Arguments], Result], *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Result:
        """Call a module's function there. What it raises is raised here."""
        with suppress(OSError):  # if it has died, reading says so
            self._pipe.send((step, args, kwargs))
        if not self._pipe.poll(_PATIENCE_SECONDS):
            raise Unavailable(f"{self} gave no answer in {_PATIENCE_SECONDS} seconds.")
        try:
            result, error = self._pipe.recv()
        except (EOFError, OSError):
            self._process.join()
            raise Unavailable(f"{self} ended with status {self._process.exitcode} before it answered.") from None
        if error:
            raise error
        return cast("Result", result)


def _obey(pipe: "Connection[Any, Any]", url: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the drill's to handle
    store = None
    with suppress(EOFError):
        while True:
            step, args, kwargs = pipe.recv()
            try:
                store = store or wellkept.open(url)
                pipe.send((step(store, *args, **kwargs), None))
            except Error as error:
                pipe.send((None, error))
            except Exception as error:  # which might not survive the pipe as it is
                pipe.send((None, Error(f"{error!r} in {step.__name__}.")))
