"""What a dataset's meta file says of the catalog that it was counted on."""

import hashlib
import heapq
import statistics
from array import array
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from harness.clock import now
from harness.digest import digest
from harness.product import Paths, Product, levels_of, product_in
from harness.validation import Strict

POOL_SIZE = 10_000
FACET_VALUES_KEPT = 50
# Raise it when an unchanged catalog file can give other records.
READING = 2
_HASH_MODULUS = 1 << 64


@dataclass(frozen=True)
class Snapshot:
    record_count: int
    updated_at: str | None
    brands: Counter[str]
    categories: Counter[str]
    prices: Mapping[str, float] | None
    # The ids of up to POOL_SIZE records, in order.
    pool: tuple[str, ...]
    content_hash: str
    snapshot_at: str

    def to_json(self) -> dict[str, Any]:
        return {
            "snapshot_at": self.snapshot_at,
            "updated_at": self.updated_at,
            "content_hash": self.content_hash,
            "reading": READING,
            "record_count": self.record_count,
            "pool_size": len(self.pool),
            "prices": self.prices,
            "facets": {"brand": _facet(self.brands), "category": _facet(self.categories)},
        }


def content_hash(products: Iterable[Product], volatile_fields: Collection[str]) -> str:
    """Return what names a state of the catalog. It is blind to the order of the records."""
    digest_sum = sum(int(digest(_steady(each, volatile_fields)), 16) for each in products)
    return f"{digest_sum % _HASH_MODULUS:016x}"


def hash_of_lines(blocks: Iterable[bytes], volatile_fields: Collection[str]) -> str:
    return content_hash(
        (product_in(line) for block in blocks for line in block.splitlines()), volatile_fields
    )


def take_snapshot(
    products: Sequence[Product],
    seed: int,
    updated_at: str | None,
    volatile_fields: Collection[str] = (),
) -> Snapshot:
    census = Census()
    census.add(counted(products, seed))
    return census.snapshot(content_hash(products, volatile_fields), updated_at)


class Counted(NamedTuple):
    """What one batch of records adds to a census."""

    brands: list[str]
    filed: dict[Paths, int]
    prices: list[float]
    # Each id after its ticket. The highest tickets make the pool.
    tickets: list[tuple[bytes, str]]


def counted(products: Sequence[Product], seed: int) -> Counted:
    return Counted(
        [product.brand for product in products if product.brand],
        dict(Counter(product.category_paths for product in products)),
        [product.price for product in products if product.price is not None],
        [(hashlib.sha256(f"{seed}/{each.id}".encode()).digest(), each.id) for each in products],
    )


class Census:
    """Builds a Snapshot a batch at a time. The pool doesn't depend on the order of the records."""

    def __init__(self) -> None:
        self._brands: Counter[str] = Counter()
        self._filed: Counter[Paths] = Counter()
        self._prices = array("d")
        self._drawn: list[tuple[bytes, str]] = []

    def add(self, batch: Counted) -> None:
        self._brands.update(batch.brands)
        self._filed.update(batch.filed)
        self._prices.extend(batch.prices)
        drawn = self._drawn
        for ticket in batch.tickets:
            (heapq.heappush if len(drawn) < POOL_SIZE else heapq.heappushpop)(drawn, ticket)

    @property
    def pool(self) -> tuple[str, ...]:
        return tuple(sorted(product_id for _, product_id in self._drawn))

    def snapshot(self, content_hash: str, updated_at: str | None) -> Snapshot:
        categories: Counter[str] = Counter()
        for paths, products_there in self._filed.items():
            categories.update(dict.fromkeys(levels_of(paths), products_there))
        return Snapshot(
            record_count=self._filed.total(),
            updated_at=updated_at,
            brands=self._brands,
            categories=categories,
            prices=_price_statistics(self._prices),
            pool=self.pool,
            content_hash=content_hash,
            snapshot_at=now(),
        )


def _facet(counts: Counter[str]) -> dict[str, Any]:
    commonest = sorted(counts.items(), key=lambda item: (-item[1], item[0]))
    return {"distinct": len(counts), "commonest": dict(commonest[:FACET_VALUES_KEPT])}


def _price_statistics(prices: Sequence[float]) -> dict[str, float] | None:
    if not prices:
        return None
    return {
        "count": len(prices),
        "min": min(prices),
        "median": round(statistics.median(prices), 2),
        "mean": round(statistics.fmean(prices), 2),
        "max": max(prices),
    }


class Anchor(Strict):
    """A record that cases rest on. The name and price are there to say what changed."""

    name: str
    price: float | None = None
    digest: str


def _steady(product: Product, volatile_fields: Collection[str]) -> dict[str, Any]:
    """The record without the attributes that change by the day."""
    content = product.to_json()
    for key in volatile_fields:
        content["attributes"].pop(key, None)
    return content


def anchor_of(product: Product, volatile_fields: Collection[str]) -> Anchor:
    content = _steady(product, volatile_fields)
    return Anchor(name=product.name, price=product.price, digest=digest(content, length=12))
