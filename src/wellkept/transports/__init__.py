"""Where operations run. A transport has one method that matters, so the public objects work the same over any."""

from typing import Protocol

from wellkept.operations.base import Operation, Result


class Transport(Protocol):
    @property
    def location(self) -> str:
        """The store's absolute path, or its URL without the password."""

    def run(self, operation: Operation[Result]) -> Result: ...

    def close(self) -> None: ...
