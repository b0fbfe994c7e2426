"""A lock that no forked child inherits from a thread that it does not have."""

import os
import threading
import weakref


class ForkSafeLock:
    """A fork waits until nobody holds it. A child would otherwise be born inside a transaction that never ends."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        with _registering:
            _alive.add(self)

    def acquire(self, timeout: float = -1) -> bool:
        return self._lock.acquire(timeout=timeout)

    def release(self) -> None:
        self._lock.release()


_alive: weakref.WeakSet[ForkSafeLock] = weakref.WeakSet()
_registering = threading.Lock()
_held: list[ForkSafeLock] = []


def _hold_all() -> None:
    _registering.acquire()
    _held.extend(lock for lock in list(_alive) if lock.acquire())


def _release_all() -> None:
    while _held:
        _held.pop().release()
    _registering.release()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_hold_all, after_in_parent=_release_all, after_in_child=_release_all)
