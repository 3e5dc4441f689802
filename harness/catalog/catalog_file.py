"""A catalog file, read as the products that a shopper sees."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

from harness.batches import read_ahead
from harness.catalog import families
from harness.catalog.cleaning import label, plain_id
from harness.catalog.columns import HEADER_HINTS, Columns, Recogniser, may_be_id
from harness.catalog.families import Families, Listing
from harness.catalog.inventory import Inventory, Stocktake
from harness.catalog.nested import NESTED_VARIANT, flat_rows
from harness.catalog.platform_cells import OTHER_ID, PARENT, SKIPPED
from harness.catalog.platforms import platform_of
from harness.catalog.price_columns import Kind, kind_of
from harness.catalog.prices import PriceReader
from harness.catalog.problems import Problems
from harness.catalog.publication import off_sale_test, publication_columns, says_only_that
from harness.catalog.records import ProductReader
from harness.catalog.survey import Survey
from harness.catalog.withheld import ADMINISTRATION, PLATFORM
from harness.config.app import AppConfig
from harness.digest import digest
from harness.errors import BenchError, some
from harness.product import Product
from harness.tables import Row, column_key, read_table
from harness.tables.grid_table import GridTable
from harness.tables.table import find_column

_RECORDS_FOR_A_HEADER = 50
_SKU = ("sku", "artikelnummer", "ugs")


class CatalogFile:
    def __init__(
        self, path: Path, config: AppConfig, most_rows: int | None = None, with_words: bool = True
    ) -> None:
        """With `most_rows`, only the start of the file is read. `with_words` is `Stocktake`'s."""
        named = config.fields.named()
        hints = [*HEADER_HINTS, *filter(None, named.values())]
        table = self._table = read_table(path, header_hints=hints, encoding=config.encoding)
        self._most_rows = most_rows
        self._header = self._read_header()
        self._platform = platform_of(self._header)
        self._rewrite = self._platform.cells(table) if self._platform else None
        self._problems = Problems(table.unit)
        self._stock = Stocktake(with_words)
        survey = self._survey(column_key(named.get("id", "")))
        # In the table's own order, where it has one.
        in_order = self._header if isinstance(table, GridTable) else ()
        every = dict.fromkeys((*in_order, *survey.filled))
        self._every = [name for name in every if not name.startswith("\0")]
        self.prices = PriceReader(self._rows, config, self._problems, table.where)
        recogniser = Recogniser(survey, config, self.prices.amount, path, self._every)
        columns = self._columns(recogniser, survey)
        discount = self._platform.discount if self._platform and "price" not in named else ()
        self.prices.use(columns["price"], survey, list(map(table.column, discount)))
        # An option that a platform's cell names, such as "status", decides nothing about its row.
        free = [name for name in in_order or self._every if not _is_in(name, columns)]
        free = [name for name in free if name in survey.filled]
        self._group = next(iter(recogniser.named.get("group", self._group_columns(free))), None)
        published = recogniser.named.get("published", self._publication_columns(free))
        self._off_sale = off_sale_test({name: self._also_off(name) for name in published})
        set_aside = self._set_aside(survey, published) | recogniser.set_aside
        self._reader = ProductReader(survey, columns, self.prices, config.attributes, set_aside)
        self._notes = [*table.warnings, *recogniser.warnings]
        self._families = self._how_rows_join(survey, named.get("group"))

    def products(self) -> Iterator[Product]:
        """Each has a name and an id of its own, and is on sale."""
        first_rows: dict[str, int] = {}
        listings, off_sale = read_ahead(self._listings()), ""
        for listing in self._families.products(listings) if self._families else listings:
            number, product = listing.number, listing.product
            if listing.off_sale:
                self._problems.add(families.OFF_SALE, number, off_sale := listing.off_sale)
            elif not product.name:
                self._problems.add("Left out for having no name", number)
            elif product.id in first_rows:
                detail = f"'{product.id[:40]}', as in {self._table.unit} {first_rows[product.id]}"
                self._problems.add(families.REPEATED_ID, number, detail)
            else:
                if not product.id:
                    product = replace(product, id=_made_id(product, first_rows))
                    if self._reader.columns["id"]:
                        self._problems.add("Given ids, since they have none", number)
                first_rows[product.id] = number
                self._stock.add(product)
                yield product
        if not first_rows and self._most_rows is None:
            raise self._nothing_on_sale(off_sale)

    def inventory(self) -> Inventory:
        """Complete once `products` has been read to its end."""
        columns, change = self._reader.columns, self.prices.dates.next_change
        notes = list(self._notes)
        if columns["price"] and kind_of(columns["price"][-1]) is Kind.NET:
            notes.append(f"'{columns['price'][-1]}' is before tax, and so budgets are too.")
        if placeholders := list(self._reader.placeholder_brands):
            notes.append(f"Read as having no brand: {some(placeholders)}.")
        if self._reader.names_are_ranges:
            columns = columns | {"name": columns["name"] + columns["description"]}
        return replace(
            self._stock.finish(),
            format=self._platform.name if self._platform else self._table.format,
            encoding=self._table.encoding,
            columns=columns,
            source_columns=self._every,
            withheld=self._reader.withheld,
            rows_folded=self._families.rows_folded if self._families else 0,
            currencies=list(self.prices.currencies),
            prices_change_on=change.isoformat() if change else None,
            warnings=[*self._problems.sentences(), *notes],
        )

    def _read_header(self) -> tuple[str, ...]:
        if isinstance(self._table, GridTable):
            return self._table.columns
        rows = islice(self._table.rows(), _RECORDS_FOR_A_HEADER)
        return tuple({key: None for row in rows for key in row.values})

    def _survey(self, named_id: str) -> Survey:
        path, rows = self._table.path, self._rows(self._most_rows)
        survey = Survey(rows, path, lambda name: may_be_id(name) or column_key(name) == named_id)
        if not survey.filled:
            raise BenchError(f"{path} holds no products. Export it again, with its rows.")
        return survey

    def _columns(self, recogniser: Recogniser, survey: Survey) -> Columns:
        if self._platform is None:
            return recogniser.columns({})
        usual = {
            field: list(
                filter(None, (find_column(self._header, [n], self._table.path) for n in names))
            )
            for field, names in self._platform.fields.items()
        }
        # A cell that was made plain may repeat a column, as "sku" does "SKU".
        own = {column_key(name) for name in self._header if name in survey.filled}
        repeats = [n for n in survey.filled if n not in self._header and column_key(n) in own]
        return recogniser.columns(usual, but=repeats)

    def _group_columns(self, free: list[str]) -> list[str]:
        found = None if self._knows_variants() else families.group_column(free)
        return [found] if found else []

    def _rows(self, most: int | None = None) -> Iterator[Row]:
        """Flat rows, with a platform's cells made plain."""
        for number, record in islice(self._table.rows(), most):
            for values in flat_rows(record):
                row = Row(number, values)
                yield Row(number, {**values, **self._rewrite(row)}) if self._rewrite else row

    def _listings(self) -> Iterator[Listing]:
        for row in read_ahead(self._rows(self._most_rows)):
            if SKIPPED not in row.values:
                yield self._listing(row)
            elif why := row.values[SKIPPED]:
                self._problems.add(why, row.number)

    def _listing(self, row: Row) -> Listing:
        product, off_sale = self._reader.product(row), self._off_sale(row)
        if not self._families:
            return Listing(row.number, product, off_sale)
        if NESTED_VARIANT in row.values:
            return Listing(row.number, product, off_sale, row.number)
        if self._group is None:
            return Listing(row.number, product, off_sale, row.text(PARENT), row.text(OTHER_ID))
        # A database writes 0 for no parent, and a parent may be named by its SKU.
        parent = plain_id(label(row.values.get(self._group)))
        sku = next((row.text(name) for name in row.values if column_key(name) in _SKU), "")
        return Listing(row.number, product, off_sale, "" if parent == "0" else parent, sku)

    def _how_rows_join(self, survey: Survey, named_group: str | None) -> Families | None:
        """Return None if each row is a product, so that the rows can be streamed."""
        by_platform = PARENT in survey.filled
        is_joined = by_platform or NESTED_VARIANT in survey.filled or self._group is not None
        is_sure = self._group is None or bool(named_group) or families.is_sure_group(self._group)
        with self.prices.unreported():
            sample = map(self._reader.product, survey.sample)
            may_guess = named_group is None and not (is_joined and is_sure) and not by_platform
            by_size = (
                may_guess and not self._knows_variants() and families.has_rows_per_size(sample)
            )
        if not (is_joined or by_size or any(map(survey.repeats, self._reader.columns["id"]))):
            return None
        is_shopify = bool(self._platform and self._platform.first_row_is_variant)
        return Families(self._problems, self._table.unit, is_sure, by_platform, is_shopify, by_size)

    def _knows_variants(self) -> bool:
        """Whether the platform would have said so, had any row been a variant."""
        return self._platform is not None and self._platform.internal is None

    def _also_off(self, column: str) -> tuple[str, ...]:
        own = self._platform.off_sale if self._platform else {}
        return next((own[name] for name in own if column_key(name) == column_key(column)), ())

    def _publication_columns(self, free: list[str]) -> list[str]:
        usual = publication_columns(free)
        return [name for name in free if name in usual or self._also_off(name)]

    def _set_aside(self, survey: Survey, published: list[str]) -> dict[str, str]:
        """Return the columns that say how to read the others, and a platform's settings."""
        flags = [name for name in published if self._platform or says_only_that(survey.cells(name))]
        group = [self._group] if self._group and families.is_sure_group(self._group) else []
        reasons = dict.fromkeys([*flags, *group, *self.prices.dates.columns], ADMINISTRATION)
        if platform := self._platform:
            internal = (name for name in self._every if platform.is_internal(name, self._header))
            reasons |= dict.fromkeys(internal, PLATFORM)
        return reasons

    def _nothing_on_sale(self, off_sale: str) -> BenchError:
        if off_sale:
            return BenchError(
                f"{self._table.path} holds no published product ({off_sale}). If that column means "
                "something else, say so with `init --field published=`, or with "
                '`published: ""` under the app\'s `fields`.'
            )
        return BenchError(f"{self._table.path} holds no product with a name. Export it again.")


def _is_in(column: str, columns: Columns) -> bool:
    return any(column in found for found in columns.values())


def _made_id(product: Product, taken: dict[str, int]) -> str:
    """From the name where that is enough, so that it outlives a new order or a new price."""
    made = "p" + digest([product.name, product.brand], 8)
    if made in taken:
        made = "p" + digest(product.to_json(), 8)
    return f"{made}-{len(taken)}" if made in taken else made
