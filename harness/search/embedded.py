"""Search over a catalog file, on tantivy."""

import os
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import suppress
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, TypeVar

from tantivy import FieldType, Index, Query

from harness.catalog.inventory import Inventory
from harness.config.app import AppConfig
from harness.digest import digest
from harness.errors import BenchError
from harness.locks import is_writable
from harness.product import Product, products_in
from harness.scratch import scratch_folder
from harness.search import index_files
from harness.search.base import FACET_SIZE, SearchBackend, SearchRequest, SearchResult, commonest
from harness.search.documents import attribute_term, id_term
from harness.search.lexicon import Lexicon
from harness.search.word_query import WordMatcher, WordMatchers, all_of, any_of, text_query
from harness.text import label_key
from harness.workers import parallel_map
from harness.workspace import Workspace

T = TypeVar("T")

# Raise it when the same request over the same products could give other hits.
_REVISION = 1
_HASH_LENGTH = 16
_BLOCK_BYTES = 1 << 20
# Each takes about 100 MB.
_WORKERS = 2
_USUAL_LINE_BYTES = 1 << 12


class _Facet:
    """The values of a field that the index holds as numbers."""

    def __init__(self, values: Iterable[str]) -> None:
        self.values = list(values)
        self.numbers: dict[str, list[int]] = {}
        for number, value in enumerate(self.values):
            self.numbers.setdefault(label_key(value), []).append(number)


class EmbeddedSearch(SearchBackend):
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._inventory = index_files.read_inventory(folder)
        index = Index.open(str(folder))
        index.config_reader(reload_policy="manual")
        self._schema, self._searcher = index.schema, index.searcher()
        # Read and not mapped, or each page that a hit touched would stay in this process's memory.
        self._file = (folder / index_files.PRODUCTS_FILE).open("rb", buffering=0)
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
        self._product_at = lru_cache(maxsize=5_000)(self._read)
        # Models and repeated runs send the same searches again and again.
        self._cached_search = lru_cache(maxsize=1_000)(self._search)

    def search(self, request: SearchRequest) -> SearchResult:
        return self._cached_search(request)

    def get(self, ids: Iterable[str]) -> dict[str, Product]:
        terms = [id_term(product_id) for product_id in ids]
        hits = self._top(Query.term_set_query(self._schema, "id", terms), len(terms))
        return {product.id: product for product in hits}

    def products(self) -> Iterator[Product]:
        for lines in self._blocks():
            yield from _products_in(lines, self._folder)

    def map_batches(
        self, function: Callable[[list[Product]], T]
    ) -> Generator[tuple[bytes, T], None, None]:
        return parallel_map(partial(_on_lines, function, self._folder), self._blocks(), _WORKERS)

    def inventory(self) -> Inventory:
        return self._inventory

    def content_hash(self, volatile_fields: tuple[str, ...]) -> str:
        """An index never changes, so its hash is kept beside it."""
        kept = self._folder / f"hash-{digest(volatile_fields, 8)}"
        with suppress(OSError, ValueError):
            if len(found := kept.read_text(encoding="ascii")) == _HASH_LENGTH:
                return found
        found = super().content_hash(volatile_fields)
        with suppress(OSError):
            kept.write_text(found, encoding="ascii")
        return found

    def settings(self) -> dict[str, Any]:
        return {"revision": _REVISION}

    def close(self) -> None:
        self._file.close()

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
            term = attribute_term(self._attribute_names.get(label_key(name), ""), value)
            yield Query.term_query(self._schema, "attribute", term, "basic")

    def _facet_filter(self, field: str, value: str) -> Query:
        numbers = self._facets[field].numbers.get(label_key(value), [])
        return any_of(Query.term_query(self._schema, field, number, "basic") for number in numbers)

    def _top(self, query: Query, limit: int) -> tuple[Product, ...]:
        hits = self._searcher.search(query, limit, count=False).hits if limit else []
        offsets = self._searcher.fast_field_values("offset", [address for _, address in hits])
        return tuple(map(self._product_at, offsets))

    def _read(self, offset: int) -> Product:
        line = self._lines_at(offset, _USUAL_LINE_BYTES).partition(b"\n")[0]
        if not (found := _products_in(line, self._folder)):
            raise _damaged(self._folder)
        return found[0]

    def _blocks(self) -> Iterator[bytes]:
        offset = 0
        while lines := self._lines_at(offset, _BLOCK_BYTES):
            offset += len(lines)
            yield lines

    def _lines_at(self, offset: int, size: int) -> bytes:
        """Return whole lines of about that size, and at least one unless the file has ended."""
        block = os.pread(self._file.fileno(), size, offset)
        end = block.rfind(b"\n") + 1
        return block[:end] if end or len(block) < size else self._lines_at(offset, size * 8)


def _products_in(lines: bytes, folder: Path) -> list[Product]:
    try:
        return products_in(lines)
    except ValueError as error:
        raise _damaged(folder) from error


def _on_lines(function: Callable[[list[Product]], T], folder: Path, lines: bytes) -> T:
    return function(_products_in(lines, folder))


def connect(config: AppConfig, workspace: Workspace) -> EmbeddedSearch:
    return open_index(workspace.path(config.search.path or ""), config, workspace)


def open_index(
    catalog: Path, config: AppConfig, workspace: Workspace, source: index_files.Source | None = None
) -> EmbeddedSearch:
    """`source` reads a file that is no shop's export, such as a snapshot."""
    indexes = workspace.results_dir / "indexes"
    if is_writable(indexes / "any"):
        return _opened(index_files.index_folder(catalog, config, indexes, source))
    # Tantivy writes a lock file even to read. An open index outlives its folder.
    with scratch_folder() as scratch:
        return _opened(index_files.index_folder(catalog, config, scratch, source))


def _opened(folder: Path) -> EmbeddedSearch:
    try:
        return EmbeddedSearch(folder)
    except (OSError, ValueError, TypeError) as error:
        raise _damaged(folder) from error


def _damaged(folder: Path) -> BenchError:
    return BenchError(
        f"The search index in {folder} is damaged. Remove that folder, and it is built again."
    )
