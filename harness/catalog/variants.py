"""What the shop platforms' exports share: a product's variants fold into one record."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, ClassVar

from harness.catalog.columns import HIGHEST_PRICE, Columns
from harness.catalog.prices import PriceReader
from harness.catalog.problems import Problems
from harness.tables import Row, Table

UNLISTED = "Kept, though unpublished or hidden in the shop (remove the rows to leave them out)"


@dataclass(slots=True)
class Family:
    """A product and its variants, so far."""

    number: int
    values: dict[str, Any] = field(default_factory=dict)
    prices: list[float] = field(default_factory=list)
    options: dict[str, list[str]] = field(default_factory=dict)

    def offer(self, option: str, value: str) -> None:
        if option and value and value not in self.options.setdefault(option, []):
            self.options[option].append(value)

    def row(self, columns: Columns) -> Row:
        """Priced as a shop lists it: from its cheapest variant."""
        options = {name: got[0] if len(got) == 1 else got for name, got in self.options.items()}
        values = options | self.values
        if self.prices:
            values[columns["price"][0]] = min(self.prices)
            if max(self.prices) > min(self.prices):
                values[HIGHEST_PRICE] = max(self.prices)
        return Row(self.number, values)


class PlatformExport(ABC):
    name: ClassVar[str]
    # Each field's usual columns, best first.
    usual_columns: ClassVar[dict[str, list[str]]]

    def __init__(self, table: Table) -> None:
        self.table = table

    @abstractmethod
    def matches(self) -> bool: ...

    @abstractmethod
    def families(self, columns: Columns, prices: PriceReader, problems: Problems) -> list[Family]:
        """Each holds the cells of `columns` under their names, and the attributes worth showing."""

    def columns(self) -> Columns:
        return {
            name: list(filter(None, map(self.table.column, usual)))
            for name, usual in self.usual_columns.items()
        }

    def rows(self, columns: Columns, prices: PriceReader, problems: Problems) -> Iterator[Row]:
        families = self.families(columns, prices, problems)[::-1]
        while families:  # so that each is freed once it is indexed
            yield families.pop().row(columns)


def field_cells(row: Row, columns: Columns) -> dict[str, Any]:
    """The row's cells for every field but the price."""
    wanted = (column for name, found in columns.items() if name != "price" for column in found)
    return {column: row.values.get(column) for column in wanted}
