"""The vaults and keys that a check needs, which are gone again when it ends."""

import secrets
from datetime import UTC, datetime, timedelta
from typing import Self

import wellkept
from wellkept.errors import Error, Unavailable
from wellkept.records.access import NewKey

PREFIX = "wellkept-drill/"


class Scratch:
    """It keeps no store open, so between its calls the only ones open are those of a check's own processes."""

    def __init__(self, url: str) -> None:
        self.url = url
        self._prefix = f"{PREFIX}{secrets.token_hex(6)}/"
        self._vaults: list[str] = []
        self._keys: list[str] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if not self._vaults:
            return
        try:
            with wellkept.open(self.url) as store:
                for key in self._keys:
                    store.keys.revoke(key)
                for vault in self._vaults:
                    store.erase(vault=vault)
        except Error as error:
            raise Unavailable(f"Could not erase the vaults under {self._prefix!r}. {error}") from None

    def vault(self, name: str) -> str:
        with wellkept.open(self.url) as store:
            vault = store.create_vault(self._prefix + name, shared=True, owner="the team")
        self._vaults.append(vault.name)
        return vault.name

    def key(self, vault: str) -> NewKey:
        """It expires by itself, in case the drill is killed."""
        with wellkept.open(self.url) as store:
            expires = datetime.now(UTC) + timedelta(minutes=15)
            key = store.keys.create(vaults=[vault], role="admin", name="drill", expires=expires)
        self._keys.append(key.id)
        return key
