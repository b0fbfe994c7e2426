"""Which store an adapter uses. A process opens each one once, so an adapter for each request costs nothing."""

import atexit
import os
import re
import threading
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from wellkept import store
from wellkept.errors import InvalidInput
from wellkept.settings import default_path, is_server, read_settings

IN_MEMORY = ":memory:"

_SERVER = re.compile(r"[a-z][\w+]+://", re.IGNORECASE)
_SQLITE = re.compile(r"\Asqlite(?:\+\w+)?:///(?=.)", re.IGNORECASE)
_PASSWORD = re.compile(r"://[^:/]*:(.+)@|[?&](?:ssl)?password=([^&]+)", re.IGNORECASE)
_MASK = re.compile(r"\*{3,}")
_USE_A_VARIABLE = 'Put the URL in an environment variable, and give that variable\'s name: url_env="MEMORY_URL".'


@dataclass(frozen=True, slots=True)
class Address:
    """Where a store is, settled once: a later change of working folder or environment does not move it."""

    url: str = field(repr=False)
    url_env: str | None = None
    """The variable that held the URL."""
    is_default: bool = False
    key: str | None = field(default=None, repr=False)

    def with_key(self, key_env: str | None) -> Self:
        """Add the key for a server: that in the variable `key_env`, or else in WELLKEPT_KEY."""
        if not is_server(self.url):
            if key_env is not None:
                raise InvalidInput("key_env is for a server's http(s):// URL. A database itself checks no key.")
            return self
        from wellkept.transports.remote import checked_url

        key = os.environ.get(key_env or "WELLKEPT_KEY")
        if key_env and not key:  # the name is not repeated, in case the key itself was given in its place
            raise InvalidInput("The environment variable that key_env names is not set. Set it to the key.")
        return replace(self, url=checked_url(self.url), key=key)

    @classmethod
    def resolve(cls, url: str | None, url_env: str | None) -> Self:
        if url is not None and url_env is not None:
            raise InvalidInput("Give url or url_env, not both.")
        if url_env is not None:
            if not os.environ.get(url_env):
                # The name is not repeated, in case the URL itself was given in its place.
                raise InvalidInput("The environment variable that url_env names is not set. Set it to the store's URL.")
            return cls(_absolute(os.environ[url_env]), url_env)
        if url is None:
            return cls(_absolute(read_settings().url or str(default_path())), is_default=True)
        if not url.strip():
            raise InvalidInput("The store's URL is empty. Give a file path or a postgresql:// URL, or leave it out.")
        if any(_MASK.fullmatch(text) for text in (url, *_passwords(url))):
            raise InvalidInput(f"This URL holds a mask in place of a secret. {_USE_A_VARIABLE}")
        return cls(_absolute(url))

    @property
    def label(self) -> str:
        """Tells stores apart, and holds no secret."""
        return _PASSWORD.sub("", self.url)

    def saveable_url(self) -> str | None:
        """The URL to put in a saved configuration, or None if the environment will supply it again."""
        if self.url_env or self.is_default:
            return None
        if _passwords(self.url):
            raise InvalidInput(f"This store's URL has a password, which is never saved. {_USE_A_VARIABLE}")
        return self.url


def _absolute(url: str) -> str:
    path = _SQLITE.sub("", url)
    return path if path == IN_MEMORY or _SERVER.match(path) else str(Path(path).expanduser().resolve())


def _passwords(url: str) -> list[str]:
    return [found[1] or found[2] for found in _PASSWORD.finditer(url)]


class _Shared:
    """One store, opened when it is first needed. Its lock is its own, so a dead server holds up no other store."""

    def __init__(self, url: str, key: str | None) -> None:
        self._url, self._key = url, key
        self._lock = threading.Lock()
        self._store: store.Store | None = None
        self._file: int | None = None

    def get(self) -> store.Store:
        with self._lock:
            # SQLite would go on writing to a file that was deleted or replaced, where nobody will look again.
            if self._store is None or self._file != self._inode():
                self.close()
                self._store = store.open(self._url, key=(self._key or "") if is_server(self._url) else None)
                self._file = self._inode()
            return self._store

    def close(self) -> None:
        if self._store is not None:
            self._store.close()
            self._store = None

    def _inode(self) -> int | None:
        try:
            return None if _SERVER.match(self._url) else Path(self._url).stat().st_ino
        except OSError:
            return None


_stores: dict[tuple[str, str | None], _Shared] = {}


def shared_store(address: Address) -> store.Store:
    """Return this process's store for `address`. The first call opens it, and so may block."""
    return _stores.setdefault((address.url, address.key), _Shared(address.url, address.key)).get()


@atexit.register
def close_shared_stores() -> None:
    """Close every shared store. One that is needed again is opened again."""
    while _stores:
        _stores.popitem()[1].close()
