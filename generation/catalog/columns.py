"""The values of the fields that conditions read, so that each distinct one is tested once."""

from array import array
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from generation.catalog.packed import Rows

_HASHABLE = (bool, int, float)


class Column:
    """One field's distinct values, and which of them each row has."""

    def __init__(self, cells: Iterable[tuple[int, Any]] = ()) -> None:
        # The first stands for every row that lacks the field.
        self.values: list[Any] = [None]
        self._numbers: dict[object, int] = {}
        self._rows, self._cells = array("i"), array("i")
        for row, value in cells:
            self.add(row, value)

    def add(self, row: int, value: Any) -> None:
        """Rows are added in order. As keys, 1, 1.0 and True would be the same."""
        if value is None:
            return
        kind = type(value)
        key = value if kind is str else (kind, value if kind in _HASHABLE else repr(value))
        if (number := self._numbers.get(key)) is None:
            number = self._numbers[key] = len(self.values)
            self.values.append(value)
        self._rows.append(row)
        self._cells.append(number)

    def at(self, rows: Rows) -> Rows:
        """Return the place in `values` of each row's value."""
        if not self._rows:
            return np.zeros(len(rows), dtype=np.int32)
        filled = np.frombuffer(self._rows, dtype=np.int32)
        places = np.searchsorted(filled, rows) % len(filled)
        numbers: Rows = np.frombuffer(self._cells, dtype=np.int32)[places]
        return np.where(filled[places] == rows, numbers, 0)

    def each(self, rows: Rows, function: Callable[[Any], Any]) -> list[Any]:
        """Return the function's result for each row's value, calling it once for each."""
        numbers = self.at(rows).tolist()
        results = {number: function(self.values[number]) for number in set(numbers)}
        return list(map(results.__getitem__, numbers))
