"""Reads that reach shared vaults as well as the caller's own."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import ClassVar, Generic, TypeVar

from wellkept.errors import InvalidInput, NotFound
from wellkept.operations.backend import Backend
from wellkept.operations.base import Result, Role, VaultOperation
from wellkept.operations.fields import Also
from wellkept.recall.mirror import Mirror
from wellkept.recall.view import View
from wellkept.storage.vaults import find_vault

Found = TypeVar("Found")


class SharedRead(VaultOperation[Result], Generic[Result]):
    role: ClassVar[Role] = "read"

    also: Also = ()

    def reaches(self) -> list[tuple[str, Role]]:
        return [(name, self.role) for name in (self.vault, *self.also)]

    @contextmanager
    def mirrors(self, backend: Backend) -> Iterator[list[Mirror]]:
        """Lend the caller's own vault, and then those in `also`."""
        names = dict.fromkeys((self.vault, *self.also))
        with ExitStack() as stack:
            # Always in one order, so that two reads never each hold a vault that the other waits for.
            lent = {name: stack.enter_context(backend.mirror(name)) for name in sorted(names)}
            for name in self.also:
                _require_shared(backend, lent[name])
            yield [lent[name] for name in names]


def first_found(views: Iterable[View], find: Callable[[View], Found]) -> tuple[View, Found]:
    """Look in each vault in turn. If none has it, the answer is that of the caller's own."""
    misses = []
    for view in views:
        try:
            return view, find(view)
        except NotFound as miss:
            misses.append(miss)
    raise misses[0]


def _require_shared(backend: Backend, mirror: Mirror) -> None:
    name = mirror.settings.name
    if mirror.settings.shared:
        return
    if find_vault(backend.database, name) is None:
        raise NotFound(f"also: There is no vault {name!r}. Create it with shared=True.")
    raise InvalidInput(f"also: The vault {name!r} is personal. Only a shared vault can be read along with another.")
