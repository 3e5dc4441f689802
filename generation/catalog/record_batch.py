"""What the catalog's index needs of each record, worked out a batch at a time in any process."""

import math
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from generation.catalog.facts import is_askable
from generation.catalog.letters import letters_of
from generation.catalog.postings import KeyHashes, NameKeys
from generation.catalog.titles import TitleFacts, title_facts
from harness.catalog.price_columns import is_rival_price
from harness.product import Paths, Product
from harness.snapshot import Counted, counted
from metrics.product_names import Namer


class RecordBatch(NamedTuple):
    """Each list has an item for each record. A place is a record's number in the batch."""

    ids: list[str]
    names: list[str]
    brands: list[str | None]
    prices: list[float]
    letters: list[bytes]
    name_keys: KeyHashes
    titles: TitleFacts
    places_by_paths: dict[Paths, list[int]]
    # Each field with its values by place, or with none if no condition is likely to read it.
    cells: dict[str, dict[int, Any] | None]
    counted: Counted


@dataclass
class BatchReader:
    language: str
    seed: int

    @cached_property
    def _namer(self) -> Namer:
        return Namer(self.language)

    @cached_property
    def _name_keys(self) -> NameKeys:
        return NameKeys(self._namer)

    def __call__(self, products: list[Product]) -> RecordBatch:
        places_by_paths = defaultdict(list)
        for place, product in enumerate(products):
            places_by_paths[product.category_paths].append(place)
        return RecordBatch(
            ids=[product.id for product in products],
            names=[product.name for product in products],
            brands=[product.brand for product in products],
            prices=[math.nan if each.price is None else each.price for each in products],
            letters=list(map(letters_of, products)),
            name_keys=self._name_keys.of(products),
            titles=title_facts(products, self._namer),
            places_by_paths=places_by_paths,
            cells=_cells(products),
            counted=counted(products, self.seed),
        )


def _cells(products: list[Product]) -> dict[str, dict[int, Any] | None]:
    cells: dict[str, dict[int, Any] | None] = {}
    for place, product in enumerate(products):
        for field, value in product.attributes.items():
            if field not in cells:
                cells[field] = {} if is_askable(field) or is_rival_price(field) else None
            if (by_place := cells[field]) is not None:
                by_place[place] = value
    return cells
