"""Arrays that grow at the end without being copied each time, and the names of their types."""

from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

Floats: TypeAlias = NDArray[np.floating[Any]]
Numbers: TypeAlias = NDArray[np.intp]
Mask: TypeAlias = NDArray[np.bool_]
Rows: TypeAlias = dict[str, NDArray[Any]]


class Column:
    """A NumPy array with spare room. Its rows may be numbers or vectors."""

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
            self._room = np.empty((end + start // 2, *new.shape[1:]), new.dtype)
            if start:
                self._room[:start] = self.rows
        self._room[start:end] = new
        self.rows = self._room[:end]


class Table:
    """Named columns of one length. A record array would do, but reading one field of it is several times slower."""

    def __init__(self, fields: Mapping[str, DTypeLike]) -> None:
        self._columns = {name: Column(dtype) for name, dtype in fields.items()}
        self._length = 0

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, name: str) -> NDArray[Any]:
        return self._columns[name].rows

    @property
    def nbytes(self) -> int:
        return sum(column.nbytes for column in self._columns.values())

    @property
    def rows(self) -> Rows:
        return {name: column.rows for name, column in self._columns.items()}

    def extend(self, rows: Mapping[str, ArrayLike]) -> None:
        for name, column in self._columns.items():
            column.extend(rows[name])
        self._length = len(column)


def take(rows: Rows, numbers: Numbers) -> Rows:
    return {name: column[numbers] for name, column in rows.items()}


def runs_from(starts: Numbers, lengths: Numbers) -> Numbers:
    """Return the numbers from each start on, as many as its length says, all in one array."""
    numbers: Numbers = np.arange(lengths.sum()) + (starts - (lengths.cumsum() - lengths)).repeat(lengths)
    return numbers


def group_max(groups: Numbers, values: Floats, size: int) -> Floats:
    """Return the greatest value in each of `size` numbered groups, and never less than 0."""
    greatest = np.zeros(size, values.dtype)
    np.maximum.at(greatest, groups, values)
    return greatest


def table_max(rows: Numbers, columns: Numbers, values: Floats, shape: tuple[int, int]) -> Floats:
    """Return a table of the greatest value in each cell, and never less than 0."""
    return group_max(rows * shape[1] + columns, values, shape[0] * shape[1]).reshape(shape)


def table_count(rows: Numbers, columns: Numbers, shape: tuple[int, int]) -> Numbers:
    return np.bincount(rows * shape[1] + columns, minlength=shape[0] * shape[1]).reshape(shape)
