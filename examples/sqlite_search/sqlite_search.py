import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing

from harness.errors import BenchError
from harness.product import Product
from harness.search.base import SearchBackend, SearchKeys, SearchRequest, SearchResult
from harness.workspace import Workspace


class SqliteKeys(SearchKeys):
    database: str
    table: str = "products"


class SqliteSearch(SearchBackend):
    """Substring search over a small table of id, name, brand, category and price."""

    keys = SqliteKeys

    def __init__(self, keys: SqliteKeys, workspace: Workspace) -> None:
        address = (workspace.root / keys.database).resolve().as_uri() + "?mode=ro"
        table = keys.table.replace('"', '""')
        query = f'SELECT id, name, brand, category, price FROM "{table}" ORDER BY id'
        try:
            with closing(sqlite3.connect(address, uri=True)) as database:
                rows = database.execute(query).fetchall()
        except sqlite3.Error as error:
            raise BenchError(f"{keys.database} can't be read: {error}.") from error
        self._products = {
            str(key): Product(str(key), name, "", brand, ((category,),) if category else (), price)
            for key, name, brand, category, price in rows
        }

    def search(self, request: SearchRequest) -> SearchResult:
        found = [product for product in self.products() if _matches(product, request)]
        brands = Counter(product.brand for product in found if product.brand)
        categories = Counter(level for product in found for level in product.categories)
        facets = {
            "brand": dict(brands.most_common(10)),
            "category": dict(categories.most_common(10)),
        }
        return SearchResult(len(found), tuple(found[: request.limit]), facets)

    def get(self, ids: Iterable[str]) -> dict[str, Product]:
        return {key: self._products[key] for key in ids if key in self._products}

    def products(self) -> Iterator[Product]:
        return iter(self._products.values())

    def close(self) -> None:
        pass


def _matches(product: Product, request: SearchRequest) -> bool:
    brand, levels = (product.brand or "").lower(), [level.lower() for level in product.categories]
    text = " ".join([product.name.lower(), brand, *levels])
    low, high, price = request.price_min, request.price_max, product.price
    return (
        all(word in text for word in request.query.lower().split())
        and (not request.brand or request.brand.lower() == brand)
        and all(level.lower() in levels for level in request.category_levels)
        and (low is None or (price is not None and price >= low))
        and (high is None or (price is not None and price <= high))
        and not request.attributes  # these products have none
    )
