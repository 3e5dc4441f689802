"""Several rows of one product, such as its sizes, folded into the one record that a shop lists."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from harness.catalog.headings import word_set
from harness.catalog.price_columns import HIGHEST_PRICE
from harness.product import Paths, Product
from harness.tables.table import cell_text, column_key
from harness.text import words

_SIZE_KEYS = word_set(
    "size gsize sizes grosse groesse taille talla tamanho taglia maat rozmiar storlek размер "
    "サイズ 尺码 shoesize variationname variantname varianttitle"
)
_COLOUR_KEYS = word_set("color colour farbe couleur colore cor kleur kolor цвет")
_LETTER_SIZE = r"X{0,3}[SL]|M|[2-6]X[SL]|(?:X+-?|Extra )?(?:Small|Large)|Medium"
_SIZE_WORD = r"(?:size|gr|größe|grösse|taille|talla|taglia|maat)\b[.:]?"
_SIZE_IN_NAME = re.compile(rf"(?:[-–,/(|]|\b{_SIZE_WORD})\s*({_LETTER_SIZE})\)?$", re.IGNORECASE)
_CLOTHING_SIZE = re.compile(
    rf"{_LETTER_SIZE}|(EU|UK|US)? ?[\d.,/]+|W?\d\dW?[ x/]+L?\d\dL?", re.IGNORECASE
)
_ANY_SIZE = re.compile(rf"{_LETTER_SIZE}|{_SIZE_WORD}", re.IGNORECASE)
_LOOSE_END = re.compile(
    rf"(?:[\s,/|(:–-]|\(\s*\)|\b{_SIZE_WORD}|\b(in|UK|EU|US)\b)+$", re.IGNORECASE
)
_LOOSE_MIDDLE = re.compile(r"\s*([,/|–-])(?:\s*[,/|–-])+\s+|\(\W*\)")
_TOKEN = re.compile(r"(\w+(?:\.\d+)?)")
_LONGEST_SIZE = 24
_LONGEST_OPTION = 60
# Each variant has its own, and a shopper chooses by none of them.
_OF_ONE_VARIANT = re.compile(r"gtin|ean|upc|mpn|barcode|isbn|link|url|image|price|stock|q\w*ty")


def _option(product: Product, keys: frozenset[str]) -> str:
    found = (value for name, value in product.attributes.items() if column_key(name) in keys)
    value = next(found, None)
    return "" if isinstance(value, list) else cell_text(value)


def size_of(product: Product) -> str:
    """Return the one size that its attributes give, or that its name ends in, or ""."""
    named = _SIZE_IN_NAME.search(product.name[-_LONGEST_SIZE:])
    return _option(product, _SIZE_KEYS) or (named[1] if named else "")


def name_without_size(product: Product) -> str:
    """Return the name without a last size and colour. A "Milk 2 L" keeps its size: it is a pack."""
    size, name = size_of(product), product.name
    is_clothing = _CLOTHING_SIZE.fullmatch(size)
    colour = _option(product, _COLOUR_KEYS)
    for value in filter(None, (colour, size if is_clothing else "", colour)):
        shorter = re.sub(rf"(?<=\W){re.escape(value)}\)?$", "", name, flags=re.IGNORECASE)
        name = _LOOSE_END.sub("", shorter) if shorter != name else name
    return name


def are_variants(products: Sequence[Product]) -> bool:
    """Whether their names differ only in sizes, in their own attributes, or after a last dash."""

    def core(product: Product) -> tuple[str, ...]:
        values = (value for value in product.attributes.values() if not isinstance(value, list))
        own = set(words(" ".join(text for text in map(str, values) if len(text) < 30)))
        kept = (word for word in words(product.name) if word in shared or word not in own)
        return tuple(word for word in kept if word in shared or not _ANY_SIZE.fullmatch(word))

    shared = set.intersection(*(set(words(product.name)) for product in products))
    starts = {product.name.rsplit(" - ", 1)[0] for product in products}
    is_one_start = len(starts) == 1 and starts != {products[0].brand}
    return bool(shared) and (is_one_start or len(set(map(core, products))) == 1)


def shared_name(names: Sequence[str]) -> str:
    """Return the first name without the words that another lacks."""
    shared = set.intersection(*(set(_TOKEN.findall(name.lower())) for name in names))
    parts = _TOKEN.split(names[0])
    kept = [part for at, part in enumerate(parts) if at % 2 == 0 or part.lower() in shared]
    if len(kept) == len(parts) or not shared:
        return names[0]
    name = _LOOSE_MIDDLE.sub(lambda found: f" {found[1] or ''} ", "".join(kept))
    return " ".join(_LOOSE_END.sub("", re.sub(r"\W+\)$", "", name)).lstrip(" ,/|–-").split())


def in_all_categories(products: Iterable[Product]) -> Paths:
    paths = dict.fromkeys(path for product in products for path in product.category_paths)
    ancestors = {path[:depth] for path in paths for depth in range(1, len(path))}
    return tuple(path for path in paths if path not in ancestors)


def folded(parent: Product | None, variants: Sequence[Product]) -> Product:
    """Return the product priced from its cheapest variant, with every variant's options."""
    lead = parent or variants[0]
    attributes = _offered(variants)
    for name, value in parent.attributes.items() if parent else ():
        # A parent may list options that no variant on sale has, or leave the choice open.
        offered = _listed(attributes.get(name))
        is_chosen = isinstance(value, list) and all(name in each.attributes for each in variants)
        if is_chosen and (on_sale := [item for item in value if item in offered]):
            attributes[name] = on_sale[0] if len(on_sale) == 1 else on_sale
        elif name != "in_stock" or name not in attributes:
            attributes[name] = value
    if attributes.get("in_stock") is True and "availability" not in lead.attributes:
        attributes.pop("availability", None)
    # A variant with no price of its own has its parent's.
    inherited = parent.price if parent else None
    stated = (inherited if variant.price is None else variant.price for variant in variants)
    prices = [price for price in stated if price is not None]
    prices = [price for price in prices if price] or prices
    if prices and max(prices) > min(prices):
        highest = float(max(prices))
        attributes[HIGHEST_PRICE] = int(highest) if highest.is_integer() else highest
    every = [lead, *variants]
    return replace(
        lead,
        description=lead.description
        if parent
        else _first(each.description for each in every) or "",
        brand=_first(each.brand for each in every),
        category_paths=(parent and parent.category_paths) or in_all_categories(variants),
        price=min(prices, default=lead.price),
        attributes=attributes,
    )


def _first(values: Iterable[str | None]) -> str | None:
    return next(filter(None, values), None)


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _offered(variants: Sequence[Product]) -> dict[str, Any]:
    """Return each attribute's one value, or a list of them where the variants differ."""
    values: dict[str, dict[str, Any]] = {}
    for variant in variants:
        for name, value in variant.attributes.items():
            values.setdefault(name, {}).setdefault(repr(value), value)
    offered = {}
    for name, distinct in values.items():
        first, *others = distinct.values()
        if name in ("in_stock", "available"):
            offered[name] = True if True in distinct.values() else first
        elif not others or len(str(first)) > _LONGEST_OPTION:
            offered[name] = first
        elif not _OF_ONE_VARIANT.search(name.lower()):
            items = (item for value in distinct.values() for item in _listed(value))
            offered[name] = list({repr(item): item for item in items}.values())
    return offered
