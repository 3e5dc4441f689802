"""Which column holds which field."""

import re
from collections.abc import Collection, Iterator, Mapping

from harness.errors import BenchError, did_you_mean
from harness.product import PATH_SEPARATOR
from harness.tables.table import column_key, find_column
from harness.text import words

# Field to columns. Categories may take one for each level, and a price falls back along its list.
Columns = dict[str, list[str]]

# Best first, as `column_key` spells them. Each may also follow "product", "item" or "g:".
_NAMES = {
    "id": "objectid id sku handle asin itemnumber itemno articlenumber artikelnummer code "
    "reference ref referencia uid uuid mpn gtin ean upc",
    "name": "name title displayname product item nom nombre nome naam nazwa titre titulo titolo "
    "titel produktname artikelname bezeichnung название наименование 商品名 商品名称 名称 상품명",
    "description": "description longdescription bodyhtml body desc descriptionhtml "
    "shortdescription details summary beschreibung descripcion descricao descrizione "
    "omschrijving opis описание 説明 商品説明 描述 설명",
    "brand": "brand brandname brands manufacturer manufacturername vendor make marke hersteller "
    "marque marca merk marka бренд ブランド メーカー 品牌 브랜드",
    "categories": "categories category categorypath categoryname categorytree breadcrumbs "
    "breadcrumb producttype googleproductcategory kategorie kategorien categorie categoria "
    "categorias kategoria категория カテゴリ カテゴリー 分类 类别 카테고리 "
    "department collection type",
    "price": "price pricevalue priceamount pricecurrent currentprice sellingprice finalprice "
    "preis prix precio preco prezzo prijs cena цена 価格 价格 가격",
}
FIELDS = tuple(_NAMES)
# The attribute of a product whose variants differ in price.
HIGHEST_PRICE = "highest_variant_price"
# How the config names several columns for one field.
_JOINED_BY = {"categories": PATH_SEPARATOR, "price": ", "}
_PREFIXES = ("", "product", "item", "g")
_SALE_PRICES = ["saleprice", "discountedprice", "discountprice", "specialprice"]
_FULL_PRICES = ["regularprice", "retailprice", "unitprice", "listprice", "baseprice"]
_OTHER_PRICES = frozenset(
    words("cost compare wholesale purchase range old was original currency max per shipping")
    + words("cents pence minor")
)
_NUMBERED_LEVEL = re.compile(r"(?:hierarchical|product)?categor(?:y|ies)(?:lvl|level|l)?(\d)")
_LEVELS_ABOVE = ["department", "maincategory", "parentcategory"]
_LEVELS_BELOW = ["subcategory", "subcategories", "productsubcategory", "subsubcategory"]


def _names(field: str) -> list[str]:
    return [prefix + name for name in _NAMES[field].split() for prefix in _PREFIXES]


HEADER_HINTS = frozenset(name for field in FIELDS for name in _names(field))


def is_sale_price(column: str) -> bool:
    return column_key(column).removeprefix("g") in _SALE_PRICES


def is_currency(column: str) -> bool:
    return column_key(column).removeprefix("price") in ("currency", "currencycode")


def is_rival_price(attribute: str) -> bool:
    """Whether it holds another amount that a shopper might be charged."""
    return attribute == HIGHEST_PRICE or is_sale_price(attribute)


def named_columns(named: Mapping[str, str], available: Collection[str], source: object) -> Columns:
    """The config's `fields`, in the table's own spelling."""
    columns: Columns = {}
    for field, given in named.items():
        is_several = field in _JOINED_BY and given not in available
        names = given.split(_JOINED_BY[field]) if is_several else [given]
        columns[field] = [
            column for name in names if name for column in _named(name, field, available, source)
        ]
    return columns


def _named(name: str, field: str, available: Collection[str], source: object) -> list[str]:
    if column := name if name in available else find_column(available, [name], source):
        return [column]
    nested = sorted(column for column in available if column.startswith(f"{name}."))
    if nested and field == "categories":
        return nested
    hint = did_you_mean(name, available) or f" It has: {_listing(available)}."
    raise BenchError(f"{source} has no column '{name}', which is named for the {field}.{hint}")


def recognise(available: Collection[str], given: Columns, source: object) -> Columns:
    """`given`, with columns found for the fields that it leaves open."""
    columns = dict(given)
    for field in FIELDS:
        if field not in columns:
            taken = {column for found in columns.values() for column in found}
            free = [column for column in available if column not in taken]
            columns[field] = _find(field, free, source)
    if not columns["name"]:
        raise BenchError(
            f"{source} has no column that is clearly the product's name. Name one with `init "
            f"--field name=COLUMN` or the app's `fields` key. It has: {_listing(available)}."
        )
    return {field: columns[field] for field in FIELDS}


def _find(field: str, free: list[str], source: object) -> list[str]:
    if field == "categories":
        return _category_columns(free, source)
    if column := find_column(free, _names(field), source):
        return [column]
    return _price_columns(free, source) if field == "price" else []


def _category_columns(free: list[str], source: object) -> list[str]:
    numbered = sorted(
        (level[1], column)
        for column in free
        if (level := _NUMBERED_LEVEL.fullmatch(column_key(column)))
    )
    main = find_column(free, _names("categories"), source)
    if numbered and numbered[0][0] in "01":
        return [column for _, column in numbered]
    levels = [*_each(_LEVELS_ABOVE, free, source), main, *_each(_LEVELS_BELOW, free, source)]
    return list(dict.fromkeys(filter(None, [*levels, *(column for _, column in numbered)])))


def _each(names: list[str], free: list[str], source: object) -> Iterator[str | None]:
    return (find_column(free, [name], source) for name in names)


def _price_columns(free: list[str], source: object) -> list[str]:
    """With no column that is plainly the price: a sale price over a full one, or "Price (EUR)"."""
    sale, full = (find_column(free, names, source) for names in (_SALE_PRICES, _FULL_PRICES))
    if full:
        return [sale, full] if sale else [full]
    worded = {column: words(re.sub("(?<=[a-z])(?=[A-Z])", " ", column)) for column in free}
    likely = [
        column
        for column, parts in worded.items()
        if column != sale
        and not set(_NAMES["price"].split()).isdisjoint(parts)
        and _OTHER_PRICES.isdisjoint(parts)
    ]
    if len(likely) > 1:
        raise BenchError(
            f"{source} has several columns that could be the price: {_listing(likely)}. "
            "Choose one with `init --field price=COLUMN` or the app's `fields` key."
        )
    return likely or ([sale] if sale else [])


def _listing(columns: Collection[str]) -> str:
    shown = ", ".join(f"'{column[:40]}'" for column in list(columns)[:30])
    return shown + (" and more" if len(columns) > 30 else "")
