"""Finding every record that meets a list of conditions, without testing the whole catalog.

The index settles only the plainest records. The conditions' own tests decide the rest.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property, lru_cache
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from generation.catalog.catalog_index import Rows, among, either, rows_of
from generation.catalog.records import Records
from harness.catalog.price_columns import is_rival_price
from harness.product import PATH_SEPARATOR, Product
from harness.text import stems, terms
from metrics.conditions import (
    Brand,
    Choice,
    Condition,
    Flag,
    Named,
    Number,
    OfType,
    Price,
    Words,
    meets,
    namer_for,
    same_brand,
)
from metrics.matching import by_paths
from metrics.product_values import (
    COLOUR,
    MEASURED_IN_NAMES,
    may_be_measured,
    number_of,
    options_of,
    price_span,
)

# In this order, a list of conditions gives the least of their verdicts.
_UNTESTED, _FAILS, _UNSURE, _MEETS = -1, 0, 1, 2
_CODES = {False: _FAILS, None: _UNSURE, True: _MEETS}
_Verdicts = NDArray[np.int8]
_ROWS_IN_A_SHARE, _MOST_SHARES = 1_000, 8


class Found(NamedTuple):
    matches: Rows
    unsure: Rows

    @property
    def possible(self) -> Rows:
        return either(self)


class Matcher:
    def __init__(self, records: Records) -> None:
        self.records = records
        self.shop = records.shop
        self.product = records.product
        self._pools: dict[OfType | None, _Pool] = {}
        self._find = lru_cache(maxsize=256)(self._search)

    @cached_property
    def ids(self) -> list[str]:
        ids = [""] * len(self.records.brands)
        for product_id, row in self.records.row_of.items():
            ids[row] = product_id
        return ids

    def find(self, conditions: Iterable[Condition]) -> Found:
        return self._find(tuple(conditions))

    def are_more_than(self, most: int, conditions: Sequence[Condition]) -> bool:
        """Whether more records than that may match. A name's are tested only until it is clear."""
        if (rows := self._bearing_name(conditions)) is None or len(rows) <= most:
            return len(self.find(conditions).possible) > most
        tested = (meets(self.product(row), conditions, self.shop) for row in rows.tolist())
        return any(islice((True for verdict in tested if verdict is not False), most, None))

    def are_more_unsure_than(self, most: float, of_type: OfType) -> bool:
        """Whether more records than that are in doubt. They are tested only until it is clear."""
        if of_type not in self._pools and not of_type.unsure_ids:
            for pool in self._growing_pool(of_type):
                if np.count_nonzero(pool.verdicts == _UNSURE) > most:
                    return True
            self._pools[of_type] = pool
        return len(self.find([of_type]).unsure) > most

    def ids_of(self, rows: Rows) -> list[str]:
        return sorted(self.ids[row] for row in rows.tolist())

    def prices(self, conditions: Sequence[Condition], rows: Rows) -> NDArray[np.float64]:
        """Return the lowest and the highest price of rows that the conditions found, or NaN."""
        pool = self._pool(_type_in(conditions))
        return pool.spans[:, np.searchsorted(pool.rows, rows)]

    def _search(self, conditions: tuple[Condition, ...]) -> Found:
        if (rows := self._bearing_name(conditions)) is not None:
            tested = (meets(self.product(row), conditions, self.shop) for row in rows.tolist())
            verdicts = np.array([_CODES[verdict] for verdict in tested], dtype=np.int8)
        else:
            pool = self._pool(of_type := _type_in(conditions))
            rows, verdicts = pool.rows, pool.verdicts
            rest = (condition for condition in conditions if condition is not of_type)
            for condition in sorted(rest, key=lambda c: (c.kind != "price", c.kind != "brand")):
                verdicts = np.minimum(verdicts, self._verdicts(pool, condition, verdicts))
        return Found(rows[verdicts == _MEETS], rows[verdicts == _UNSURE])

    def _bearing_name(self, conditions: Sequence[Condition]) -> Rows | None:
        """Return the rows that may have the name and the brand, or None if no name is given."""
        if (name := next((c for c in conditions if isinstance(c, Named)), None)) is None:
            return None
        rows = self.records.named(name.value)
        for brand in (c for c in conditions if isinstance(c, Brand) and not c.negated):
            rows = rows[self._may_be_of(brand, rows)]
        return rows

    def _verdicts(self, pool: "_Pool", condition: Condition, so_far: _Verdicts) -> _Verdicts:
        """Tests only the rows that are still in question, and each of them once."""
        if isinstance(condition, Price):
            return _within(condition.min or 0, condition.max, *pool.spans)
        if isinstance(condition, Number):
            values = self._numbers(pool, condition.field, so_far > _FAILS)
            return _within(condition.min, condition.max, values, values)
        if (known := pool.tested.get(condition)) is None:
            known = pool.tested[condition] = np.full(len(pool.rows), _UNTESTED, dtype=np.int8)
            if isinstance(condition, Brand):
                known[~self._may_be_of(condition, pool.rows)] = _CODES[condition.negated]
                is_labelled = self._label_verdicts(condition.value)[self._labels[1][pool.rows]]
                known[is_labelled == _MEETS] = _CODES[not condition.negated]
        places = np.flatnonzero((known == _UNTESTED) & (so_far > _FAILS))
        if len(places):
            known[places] = self._by_index(condition, pool.rows[places])
            places = places[known[places] == _UNTESTED]
        products = map(self.product, pool.rows[places].tolist())
        known[places] = [_CODES[condition.test(product, self.shop)] for product in products]
        return np.maximum(known, _FAILS)

    def _by_index(self, condition: Condition, rows: Rows) -> _Verdicts:
        """The verdicts of the rows that a field's value, or the lack of a word, settles."""
        records = self.records
        if isinstance(condition, Words):
            likely = either(records.may_mention(rows, stems(each)) for each in condition.related)
            return np.where(among(rows, likely), _UNTESTED, _FAILS).astype(np.int8)
        if not isinstance(condition, Flag | Choice):
            return np.full(len(rows), _UNTESTED, dtype=np.int8)
        field, column = condition.field, records.column(condition.field)

        def verdict(value: Any) -> int:
            return _CODES[condition.test(Product("", "", attributes={field: value}), self.shop)]

        values = column.each(rows, verdict)
        if isinstance(condition, Choice) and field == COLOUR:
            by_last_part = cache(lambda options: verdict(list(options)))
            for place in np.flatnonzero(column.at(rows) == 0).tolist():
                values[place] = by_last_part(tuple(options_of(self._name_of(rows[place]), field)))
        verdicts = np.array(values, dtype=np.int8)
        # Where the field says no, the record's text may yet say yes.
        if isinstance(condition, Flag):
            said, if_denied = field.replace("_", " "), not condition.value
        elif condition.is_word:
            said, if_denied = condition.value, condition.negated
        else:
            return verdicts
        mentioning = records.may_mention(rows[verdicts == _CODES[if_denied]], stems(said))
        verdicts[among(rows, mentioning)] = _UNTESTED
        return verdicts

    def _numbers(self, pool: "_Pool", field: str, wanted: NDArray[np.bool_]) -> NDArray[np.float64]:
        """Return each row's measurement or NaN. Those that are wanted are read, once."""
        if (known := pool.numbers.get(field)) is None:
            known = pool.numbers[field] = np.full(len(pool.rows), _UNTESTED, dtype=np.float64)
        places = np.flatnonzero((known == _UNTESTED) & wanted)
        rows, column = pool.rows[places], self.records.column(field)
        if field in MEASURED_IN_NAMES:
            names, found = self.records.names, []
            for row, has in zip(rows.tolist(), column.at(rows).tolist(), strict=True):
                if has or may_be_measured(names[row], field):
                    found.append(number_of((self.product if has else self._name_of)(row), field))
                else:
                    found.append(None)
        else:
            found = column.each(
                rows, lambda v: number_of(Product("", "", attributes={field: v}), field)
            )
        known[places] = np.array(found, dtype=np.float64)
        return known

    def _name_of(self, row: int) -> Product:
        """The record with only its name and brand, which is far quicker than reading it all."""
        return Product("", self.records.names[row], brand=self.records.brands[row])

    def _may_be_of(self, brand: Brand, rows: Rows) -> NDArray[np.bool_]:
        by_label = self._label_verdicts(brand.value)[self._labels[1][rows]] > _FAILS
        return by_label | among(rows, self.records.named(brand.value))

    @cached_property
    def _labels(self) -> tuple[list[str | None], Rows]:
        """The distinct brand labels, and the number of each row's label."""
        numbers: dict[str | None, int] = {}
        by_row = [numbers.setdefault(brand, len(numbers)) for brand in self.records.brands]
        return list(numbers), np.array(by_row, dtype=np.int32)

    @cached_property
    def _label_verdicts(self) -> Callable[[str], _Verdicts]:
        labels = self._labels[0]
        squashed = ["".join(stems(label or "")) for label in labels]

        def verdicts(brand: str) -> _Verdicts:
            wanted = "".join(stems(brand))
            return np.array(
                [
                    _CODES[(text in wanted or wanted in text) and same_brand(label, brand)]
                    for label, text in zip(labels, squashed, strict=True)
                ],
                dtype=np.int8,
            )

        return cache(verdicts)

    @cached_property
    def _paths_by_level(self) -> dict[tuple[str, ...], list[tuple[str, ...]]]:
        found = defaultdict(list)
        for path in self.records.paths:
            for level in path:
                found[stems(level)].append(path)
        return found

    def _pool(self, of_type: OfType | None) -> "_Pool":
        if of_type not in self._pools:
            self._pools[of_type] = self._new_pool(of_type)
        return self._pools[of_type]

    def _new_pool(self, of_type: OfType | None) -> "_Pool":
        records = self.records
        if of_type is None:
            rows = np.arange(len(records.brands), dtype=np.int32)
            return _Pool(rows, np.full(len(rows), _MEETS, dtype=np.int8), self._spans)
        if of_type.unsure_ids:
            plain = self._pool(of_type.model_copy(update={"unsure_ids": ()}))
            known = (records.row_of.get(id_) for id_ in of_type.unsure_ids)
            listed = rows_of(row for row in known if row is not None)
            rows = either([plain.rows, listed])
            is_sure = among(rows, plain.rows[plain.verdicts == _MEETS]) & ~among(rows, listed)
            return _Pool(rows, np.where(is_sure, _MEETS, _UNSURE).astype(np.int8), self._spans)
        *_, whole = self._growing_pool(of_type)
        return whole

    def _growing_pool(self, of_type: OfType) -> Iterator["_Pool"]:
        """Yield the pool so far, after each share of its candidates.

        The first are those named as the type but filed elsewhere, the likeliest to be in doubt.
        """
        records = self.records
        filed = either(
            records.paths[path]
            for label in of_type.categories
            for path in self._paths_by_level.get(stems(label.split(PATH_SEPARATOR)[-1]), ())
            if by_paths((path,), label, None)
        )
        named = records.named(namer_for(self.shop.language).head(of_type.noun))
        rows = either([filed, named])
        verdicts = np.full(len(rows), _UNTESTED, dtype=np.int8)
        is_filed = among(rows, filed)
        shares = np.arange(len(rows)) % min(len(rows) // _ROWS_IN_A_SHARE + 1, _MOST_SHARES)
        if shares.any():
            shares[among(rows, records.named(of_type.noun)) & ~is_filed] = -1
        for number in range(shares.min(initial=0), shares.max(initial=0) + 1):
            is_in = shares == number
            found = self._by_titles(of_type, share := rows[is_in], is_filed[is_in])
            places = np.flatnonzero(found == _UNTESTED)
            products = map(self.product, share[places].tolist())
            found[places] = [_CODES[of_type.test(product, self.shop)] for product in products]
            verdicts[is_in] = found
            yield _Pool(rows[verdicts > _FAILS], verdicts[verdicts > _FAILS], self._spans)

    def _by_titles(self, of_type: OfType, rows: Rows, is_filed: NDArray[np.bool_]) -> _Verdicts:
        """`OfType.test` for the rows that their filing and the heads of their names settle."""
        namer, titles = namer_for(self.shop.language), self.records.titles
        verdicts = np.full(len(rows), _UNTESTED, dtype=np.int8)
        if of_type.categories and namer.is_english:
            head = namer.head(of_type.noun)
            may_be = is_filed | titles.headed_by(rows, [head])
            may_be[~may_be] = titles.may_end_in(rows[~may_be], head)
            # A phone case is no camera case unless its record has "camera" somewhere.
            modifiers = set(namer.keys(of_type.noun)) - {head}
            mentioning = self.records.may_mention(rows[may_be & ~is_filed], modifiers)
            verdicts[~is_filed & ~among(rows, mentioning)] = _FAILS
        if not of_type.called:
            verdicts[is_filed] = _MEETS
            if not namer.is_accessory(of_type.noun):
                verdicts[is_filed & titles.are_accessories(rows)] = _UNSURE
        elif namer.is_english:
            is_named = is_filed & titles.headed_by(rows, of_type.called)
            has_word = among(rows, self.records.named(of_type.called[0]))
            may_be_named = is_named | (has_word & ~titles.are_accessories(rows))
            verdicts[is_filed & ~may_be_named] = _UNSURE
            for mark in of_type.marks:
                # The index also finds a word in the brand, where a mark doesn't count.
                in_brand = np.isin(self._labels[1][rows], self._labels_with.get(mark, []))
                is_named &= among(rows, self.records.named(mark)) & ~in_brand
            verdicts[is_named] = _MEETS
        return verdicts

    @cached_property
    def _labels_with(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for number, label in enumerate(self._labels[0]):
            for word in terms(label or ""):
                found[word].append(number)
        return found

    def _spans(self, rows: Rows) -> NDArray[np.float64]:
        """Return the rows' lowest and highest prices. Only those with several are read."""
        prices = self.records.prices[rows]
        spans = np.tile(np.where(prices == 0, np.nan, prices), (2, 1))
        rivals = (self.records.column(f).at(rows) for f in self.records.fields if is_rival_price(f))
        for place in np.flatnonzero(sum(rivals)).tolist():
            spans[:, place] = price_span(self.product(int(rows[place]))) or np.nan
        return spans


class _Pool:
    """The records that may be of one type, and what has been tested of them."""

    def __init__(
        self, rows: Rows, verdicts: _Verdicts, spans_of: Callable[[Rows], NDArray[np.float64]]
    ) -> None:
        self.rows, self.verdicts, self._spans_of = rows, verdicts, spans_of
        self.tested: dict[Condition, _Verdicts] = {}
        self.numbers: dict[str, NDArray[np.float64]] = {}

    @cached_property
    def spans(self) -> NDArray[np.float64]:
        return self._spans_of(self.rows)


def _within(
    least: float | None, most: float | None, low: NDArray[np.float64], high: NDArray[np.float64]
) -> _Verdicts:
    """`Price.test` or `Number.test` for every row at once, from its lowest and highest figures."""
    least, most = -np.inf if least is None else least, np.inf if most is None else most
    verdicts = np.full(len(low), _UNSURE, dtype=np.int8)
    verdicts[(low >= least) & (high <= most)] = _MEETS
    verdicts[(low > most) | (high < least)] = _FAILS
    return verdicts


def _type_in(conditions: Iterable[Condition]) -> OfType | None:
    return next((condition for condition in conditions if isinstance(condition, OfType)), None)
