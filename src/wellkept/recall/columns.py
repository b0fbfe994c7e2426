"""Arrays that grow at the end without being copied each time."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray


class Column:
    """A NumPy array with spare room. Its rows may be numbers, records or vectors."""

    __slots__ = ("_room", "rows")

    def __init__(self, dtype: DTypeLike) -> None:
        self._room: NDArray[Any] = np.empty(0, dtype)
        self.rows = self._room

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def nbytes(self) -> int:
        return self._room.nbytes

    def extend(self, rows: ArrayLike) -> None:
        new = np.asarray(rows, self._room.dtype)
        if not len(new):
            return
        start, end = len(self), len(self) + len(new)
        if end > len(self._room):
            self._room = np.empty((end + end // 2, *new.shape[1:]), new.dtype)
            if start:
                self._room[:start] = self.rows
        self._room[start:end] = new
        self.rows = self._room[:end]
