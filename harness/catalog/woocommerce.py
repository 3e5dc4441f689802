"""WooCommerce's product CSV: a variation is a row that names its parent by SKU or as "id:N"."""

import re
from functools import cached_property
from itertools import islice
from typing import Any, ClassVar

from harness.catalog.columns import Columns
from harness.catalog.prices import PriceReader
from harness.catalog.problems import Problems
from harness.catalog.variants import UNLISTED, Family, PlatformExport, field_cells
from harness.tables import Row
from harness.text import fold

_COMMA = re.compile(r"(?<!\\),")
_MEASURE = re.compile(r"(weight|length|width|height) ?\(.+\)")
_WHOLE_NUMBER = re.compile(r"^(-?\d+)\.0$")
_OPTION = re.compile(r"attribute (\d+) name", re.I)
_BRAND_OPTIONS = ("brand", "manufacturer")
_PARTS = (
    *("ID", "Type", "SKU", "Parent", "Tags", "Published", "Visibility in catalog", "In stock?"),
    "Description",
    *("Short description", "Date sale price starts", "Date sale price ends", "Sale price"),
)


def _items(text: str) -> list[str]:
    return [item.strip().replace("\\,", ",") for item in _COMMA.split(text) if item.strip()]


class WooCommerceExport(PlatformExport):
    name = "WooCommerce export"
    usual_columns: ClassVar = {
        "id": ["ID", "SKU"],
        "name": ["Name"],
        "description": ["Description", "Short description"],
        "brand": ["Brands", "Brand"],
        "categories": ["Categories"],
        "price": ["Sale price", "Regular price"],
    }

    def matches(self) -> bool:
        signs = ("Parent", "Visibility in catalog", "Is featured?")
        needed = (signs, ["Type"], ["Name"], ["Regular price"])
        return all(self.table.column(*names) for names in needed)

    def columns(self) -> Columns:
        columns = super().columns()
        # A file made for import leaves ID blank.
        filled = (
            name for name in columns["id"] if any(row.text(name) for row in self.table.rows())
        )
        columns["id"] = list(islice(filled, 1))
        # Before WooCommerce had brands, shops kept them in an attribute.
        names = (row.text(name).lower() for row in self.table.rows() for name in self._options)
        if not columns["brand"] and (kept := next(filter(_BRAND_OPTIONS.__contains__, names), "")):
            columns["brand"] = [kept]
        return columns

    def families(self, columns: Columns, prices: PriceReader, problems: Problems) -> list[Family]:
        families = []
        by_reference: dict[str, Family] = {}
        for row in self.table.rows():
            if not self._is_variation(row):
                family = self._family(row, columns, problems)
                families.append(family)
                self._add_price(family, row, columns, prices)
                for reference in (self._cell(row, "SKU"), f"id:{self._cell(row, 'ID')}"):
                    by_reference.setdefault(reference, family)
        for row in filter(self._is_variation, self.table.rows()):
            reference = self._cell(row, "Parent")
            parent = by_reference.get(reference) or by_reference.get(f"id:{reference}")
            if reference and parent:
                self._add_price(parent, row, columns, prices)
            else:
                problems.add("Left out for being variations with no parent in the file", row.number)
        return families

    @cached_property
    def _parts(self) -> dict[str, str | None]:
        return {part: self.table.column(part) for part in _PARTS}

    @cached_property
    def _options(self) -> dict[str, str | None]:
        """Each column that names an attribute, to the one with its values."""
        found = filter(None, map(_OPTION.fullmatch, self.table.columns))
        return {match[0]: self.table.column(f"Attribute {match[1]} values") for match in found}

    @cached_property
    def _measures(self) -> list[str]:
        return [name for name in self.table.columns if _MEASURE.fullmatch(fold(name))]

    def _cell(self, row: Row, part: str) -> str:
        # A data frame writes the 1 of a flag or an id as 1.0.
        return _WHOLE_NUMBER.sub(r"\1", row.text(self._parts[part]))

    def _is_variation(self, row: Row) -> bool:
        return "variation" in self._cell(row, "Type").lower()

    def _family(self, row: Row, columns: Columns, problems: Problems) -> Family:
        values = self._details(row, problems)
        for column, cell in field_cells(row, columns).items():
            if column in row.values:
                values[column] = cell
        for column in columns["description"]:
            values[column] = row.text(column).replace("\\n", " ")
        for column in filter(row.values.__contains__, columns["categories"] + columns["brand"]):
            # Each is a path of its own, even when it has one level.
            values[column] = [item.split(">") for item in _items(row.text(column))]
        family = Family(row.number, values)
        for name, offered in self._options.items():
            for value in _items(row.text(offered)):
                family.offer(row.text(name).lower(), value)
        return family

    def _details(self, row: Row, problems: Problems) -> dict[str, Any]:
        details: dict[str, Any] = {
            "sku": self._cell(row, "SKU"),
            "tags": _items(self._cell(row, "Tags")),
            "in_stock": {"1": True, "0": False}.get(self._cell(row, "In stock?")),
            **{fold(name): re.sub(r"^\.", "0.", row.text(name)) for name in self._measures},
        }
        if self._cell(row, "Description"):
            details["summary"] = self._cell(row, "Short description").replace("\\n", " ")
        hidden = self._cell(row, "Visibility in catalog").lower() == "hidden"
        if hidden or self._cell(row, "Published") in ("0", "-1"):
            details["published"] = False
            problems.add(UNLISTED, row.number)
        return details

    def _add_price(self, family: Family, row: Row, columns: Columns, prices: PriceReader) -> None:
        # A dated sale is left aside, or the catalog would depend on the day it was read.
        dated = self._cell(row, "Date sale price starts") or self._cell(row, "Date sale price ends")
        aside = self._parts["Sale price"] if dated else None
        price = prices.first(row, (column for column in columns["price"] if column != aside))
        if price is not None:
            family.prices.append(price)
