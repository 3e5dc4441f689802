"""A catalog by row number, as the matcher reads it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, reduce
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from generation.catalog.catalog_index import Rows, both, rows_of
from generation.catalog.columns import Column
from generation.catalog.letters import letters_of, rows_holding
from generation.catalog.postings import NameKeys, Postings
from generation.catalog.titles import LazyTitles, Titles
from harness.product import Paths, Product, ShopProfile
from metrics.conditions import namer_for


class Records(Protocol):
    """A catalog by row number."""

    @property
    def shop(self) -> ShopProfile: ...
    @property
    def names(self) -> Sequence[str]: ...
    @property
    def prices(self) -> NDArray[np.float64]: ...
    @property
    def fields(self) -> Iterable[str]: ...
    @property
    def column(self) -> Callable[[str], Column]: ...
    @property
    def brands(self) -> Sequence[str | None]: ...
    @property
    def row_of(self) -> Mapping[str, int]: ...
    @property
    def paths(self) -> Mapping[tuple[str, ...], Rows]: ...
    @property
    def product(self) -> Callable[[int], Product]: ...
    @property
    def titles(self) -> Titles: ...
    def named(self, text: str) -> Rows: ...
    def may_mention(self, rows: Rows, wanted: Iterable[str]) -> Rows: ...


class LoadedRecords:
    """Records held in memory, which is far quicker to set up than a CatalogIndex."""

    def __init__(self, products: Iterable[Product], shop: ShopProfile) -> None:
        held = list(products)
        self.shop = shop
        self.product = held.__getitem__
        self.names = [product.name for product in held]
        self.brands = [product.brand for product in held]
        self.prices = np.array([product.price for product in held], dtype=np.float64)
        # The rows that have each field.
        self.fields: dict[str, list[int]] = defaultdict(list)
        self.column = cache(self._column)
        self.row_of = {product.id: row for row, product in enumerate(held)}
        by_paths: defaultdict[Paths, list[int]] = defaultdict(list)
        self._namer = namer_for(shop.language)
        name_keys = Postings()
        name_keys.add(NameKeys(self._namer).of(held))
        for row, product in enumerate(held):
            by_paths[product.category_paths].append(row)
            for field in product.attributes:
                self.fields[field].append(row)
        by_path: defaultdict[tuple[str, ...], list[int]] = defaultdict(list)
        for paths, rows in by_paths.items():
            for path in paths:
                by_path[path] += rows
        self.paths = {path: rows_of(rows) for path, rows in by_path.items()}
        self.titles = LazyTitles(len(held), self.product, self._namer)
        self._with_key = cache(name_keys.rows_with)
        self._letters = cache(lambda row: letters_of(held[row]))

    def named(self, text: str) -> Rows:
        found = sorted(map(self._with_key, self._namer.keys(text)), key=len)
        return reduce(both, found) if found else rows_of(())

    def may_mention(self, rows: Rows, wanted: Iterable[str]) -> Rows:
        for stem in wanted:
            rows = rows_holding(rows, stem, self._letters)
        return rows

    def _column(self, field: str) -> Column:
        rows = self.fields.get(field, ())
        return Column((row, self.product(row).attributes[field]) for row in rows)
