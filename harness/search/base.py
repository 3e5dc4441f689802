"""The contract that every search back end meets."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar, TypeVar

from harness.batches import batched
from harness.catalog.inventory import Inventory, Stocktake
from harness.errors import BenchError, WorkRemains
from harness.product import PATH_SEPARATOR, Product, lines_of
from harness.snapshot import content_hash
from harness.text import label_key
from harness.validation import Strict

T = TypeVar("T")

FACET_SIZE = 10

_TRUTHS = {"yes": "true", "no": "false"}
_DECIMAL = re.compile(r"-?\d+\.\d+")


class SearchUnavailable(WorkRemains):
    """The engine is down or overloaded. Another try may work, and no model is to blame."""


class QueryRefused(BenchError):
    """The engine refuses one search, as for its length. The model is told so, and can try again."""


@dataclass(frozen=True)
class SearchRequest:
    """Every filter must hold. Text filters are blind to case, and price bounds are included."""

    query: str = ""
    brand: str | None = None
    # One level, at any depth, or several as "A > B".
    category: str | None = None
    price_min: float | None = None
    price_max: float | None = None
    # (name, value) pairs. A list attribute matches on any element.
    attributes: tuple[tuple[str, str], ...] = ()
    limit: int = 10

    @property
    def category_levels(self) -> list[str]:
        return self.category.split(PATH_SEPARATOR) if self.category else []

    def admits(self, product: Product) -> bool:
        """Whether the product passes every filter. The words are not looked at."""
        price, low, high = product.price, self.price_min, self.price_max
        held = {
            (label_key(name), filter_value(each))
            for name, value in (product.attributes.items() if self.attributes else ())
            for each in (value if isinstance(value, list) else [value])
        }
        return (
            (not self.brand or label_key(self.brand) == label_key(product.brand or ""))
            and {*map(label_key, self.category_levels)} <= {*map(label_key, product.categories)}
            and (low is None or (price is not None and price >= low))
            and (high is None or (price is not None and price <= high))
            and all((label_key(name), filter_value(one)) in held for name, one in self.attributes)
        )


@dataclass(frozen=True)
class SearchResult:
    total: int = 0
    hits: tuple[Product, ...] = ()
    # "brand" and "category", each with its commonest values over all matches.
    facets: Mapping[str, Mapping[str, int]] = field(
        default_factory=lambda: {"brand": {}, "category": {}}
    )


def filter_value(value: object) -> str:
    """What the spellings of an attribute's value share: 2, 2.0 and "2"; true and "Yes"."""
    key = label_key(str(value))
    return _TRUTHS.get(key) or (key.rstrip("0").rstrip(".") if _DECIMAL.fullmatch(key) else key)


def commonest(counts: Iterable[tuple[str, int]]) -> dict[str, int]:
    return dict(sorted(counts, key=lambda entry: (-entry[1], entry[0]))[:FACET_SIZE])


class SearchKeys(Strict):
    """The keys that a package's back end takes in the config's `search` section."""


class SearchBackend(ABC):
    """Synchronous, and safe to call from several threads. It never changes the shop's index."""

    # Whether calls wait on a network, so that async code should make them in a thread.
    is_remote = False
    # A package's back end is made as `Backend(keys, workspace)`, with an instance of this class.
    keys: ClassVar[type[SearchKeys]] = SearchKeys

    @abstractmethod
    def search(self, request: SearchRequest) -> SearchResult: ...

    @abstractmethod
    def get(self, ids: Iterable[str]) -> dict[str, Product]:
        """The records that exist, by id."""

    @abstractmethod
    def products(self) -> Iterator[Product]:
        """Every record, in a stable order."""

    @abstractmethod
    def close(self) -> None: ...

    def inventory(self) -> Inventory:
        """The catalog's brands, categories, attributes and words. By default, from `products`."""
        return self._counted

    @cached_property
    def _counted(self) -> Inventory:
        stock = Stocktake()
        for product in self.products():
            stock.add(product)
        inventory = stock.finish()
        inventory.filterable, inventory.columns = list(inventory.attributes), {"id": ["id"]}
        return inventory

    def map_batches(
        self, function: Callable[[list[Product]], T]
    ) -> Generator[tuple[bytes, T], None, None]:
        """Every record, a batch at a time: its JSON Lines, and the function's result for it."""
        return ((lines_of(batch), function(batch)) for batch in batched(self.products()))

    def count(self) -> int:
        return self.inventory().count

    def content_hash(self, volatile_fields: tuple[str, ...]) -> str:
        """What names this state of the catalog. It takes one pass over `products`."""
        if volatile_fields not in self._hashes:
            self._hashes[volatile_fields] = content_hash(self.products(), volatile_fields)
        return self._hashes[volatile_fields]

    @cached_property
    def _hashes(self) -> dict[tuple[str, ...], str]:
        return {}

    def updated_at(self) -> str | None:
        """When the index last changed, where the engine says."""
        return None

    def settings(self) -> dict[str, Any]:
        """The engine's settings that shape results, with no key, address or path."""
        return {}
