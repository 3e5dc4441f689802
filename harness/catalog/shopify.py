"""Shopify's product CSV: a row for each variant or image, joined by the handle."""

import re
from functools import cached_property
from typing import Any, ClassVar

from harness.catalog.columns import Columns
from harness.catalog.prices import PriceReader
from harness.catalog.problems import Problems
from harness.catalog.variants import UNLISTED, Family, PlatformExport, field_cells
from harness.tables import Row

_METAFIELD = re.compile(r"(.+) \(product\.metafields\..+\)")
# Shopify renamed its columns. Each part goes by either name.
_PARTS = {
    "handle": ["Handle", "URL handle"],
    "title": ["Title"],
    "tags": ["Tags"],
    "sku": ["Variant SKU", "SKU"],
    "published": ["Published", "Published on online store"],
    "status": ["Status"],
    "tracker": ["Variant Inventory Tracker", "Inventory tracker"],
    "quantity": ["Variant Inventory Qty", "Inventory quantity"],
    "oversell": ["Variant Inventory Policy", "Continue selling when out of stock"],
    **{f"option{n}": [f"Option{n} Name"] for n in "123"},
    **{f"value{n}": [f"Option{n} Value"] for n in "123"},
}


class ShopifyExport(PlatformExport):
    name = "Shopify export"
    usual_columns: ClassVar = {
        "id": _PARTS["handle"],
        "name": ["Title"],
        "description": ["Body (HTML)", "Description"],
        "brand": ["Vendor"],
        # The shop's own type goes beneath Shopify's standard category.
        "categories": [
            "Product Category",
            "Standardized Product Type",
            "Type",
            "Custom Product Type",
        ],
        "price": ["Variant Price", "Price"],
    }

    def matches(self) -> bool:
        signs = ("Variant Price", "Option1 Value", "Body (HTML)", "URL handle")
        return all(self.table.column(*names) for names in (signs, _PARTS["handle"], ["Title"]))

    def families(self, columns: Columns, prices: PriceReader, problems: Problems) -> list[Family]:
        # Rows may have been sorted, so a variant can come before the row that names its options.
        option_names = {
            self._cell(row, "handle"): [self._cell(row, f"option{n}").lower() for n in "123"]
            for row in self.table.rows()
            if self._cell(row, "option1")
        }
        families: dict[str, Family] = {}
        titles: dict[str, str] = {}
        for row in self.table.rows():
            handle, title = self._cell(row, "handle"), self._cell(row, "title")
            if not handle:
                problems.add("Left out for having no handle", row.number)
                continue
            family = families.setdefault(handle, Family(row.number))
            if title and handle not in titles:
                titles[handle], family.number = title, row.number
                family.values |= field_cells(row, columns) | self._details(row, columns, problems)
            elif title and title != titles[handle]:
                detail = f"'{handle}', as in row {family.number}"
                problems.add("Left out for repeating an id", row.number, detail)
                continue
            if (price := prices.first(row, columns["price"])) is not None:
                family.prices.append(price)
                self._add_stock(family, row)
            self._add_options(family, row, option_names.get(handle, []))
        return list(families.values())

    @cached_property
    def _parts(self) -> dict[str, str | None]:
        return {part: self.table.column(*names) for part, names in _PARTS.items()}

    @cached_property
    def _metafields(self) -> dict[str, str]:
        found = filter(None, map(_METAFIELD.fullmatch, self.table.columns))
        return {match[0]: match[1].lower() for match in found}

    def _cell(self, row: Row, part: str) -> str:
        return row.text(self._parts[part])

    def _details(self, row: Row, columns: Columns, problems: Problems) -> dict[str, Any]:
        details = {
            name: row.values[column]
            for column, name in self._metafields.items()
            if row.text(column) and [column] not in columns.values()
        }
        details["tags"] = self._cell(row, "tags").split(",")
        status = self._cell(row, "status").lower()
        if self._cell(row, "published").lower() == "false" or status in ("draft", "archived"):
            details["published"] = False
            problems.add(UNLISTED, row.number)
        return details

    def _add_options(self, family: Family, row: Row, names: list[str]) -> None:
        for n, name in enumerate(names, 1):
            if name != "title":  # the stand-in for a product with no options
                family.offer(name, self._cell(row, f"value{n}"))
        family.offer("sku", self._cell(row, "sku").removeprefix("'"))

    def _add_stock(self, family: Family, row: Row) -> None:
        if quantity := self._cell(row, "quantity"):
            sold_out = (
                bool(self._cell(row, "tracker"))
                and quantity.startswith(("0", "-"))
                and self._cell(row, "oversell").lower() not in ("continue", "true")
            )
            family.values["in_stock"] = family.values.get("in_stock", False) or not sold_out
