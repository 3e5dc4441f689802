"""The values that a record states: its prices, its measurements and its colours."""

import re
from functools import lru_cache

from harness.catalog.price_columns import is_rival_price
from harness.product import Product
from harness.tables import column_key
from harness.text import words
from metrics.product_names import name_parts, plain

COLOUR = "color"
_COLOUR_FIELDS = frozenset({"color", "colour", "farbe", "couleur", "colore", "cor"})
# Colours that one shopper would accept for another, and the next would not.
_ALIKE = (
    {"silver", "gray", "grey"},
    {"blue", "navy"},
    {"beige", "brown", "gold"},
    {"gold", "yellow"},
    {"pink", "purple"},
)
COLOURS = (
    *("black", "white", "silver", "gray", "grey", "red", "blue", "green", "yellow", "orange"),
    *("pink", "purple", "brown", "beige", "gold", "navy"),
)
_SEVERAL = re.compile(r"[/&+,]|\b(?:and|on|with)\b", re.IGNORECASE)

# Not a part of 6-1/2", of 13" - 22", or of 6" x 9".
_NUMBER = r"(?<![\w./+-])(?<![\d\"'] [x-] )(\d+(?:\.\d+)?)"
# Measurements that names give, under the field names that a catalog might have used.
_UNITS = {
    "storage_gb": r" ?[GT]B\b",
    "ram_gb": r" ?GB (?:Memory|RAM)",
    "size_inches": r'(?:"|[- ]inch\b)',
    "length_feet": r"'(?!\w)",
    "capacity_cu_ft": r" Cu\. ?Ft\b",
    "capacity_quarts": r"[- ](?:Quart|Qt)\b",
    "capacity_oz": r"[- ]Oz\b",
    "capacity_liters": r"[- ]?(?-i:L)\b",
    "capacity_mah": r" ?mAh\b",
    "cups": r"[- ]Cup\b",
    "slices": r"[- ]Slice\b",
    "outlets": r"[- ]Outlet\b",
    "pack_size": r"[- ]Pack\b",
    "wattage": r"(?: ?(?-i:W)|[- ]Watts?)\b",
    "megapixels": r"(?:[- ]Megapixel|(?-i:MP))\b",
}
# What must or mustn't follow the unit.
_FOLLOWING = {
    "storage_gb": r"(?! (?:Memory(?! Card)|RAM|G?DDR|\w+ (?:Laptop|Desktop) Memory))",
    "ram_gb": r"(?= ,|$)",
    "size_inches": r"(?! Diag)",
}
_IN_NAMES = {
    field: re.compile(
        rf"{_NUMBER}(?:{unit}){_FOLLOWING.get(field, '')}(?! ?[x+-] ?\d+(?:\.\d+)?[\"'])",
        re.IGNORECASE,
    )
    for field, unit in _UNITS.items()
}
# Most names fail these, which are far quicker than taking a name apart.
_HAS_UNIT = {field: re.compile(rf"\d(?:{unit})", re.IGNORECASE) for field, unit in _UNITS.items()}
_ANY_UNIT = re.compile(rf"\d(?:{'|'.join(_UNITS.values())})", re.IGNORECASE)
MEASURED_IN_NAMES = tuple(_IN_NAMES)
_GB_IN_A_TB = 1000


def price_span(product: Product) -> tuple[float, float] | None:
    """Return the lowest and highest price in the record, which differ in a sale or by variant."""
    if not product.price:
        return None
    others = (value for key, value in product.attributes.items() if _is_rival_price(key))
    prices = [product.price, *(value for value in others if is_number(value) and value > 0)]
    return min(prices), max(prices)


_is_rival_price = lru_cache(maxsize=1024)(is_rival_price)


def is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def number_of(product: Product, field: str) -> float | None:
    """Return the field's value, or else the name's. None if there is none, or they disagree."""
    value = product.attributes.get(field)
    named = _numbers_in_name(product, field) if field in _IN_NAMES else set()
    if value is None:
        return named.pop() if len(named) == 1 else None
    if not is_number(value) or value <= 0:
        return None
    # "512 GB" in a name may be another field's figure.
    return float(value) if all(n in product.attributes.values() for n in named) else None


def may_be_measured(name: str, field: str | None = None) -> bool:
    """False for a name that surely gives no figure for the field, or for any."""
    return (_HAS_UNIT[field] if field else _ANY_UNIT).search(plain(name)) is not None


def _numbers_in_name(product: Product, field: str) -> set[float]:
    """Leaves out what the product is for: a case "for 64GB iPhones" has no storage."""
    if not may_be_measured(product.name, field):
        return set()
    title, _, extras = name_parts(product.name, product.brand)
    return {
        float(found[1]) * (_GB_IN_A_TB if found[0].upper().endswith("TB") else 1)
        for found in _IN_NAMES[field].finditer(" , ".join((title, *extras)))
    }


@lru_cache(maxsize=1024)
def is_colour_field(field: str) -> bool:
    return column_key(field) in _COLOUR_FIELDS


def options_of(product: Product, field: str) -> list[str]:
    """Return the field's values as text. With no colour field, a name's last part gives one."""
    value = product.attributes.get(field)
    if value is None:
        return list(name_parts(product.name, product.brand).extras[-1:]) if field == COLOUR else []
    return [str(item) for item in (value if isinstance(value, list) else [value]) if item != ""]


@lru_cache(maxsize=1 << 14)
def is_colour(option: str, colour: str) -> bool | None:
    """True for "Jet Black", False for "Red/White", and None for "Black/Red" or "Charcoal"."""
    parts = [words(part) for part in _SEVERAL.split(option)]
    named = [{word for word in part if word in COLOURS} for part in parts]
    if all(found == {colour} for found in named) and all(p[-1] == colour for p in parts):
        return True
    alike = {colour}.union(*(group for group in _ALIKE if colour in group))
    return False if all(found and found.isdisjoint(alike) for found in named) else None
