"""A record as the model saw it, in the forms that claims are checked against."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

from harness.product import Product
from metrics.reading.amounts import amounts
from metrics.reading.numbers import UNITS, Quantity, quantities, with_digits
from metrics.reading.tokens import normalized, stemmed

IN_STOCK = "in stock"

_PRICE_WORDS = frozenset(("price", "cost", "msrp", "rrp"))
_FLAG_VALUES = {"true": True, "yes": True, "false": False, "no": False}


@dataclass(frozen=True)
class Record:
    fields: Mapping[str, Any]

    @cached_property
    def price(self) -> float | None:
        return self.fields.get("price")

    @cached_property
    def stems(self) -> str:
        """Every value's stems, with a space on each side of each."""
        return f" {' '.join(stemmed(' '.join(text for _, text in self._texts)))} "

    @cached_property
    def other_prices(self) -> tuple[float, ...]:
        """Such as a list price, or the worth of a gift card."""
        found = []
        for key, text in self._texts:
            stated = amounts(text) if _PRICE_WORDS.isdisjoint(key) else quantities(text)
            found += [amount.values[0] for amount in stated]
        return tuple(found)

    @cached_property
    def quantities(self) -> tuple[Quantity, ...]:
        found = []
        for key, text in self._texts:
            key_unit = next((UNITS[word] for word in reversed(key) if word in UNITS), None)
            found += [each._replace(unit=each.unit or key_unit) for each in quantities(text)]
        return tuple(found)

    def gives(self, quantity: Quantity) -> bool:
        """A rating is only ever in the rating field: '4K' in a description is not four stars."""
        rated = [each for each in self.quantities if each.unit == quantity.unit == UNITS["star"]]
        return any(map(quantity.equals, rated or self.quantities))

    @cached_property
    def flags(self) -> Mapping[str, bool]:
        """Each yes-or-no field, by the words of its name."""
        return {
            flag_name(key): _FLAG_VALUES[text]
            for key, value in self.fields.items()
            if (text := str(value).lower()) in _FLAG_VALUES
        }

    @cached_property
    def _texts(self) -> list[tuple[tuple[str, ...], str]]:
        return [
            (_key_words(key), with_digits(normalized(str(value))))
            for key, value in _leaves(self.fields)
            if key not in ("id", "price")
        ]


@lru_cache(maxsize=8192)
def seen_record(product: Product, visible: tuple[str, ...] | None) -> Record:
    return Record(product.record(visible))


@lru_cache(maxsize=1024)
def flag_name(key: str) -> str:
    name = normalized(key).removeprefix("is ").removeprefix("has ")
    return IN_STOCK if name in ("instock", "stock", "available", "availability") else name


_key_words = lru_cache(maxsize=1024)(stemmed)


def _leaves(value: object, key: str = "") -> Iterator[tuple[str, object]]:
    if isinstance(value, Mapping):
        for inner, child in value.items():
            yield from _leaves(child, inner)
    elif isinstance(value, list | tuple):
        for child in value:
            yield from _leaves(child, key)
    else:
        yield key, value
