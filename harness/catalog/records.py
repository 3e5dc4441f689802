"""Turns flat records into Products, for files and hosted indexes alike."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from harness.catalog.categories import are_paths, are_slashed, category_paths, listed, unslashed
from harness.catalog.cleaning import attribute_value, label, plain_text
from harness.catalog.columns import FIELDS, Columns
from harness.catalog.prices import PriceReader
from harness.product import Paths, Product
from harness.tables import Row, limits

_LISTS_SURVEYED = 5_000
# Algolia's convention keeps the same path twice. The one that isn't used is no attribute.
_TWIN_PATHS = ("categories", *(f"hierarchicalCategories.lvl{level}" for level in range(10)))
_COMMA_NUMBER = re.compile(r"-?\d+,\d+")


class Survey:
    """What a first look at the rows shows."""

    def __init__(self, rows: Iterable[Row], source: object) -> None:
        # Those with a value in some row, in the order first seen.
        self.filled: dict[str, None] = {}
        self._sample: list[Mapping[str, Any]] = []
        for row in rows:
            if len(self._sample) < _LISTS_SURVEYED:
                self._sample.append(row.values)
            if row.values.keys() <= self.filled.keys():
                continue
            for column in row.values:
                if column not in self.filled and row.values[column] not in (None, "", []):
                    self.filled[column] = None
            if len(self.filled) > limits.MAX_COLUMNS:
                raise limits.past_limit(source, limits.MAX_COLUMNS, "distinct fields")

    def lists_are_paths(self, columns: Columns) -> bool:
        if len(columns["categories"]) != 1:  # with a column for each level, a list is of peers
            return False
        (column,) = columns["categories"]
        return are_paths([listed(values.get(column)) for values in self._sample])

    def slashes_part_levels(self, columns: Columns) -> bool:
        return are_slashed(row.get(name) for row in self._sample for name in columns["categories"])


@lru_cache(maxsize=limits.MAX_COLUMNS)
def attribute_name(column: str) -> str:
    """A column that was passed over must not shadow the field of the same name."""
    name = plain_text(column)
    return f"other_{name}" if name.lower() in FIELDS else name


@dataclass
class ProductReader:
    columns: Columns
    prices: PriceReader
    lists_are_paths: bool
    slashes_part_levels: bool = False

    def __post_init__(self) -> None:
        self._known_paths: dict[str, Paths] = {}
        self._used = {column for found in self.columns.values() for column in found}
        if not self._used.isdisjoint(_TWIN_PATHS):
            self._used.update(_TWIN_PATHS)

    def product(self, row: Row) -> Product:
        """Its id or name may be blank."""
        values = row.values
        cells = [values.get(column) for column in self.columns["categories"]]
        return Product(
            id=self._text("id", values),
            name=self._text("name", values),
            description=self._text("description", values),
            brand=next((label(values.get(name)) for name in self.columns["brand"]), "") or None,
            category_paths=self._paths(cells),
            price=self.prices.first(row, self.columns["price"]),
            attributes={
                attribute_name(column): value
                for column, cell in values.items()
                if column not in self._used and (value := self._attribute(cell)) is not None
            },
        )

    def _attribute(self, cell: Any) -> Any:
        """1,5 is a number where the prices have decimal commas. Elsewhere it may be a list."""
        has_comma = isinstance(cell, str) and "," in cell
        if has_comma and _COMMA_NUMBER.fullmatch(cell) and self.prices.decimal == ",":
            cell = cell.replace(",", ".")
        return attribute_value(cell)

    def _paths(self, cells: list[Any]) -> Paths:
        """Many products share their category cells, so each combination is read once."""
        key = repr(cells)
        if key not in self._known_paths:
            cells = list(map(unslashed, cells)) if self.slashes_part_levels else cells
            self._known_paths[key] = category_paths(cells, self.lists_are_paths)
        return self._known_paths[key]

    def _text(self, field: str, values: Mapping[str, Any]) -> str:
        for column in self.columns[field]:
            if text := plain_text(values.get(column)):
                return text
        return ""
