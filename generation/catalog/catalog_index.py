"""An index of every record in the catalog, for counting a case's matches exactly.

Its tables only find candidates. `metrics.matching`, which also scores the run, tests each one.
"""

import sys
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property, lru_cache, partial, reduce
from itertools import chain, islice
from typing import IO

import numpy as np
from numpy.typing import NDArray

from generation.catalog.columns import Column
from generation.catalog.letters import StoredTexts
from generation.catalog.packed import PackedTexts, Spool
from generation.catalog.packed import Rows as Rows
from generation.catalog.postings import Postings
from generation.catalog.record_batch import RecordBatch
from generation.catalog.titles import Titles
from harness.product import Paths, Product, ShopProfile, product_in
from harness.text import stems
from metrics.matching import Constraints, PriceRange, in_category, on_topic
from metrics.product_names import Namer, name_parts

# Below this share of the catalog, reading rows one by one is quicker than scanning them all.
_FEW_ROWS = 0.07
# Past this, a table of every row is quicker than a search for each.
_MANY_ROWS = 3_000

# A thread that reads lines waits for its turn after each block, so blocks are large.
_BLOCK_BYTES = 3_000_000
_NO_VALUES = Column()

_Label = tuple[str, ...]


def rows_of(places: Iterable[int]) -> Rows:
    return np.array(sorted(set(places)), dtype=np.int32)


def among(rows: Rows, others: Rows) -> NDArray[np.bool_]:
    """Which of `rows` are in `others`, which is quick for few rows however many the others."""
    if not len(others):
        return np.zeros(len(rows), dtype=bool)
    if len(rows) > _MANY_ROWS:
        is_other = np.zeros(max(rows.max(), others[-1]) + 1, dtype=np.bool_)
        is_other[others] = True
        return is_other[rows]
    found: NDArray[np.bool_] = others[np.searchsorted(others, rows) % len(others)] == rows
    return found


def both(first: Rows, second: Rows) -> Rows:
    few, many = sorted((first, second), key=len)
    return few[among(few, many)]


def without(rows: Rows, others: Rows) -> Rows:
    return rows[~among(rows, others)]


def spread(rows: Rows, most: int) -> Rows:
    """Return at most `most` rows, evenly spaced."""
    return rows[:: len(rows) // most + 1]


def either(groups: Iterable[Rows]) -> Rows:
    listed = [rows for rows in groups if len(rows)] or [rows_of(())]
    if len(listed) == 1:
        return listed[0]
    # This sort merges runs, which is many times quicker than `np.unique`.
    merged = np.sort(np.concatenate(listed), kind="stable")
    return merged[np.concatenate(([True], merged[1:] != merged[:-1]))]


class CatalogIndex:
    """Records and their texts are kept in scratch files, so that a large catalog fits in memory."""

    def __init__(self, shop: ShopProfile, spool: IO[bytes], text_spool: IO[bytes]) -> None:
        self.shop = shop
        self.namer = Namer(shop.language)
        self.names = PackedTexts()
        self.brands: list[str | None] = []
        self.row_of: dict[str, int] = {}
        self._records = Spool(spool)
        self._prices = array("d")
        self._texts = StoredTexts(text_spool)
        self._rows_read_for: Counter[str] = Counter()
        # None for a field whose column is made only if it is asked for.
        self._columns: dict[str, Column | None] = {}
        self._title_facts = array("q")
        self._by_paths: defaultdict[Paths, array[int]] = defaultdict(partial(array, "i"))
        self._by_brand: defaultdict[str | None, array[int]] = defaultdict(partial(array, "i"))
        self._name_keys = Postings()
        self._with_key = lru_cache(maxsize=1_024)(self._name_keys.rows_with)
        self._with_stem = lru_cache(maxsize=256)(self._texts.holding)
        self.product = lru_cache(maxsize=5_000)(self._load)
        self.title = lru_cache(maxsize=20_000)(self._title)
        self.in_category = cache(self._in_category)
        self._names_at = cache(self._new_name_list)
        self.of_brand = cache(self._of_brand)
        self.on_topic = lru_cache(maxsize=4096)(self._on_topic)

    def add(self, lines: bytes, batch: RecordBatch) -> None:
        first = len(self.names)
        for row, (product_id, brand) in enumerate(zip(batch.ids, batch.brands, strict=True), first):
            self.row_of[product_id] = row
            self.brands.append(brand and sys.intern(brand))
            self._by_brand[brand].append(row)
        for paths, places in batch.places_by_paths.items():
            self._by_paths[paths].extend([first + place for place in places])
        for field, cells in batch.cells.items():
            if field not in self._columns:
                self._columns[field] = None if cells is None else Column()
            if cells and (column := self._columns[field]):
                for place, value in cells.items():
                    column.add(first + place, value)
        self.names.extend(batch.names)
        self._prices.extend(batch.prices)
        self._name_keys.add(batch.name_keys)
        self._title_facts.frombytes(batch.titles.tobytes())
        self._texts.extend(batch.letters)
        self._records.extend(lines.splitlines(keepends=True))

    def lines(self) -> Iterator[bytes]:
        """Yield every record's line, many at a time."""
        return (block for _, block in self._records.blocks(_BLOCK_BYTES))

    @cached_property
    def everything(self) -> Rows:
        return np.arange(len(self.names), dtype=np.int32)

    @cached_property
    def titles(self) -> Titles:
        return Titles(np.frombuffer(self._title_facts, dtype=np.int64))

    @cached_property
    def prices(self) -> NDArray[np.float64]:
        return np.array(self._prices)

    @cached_property
    def paths(self) -> dict[tuple[str, ...], Rows]:
        """Each category path, with the records whose path ends there."""
        found = defaultdict(list)
        for paths, rows in self._by_paths.items():
            for path in paths:
                found[path].append(np.array(rows, dtype=np.int32))
        return {path: either(found[path]) for path in sorted(found)}

    @property
    def fields(self) -> Iterable[str]:
        return list(self._columns)

    def column(self, field: str) -> Column:
        if (column := self._columns.get(field, _NO_VALUES)) is None:
            products = map(self._load, range(len(self.names)))
            values = (product.attributes.get(field) for product in products)
            column = self._columns[field] = Column(enumerate(values))
        return column

    def fitting(self, wanted: Constraints) -> Rows:
        categories, brands = wanted.should_contain_categories, wanted.should_contain_brands
        rows = self.on_topic(categories, brands, wanted.keywords_in_results)
        return self.priced(rows, wanted.price_range)

    def priced(self, rows: Rows, budget: PriceRange) -> Rows:
        if budget.min is not None:
            rows = rows[self.prices[rows] >= budget.min]
        if budget.max is not None:
            rows = rows[self.prices[rows] <= budget.max]
        return rows

    def plainly(self, noun: str, rows: Rows) -> Rows:
        """Return the rows whose names say that they are a `noun`."""
        if self.namer.is_english:
            return rows[self.titles.headed_by(rows, [self.namer.head(noun)])]
        return rows_of(row for row in rows.tolist() if self.namer.is_a(self.title(row), noun))

    def named(self, text: str) -> Rows:
        """The records whose brand and name hold every word of the text."""
        found = sorted(map(self._with_key, self.namer.keys(text)), key=len)
        return reduce(both, found) if found else rows_of(())

    def may_mention(self, rows: Rows, wanted: Iterable[str]) -> Rows:
        """Return the rows without those that surely lack one of the stems."""
        for stem in sorted(wanted, key=lambda stem: (-len(stem), stem)):
            self._rows_read_for[stem] += len(rows)
            if self._rows_read_for[stem] < len(self.names) * _FEW_ROWS:
                rows = self._texts.holding_among(rows, stem)
            else:
                rows = both(rows, self._with_stem(stem))
        return rows

    def having(self, rows: Rows, keywords: Sequence[str], most: int | None = None) -> Rows:
        """Return the rows that have every keyword, or only `most` of them."""
        if not keywords:
            return rows
        # A record's categories are a part of its text, so those that they settle go unread.
        sure = both(rows, self._filed_under(list(map(stems, keywords))))
        if most is not None and len(sure) >= most:
            return sure[:most]
        likely = self.may_mention(without(rows, sure), stems(" ".join(keywords))).tolist()
        wanted = Constraints(keywords_in_results=tuple(keywords))
        found = (row for row in likely if on_topic(self.product(row), wanted))
        return either([sure, rows_of(islice(found, most and most - len(sure)))])

    def _filed_under(self, keywords: list[tuple[str, ...]]) -> Rows:
        """Return the rows on a path whose labels hold every stem."""
        wanted = set(chain.from_iterable(keywords))
        filed = (rows for held, rows in self._path_stems if wanted <= held)
        return either(filed if all(keywords) else ())

    @cached_property
    def _path_stems(self) -> list[tuple[frozenset[str], Rows]]:
        return [(frozenset(stems(" ".join(path))), rows) for path, rows in self.paths.items()]

    def _load(self, row: int) -> Product:
        return product_in(self._records.read(row))

    def _title(self, row: int) -> str:
        return name_parts(self.names[row], self.brands[row]).title

    def _on_topic(
        self, categories: tuple[str, ...], brands: tuple[str, ...], keywords: tuple[str, ...]
    ) -> Rows:
        if keywords:
            broader = self.on_topic(categories, brands, keywords[:-1] if len(keywords) < 3 else ())
            return self.having(broader, keywords)
        rows = either(map(self.in_category, categories)) if categories else self.everything
        return both(rows, either(map(self.of_brand, brands))) if brands else rows

    def _in_category(self, category: str) -> Rows:
        label = _label(category)
        through = self._paths_through.get(label, ())
        filed = either(rows for path in through for rows in self._by_labels[path])
        # A record with no category, or whose path stops above this one, goes by its name.
        above = {(), *(path[:depth] for path in through for depth in range(path.index(label) + 1))}
        by_name = either(self._names_at(path).holding(category) for path in above)
        unfiled = without(by_name, filed).tolist()
        judged = (row for row in unfiled if in_category(self.product(row), category, self.shop))
        return either([filed, rows_of(judged)])

    def _of_brand(self, brand: str) -> Rows:
        labelled = self._by_squashed_brand.get(_squashed(brand), [])
        wanted = Constraints(should_contain_brands=(brand,))
        by_name = self._unbranded.holding(brand).tolist()
        judged = (row for row in by_name if on_topic(self.product(row), wanted))
        return either([*labelled, rows_of(judged)])

    @cached_property
    def _unbranded(self) -> "_NameList":
        return _NameList(self.names, rows_of(self._by_brand.get(None, ())))

    @cached_property
    def _by_labels(self) -> dict[tuple[_Label, ...], list[Rows]]:
        """`paths`, blind to spelling. The empty path has the records with none."""
        found: dict[tuple[_Label, ...], list[Rows]] = defaultdict(list)
        found[()].append(rows_of(self._by_paths.get((), ())))
        for path, rows in self.paths.items():
            found[tuple(map(_label, path))].append(rows)
        return found

    @cached_property
    def _paths_through(self) -> dict[_Label, list[tuple[_Label, ...]]]:
        found = defaultdict(list)
        for path in self._by_labels:
            for label in path:
                found[label].append(path)
        return found

    @cached_property
    def _by_squashed_brand(self) -> dict[str, list[Rows]]:
        found = defaultdict(list)
        for brand, rows in self._by_brand.items():
            if brand is not None:
                found[_squashed(brand)].append(np.array(rows, dtype=np.int32))
        return found

    def _new_name_list(self, path: tuple[_Label, ...]) -> "_NameList":
        return _NameList(self.names, either(self._by_labels.get(path, ())))


class _NameList:
    """Some records' names as one string, which is far quicker to search than a list."""

    def __init__(self, names: Sequence[str], rows: Rows) -> None:
        squashed = [_squashed(names[row]) for row in rows.tolist()]
        self._rows = rows
        self._text = "\n".join(squashed)
        self._ends = np.cumsum([len(name) + 1 for name in squashed])

    def holding(self, phrase: str) -> Rows:
        wanted, starts, start = _squashed(phrase), [], -1
        while (start := self._text.find(wanted, start + 1)) >= 0:
            starts.append(start)
        return rows_of(self._rows[np.searchsorted(self._ends, starts, side="right")].tolist())


def _label(level: str) -> _Label:
    return stems(level) or (level,)


def _squashed(text: str) -> str:
    """The stems run together: a name that has a word must have its stem in here."""
    return "".join(stems(text)) or text
