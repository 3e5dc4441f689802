"""A product as the embedded engine's document: what it is found, ranked and filtered by."""

import re
from functools import lru_cache
from itertools import accumulate

import tantivy

from harness.chunk_memo import ChunkMemo
from harness.digest import digest
from harness.product import Paths, Product, levels_of, products_in
from harness.search.base import filter_value
from harness.text import chunk_terms, stems, terms, words

_MAX_ATTRIBUTE_CHARACTERS = 200
_NESTED = (dict, list)
_ADDRESSES = ("http://", "https://", "//")
_CONJUNCTION = re.compile(r"[&,/]|\band\b")
_QUALIFIER = re.compile(r" (for|with) .*", re.I)


def _schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    for name in ("text", "name", "kind"):
        # Their terms come ready-made from harness.text.
        builder.add_text_field(name, tokenizer_name="whitespace", index_option="basic")
    for name in ("id", "attribute"):
        builder.add_text_field(name, tokenizer_name="raw", index_option="basic")
    for name in ("brand", "category"):
        # A value's place in the inventory, since counting numbers is faster than counting text.
        builder.add_unsigned_field(name, indexed=True, fast=True)
    builder.add_float_field("price", fast=True)
    builder.add_unsigned_field("offset", fast=True)
    return builder.build()


@lru_cache(maxsize=1 << 14, typed=True)
def attribute_term(name: str, value: object) -> str:
    return f"{name}={filter_value(value)}"


def id_term(product_id: str) -> str:
    """Tantivy drops very long terms."""
    return product_id if len(product_id) <= _MAX_ATTRIBUTE_CHARACTERS else digest(product_id)


class Documents:
    """Makes one catalog's documents, in the catalog's order."""

    def __init__(self) -> None:
        self.schema = _schema()
        # The words of the names, brands and descriptions so far.
        self.vocabulary: set[str] = set()
        self._wording = ChunkMemo(self._terms_of_wording)
        self._values = ChunkMemo(_terms_of)
        self._offset = 0
        self._brands: dict[str, int] = {}
        self._categories: dict[str, int] = {}
        self._filing = lru_cache(maxsize=1 << 14)(self._filing_of)

    def next_in(self, lines: bytes) -> list[tantivy.Document]:
        """Return those of the next lines in the file of products."""
        offsets = accumulate(map(len, lines.splitlines(keepends=True)), initial=self._offset)
        self._offset += len(lines)
        return list(map(self._document, products_in(lines), offsets))

    def _document(self, product: Product, offset: int) -> tantivy.Document:
        document = tantivy.Document()
        document.add_text("id", id_term(product.id))
        document.add_unsigned("offset", offset)
        if product.price is not None:
            document.add_float("price", product.price)
        if brand := product.brand:
            document.add_unsigned("brand", self._brands.setdefault(brand, len(self._brands)))
        numbers, filed, kinds = self._filing(product.category_paths)
        for number in numbers:
            document.add_unsigned("category", number)
        document.add_text("kind", kinds)
        values = _add_attributes(document, product)
        # A numeric id would answer the "6" of "iphone 6".
        if not product.id.isdigit():
            values.append(product.id)
        named = " ".join(self._wording.each(f"{product.name} {brand or ''}"))
        document.add_text("name", " ".join(set(named.split())))
        described = " ".join(self._wording.each(product.description))
        valued = " ".join(self._values.each(" ".join(values)))
        # Repeats do no harm here, since this field matches but never ranks.
        document.add_text("text", f"{named} {filed} {described} {valued}")
        return document

    def _terms_of_wording(self, chunk: str) -> str:
        self.vocabulary.update(words(chunk))
        return _terms_of(chunk)

    def _filing_of(self, paths: Paths) -> tuple[list[int], str, str]:
        """Return the levels' numbers, their terms, and the kinds that the last levels name."""
        levels, known = levels_of(paths), self._categories
        return (
            [known.setdefault(level, len(known)) for level in levels],
            " ".join(terms(" ".join(levels))),
            " ".join(_kinds(path[-1]) for path in paths),
        )


def _terms_of(chunk: str) -> str:
    return " ".join(chunk_terms(chunk))


def _add_attributes(document: tantivy.Document, product: Product) -> list[str]:
    """Add the values that a search can filter on, and return those that are text."""
    texts = []
    for name, given in product.attributes.items():
        for value in given if type(given) is list else (given,):
            if type(value) is str:
                if value.startswith(_ADDRESSES):
                    continue
                texts.append(value)
                is_filterable = len(value) <= _MAX_ATTRIBUTE_CHARACTERS
            else:
                is_filterable = type(value) not in _NESTED
            if is_filterable:
                document.add_text("attribute", attribute_term(name, value))
    return texts


def _kinds(category: str) -> str:
    """What a category's products are: "Laptop Bags & Cases" holds bags and cases, not laptops."""
    phrases = _CONJUNCTION.split(_QUALIFIER.sub("", category))
    return " ".join(stem for phrase in phrases for stem in stems(phrase)[-1:])
