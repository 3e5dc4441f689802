"""Search over a catalog file, on tantivy."""

import json
import mmap
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

from tantivy import FieldType, Index, Query

from harness.catalog.inventory import Inventory
from harness.config.app import AppConfig
from harness.errors import BenchError
from harness.product import Product
from harness.search import index_files
from harness.search.base import FACET_SIZE, SearchBackend, SearchRequest, SearchResult, commonest
from harness.search.lexicon import Lexicon
from harness.search.word_query import WordMatcher, WordMatchers, all_of, any_of, text_query
from harness.text import label_key
from harness.workspace import Workspace

# Raise it when the same request over the same products could give other hits.
_REVISION = 1
_BYTES_HELD = 1 << 24


class _Facet:
    """The values of a field that the index holds as numbers."""

    def __init__(self, values: Iterable[str]) -> None:
        self.values = list(values)
        self.numbers: dict[str, list[int]] = {}
        for number, value in enumerate(self.values):
            self.numbers.setdefault(label_key(value), []).append(number)


class EmbeddedSearch(SearchBackend):
    def __init__(self, folder: Path) -> None:
        self._inventory = index_files.read_inventory(folder)
        index = Index.open(str(folder))
        index.config_reader(reload_policy="manual")
        self._schema, self._searcher = index.schema, index.searcher()
        with (folder / index_files.PRODUCTS_FILE).open("rb") as file:
            self._lines = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        self._words = WordMatchers(self._schema, self._searcher, Lexicon(folder))
        self._facets = {
            "brand": _Facet(self._inventory.brands),
            "category": _Facet(self._inventory.categories),
        }
        self._counting: dict[str, Any] = {
            name: {"terms": {"field": name, "size": FACET_SIZE, "segment_size": 100_000}}
            for name in self._facets
        }
        self._counting["total"] = {"value_count": {"field": "offset"}}
        self._attribute_names = {label_key(name): name for name in self._inventory.filterable}
        self._product_at = lru_cache(maxsize=20_000)(lambda offset: self._read(offset)[0])
        # Models and repeated runs send the same searches again and again.
        self._cached_search = lru_cache(maxsize=2_000)(self._search)

    def search(self, request: SearchRequest) -> SearchResult:
        return self._cached_search(request)

    def get(self, ids: Iterable[str]) -> dict[str, Product]:
        terms = [index_files.id_term(product_id) for product_id in ids]
        hits = self._top(Query.term_set_query(self._schema, "id", terms), len(terms))
        return {product.id: product for product in hits}

    def products(self) -> Iterator[Product]:
        offset = 0
        while offset < len(self._lines):
            stop = min(offset + _BYTES_HELD, len(self._lines))
            while offset < stop:
                product, offset = self._read(offset)
                yield product
            # Or one pass would leave the whole file in this process's memory.
            self._lines.madvise(mmap.MADV_DONTNEED)

    def inventory(self) -> Inventory:
        return self._inventory

    def settings(self) -> dict[str, Any]:
        return {"revision": _REVISION}

    def close(self) -> None:
        self._lines.close()

    def _search(self, request: SearchRequest) -> SearchResult:
        filters = [Query.const_score_query(query, 0.0) for query in self._filters(request)]

        def query(match: WordMatcher) -> Query:
            return all_of([text_query(request.query, match), *filters])

        counted = self._searcher.aggregate(query(self._words.unranked), self._counting)
        total = int(counted["total"]["value"])
        # Exact matches come first, and are far cheaper to rank alone when they fill the page.
        wanted = min(request.limit, total)
        if len(hits := self._top(query(self._words.exact), wanted)) < wanted:
            hits = self._top(query(self._words.forgiving), wanted)
        facets = {
            name: commonest(
                (facet.values[int(bucket["key"])], bucket["doc_count"])
                for bucket in counted[name]["buckets"]
            )
            for name, facet in self._facets.items()
        }
        return SearchResult(total, hits, facets)

    def _filters(self, request: SearchRequest) -> Iterator[Query]:
        if request.brand:
            yield self._facet_filter("brand", request.brand)
        for level in request.category_levels:
            yield self._facet_filter("category", level)
        low, high = request.price_min, request.price_max
        if low is not None or high is not None:
            bounds = float(low or 0), float("inf") if high is None else float(high)
            yield Query.range_query(self._schema, "price", FieldType.Float, *bounds)
        for name, value in request.attributes:
            term = index_files.attribute_term(self._attribute_names.get(label_key(name), ""), value)
            yield Query.term_query(self._schema, "attribute", term, "basic")

    def _facet_filter(self, field: str, value: str) -> Query:
        numbers = self._facets[field].numbers.get(label_key(value), [])
        return any_of(Query.term_query(self._schema, field, number, "basic") for number in numbers)

    def _top(self, query: Query, limit: int) -> tuple[Product, ...]:
        hits = self._searcher.search(query, limit, count=False).hits if limit else []
        offsets = self._searcher.fast_field_values("offset", [address for _, address in hits])
        return tuple(map(self._product_at, offsets))

    def _read(self, offset: int) -> tuple[Product, int]:
        """The product at an offset, and the next one's offset."""
        end = self._lines.find(b"\n", offset) + 1
        return Product.from_json(json.loads(self._lines[offset:end])), end


def connect(config: AppConfig, workspace: Workspace) -> EmbeddedSearch:
    catalog = workspace.path(config.search.path or "")
    indexes = workspace.results_dir / "indexes"
    folder = index_files.index_folder(catalog, config, indexes)
    try:
        return EmbeddedSearch(folder)
    except (OSError, ValueError) as error:
        raise BenchError(
            f"The search index in {folder} is damaged. Remove that folder, and it is built again."
        ) from error
