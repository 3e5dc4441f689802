"""Whether a search query is in the catalog's language.

A few words defeat a general detector. So brands and model numbers are dropped, words that the
catalog holds are trusted, and the detector chooses between only two languages for the rest.
"""

import re
from collections.abc import Collection, Iterable
from functools import lru_cache

from harness.product import ShopProfile
from harness.text import singular, words
from metrics.reading.detection import (
    LANGUAGE_NAMES,
    confidences,
    is_detectable,
    language_code,
    script_of,
)

_PIECE = re.compile(r"[^\s,.;:!?¿¡()\[\]/+&\"'’“”*_-]+")
# A word that no dictionary has is often a brand that the shop lacks, which is in no language.
# So the shopper's language must be about twice as likely before a query is put down to it.
_ENOUGH_FOR_CATALOG = 0.32


def is_catalog_language(
    query: str,
    shop: ShopProfile,
    shopper: str | None,
    known_terms: Iterable[str] = (),
    shopper_query: str = "",
) -> bool:
    """`shopper` is a language code, and `known_terms` are more words in the catalog's language."""
    catalog = language_code(shop.language)
    terms = {singular(word) for term in known_terms for word in words(term)}
    pieces = _PIECE.findall(query.lower())
    unknown = [p for p in pieces if _is_word(p) and not _is_known(p, shop, terms)]
    if not unknown or shopper == catalog:
        return True
    if shopper is not None and _is_left_untranslated(unknown, pieces, shopper_query):
        return False
    rivals = (shopper,) if shopper and is_detectable(shopper) else tuple(LANGUAGE_NAMES)
    likely = confidences(" ".join(unknown), (catalog, *rivals))
    own = likely.pop(catalog, 0)
    return own > 0 and own / (own + max(likely.values(), default=0)) >= _ENOUGH_FOR_CATALOG


def _is_word(piece: str) -> bool:
    if any(map(str.isdigit, piece)):
        return script_of(piece.lstrip("0123456789") or "a") != "LATIN"
    return piece[0].isalpha() and (len(piece) > 1 or script_of(piece) != "LATIN")


def _is_known(piece: str, shop: ShopProfile, terms: Collection[str]) -> bool:
    folded = words(piece)
    # The vocabulary has no accents, so it can't vouch for "télévision" in an English catalog.
    if not piece.isascii() and language_code(shop.language) == "en":
        return all(word in _brand_words(shop) for word in folded)
    return all(
        word in shop.vocabulary
        or word in _brand_words(shop)
        or singular(word) in shop.vocabulary
        or singular(word) in terms
        for word in folded
    )


def _is_left_untranslated(unknown: list[str], pieces: list[str], shopper_query: str) -> bool:
    """Mostly the shopper's own lower-case words, and the catalog holds none of them."""
    said = set(_PIECE.findall(shopper_query))
    return set(unknown) <= said and len(unknown) == len(pieces)


@lru_cache(maxsize=8)
def _brand_words(shop: ShopProfile) -> frozenset[str]:
    return frozenset(word for brand in shop.brands for word in words(brand))
