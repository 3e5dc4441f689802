"""A catalog record, and what a judge needs to know of the catalog around it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any, Self

import msgspec

from harness.digest import digest

PATH_SEPARATOR = " > "

Paths = tuple[tuple[str, ...], ...]


@lru_cache(maxsize=1 << 14)
def levels_of(paths: Paths) -> tuple[str, ...]:
    return tuple(dict.fromkeys(level for path in paths for level in path))


@dataclass(frozen=True)
class Product:
    id: str
    name: str
    description: str = ""
    brand: str | None = None
    # Each path runs from the department down; a product may sit on several.
    category_paths: Paths = ()
    # A back end may give a whole number, which must be read back as one, for the same digest.
    price: int | float | None = None
    # Every other field, as JSON values. Never one of the keys that `record` adds.
    attributes: Mapping[str, Any] = field(default_factory=dict, hash=False)

    @property
    def categories(self) -> tuple[str, ...]:
        """Every level of every path."""
        return levels_of(self.category_paths)

    @cached_property
    def digest(self) -> str:
        return digest(self.to_json())

    def record(self, visible: Collection[str] | None = None) -> dict[str, Any]:
        """The flat hit that a model sees: its id, and the `visible` fields (all when None)."""
        fields = {
            "name": self.name,
            "brand": self.brand,
            "categories": [PATH_SEPARATOR.join(path) for path in self.category_paths],
            "price": self.price,
            "description": self.description,
            **self.attributes,
        }
        return {"id": self.id} | {
            key: value
            for key, value in fields.items()
            if value not in (None, "", []) and (visible is None or key in visible)
        }

    def to_json(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "name": self.name,
            "description": self.description,
            "brand": self.brand,
            "category_paths": self.category_paths,
            "price": self.price,
            "attributes": dict(self.attributes),
        }

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        paths = tuple(map(tuple, stored["category_paths"]))
        return cls(**{**stored, "category_paths": paths})


def _built_in(value: Any) -> Any:
    """A back end may give a subclass, such as NumPy's float, or any mapping."""
    return next((kind for kind in (float, int, str) if isinstance(value, kind)), dict)(value)


# Indexes and snapshots hold products as JSON Lines. A line that is no product is a ValueError.
_DECODER = msgspec.json.Decoder(Product)
product_in, products_in = _DECODER.decode, _DECODER.decode_lines
lines_of = msgspec.json.Encoder(enc_hook=_built_in).encode_lines


@dataclass(frozen=True, eq=False)
class ShopProfile:
    """Stored with each experiment, so that it can be judged with no catalog at hand."""

    language: str = "en"
    currency: str = "USD"
    hits_per_page: int = 10
    brands: frozenset[str] = frozenset()
    categories: frozenset[str] = frozenset()
    # Each distinct full path, as "A > B > C".
    category_paths: frozenset[str] = frozenset()
    # The case-folded words of product names, brands, categories and descriptions.
    vocabulary: frozenset[str] = frozenset()

    def to_json(self) -> dict[str, Any]:
        return {
            "language": self.language,
            "currency": self.currency,
            "hits_per_page": self.hits_per_page,
            **{key: sorted(getattr(self, key)) for key in _WORD_SETS},
        }

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        return cls(**{**stored, **{key: frozenset(stored[key]) for key in _WORD_SETS}})


_WORD_SETS = ("brands", "categories", "category_paths", "vocabulary")
