"""Reading a product's name: what the thing is, as against what it is for or comes with."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from harness.text import stems, terms

_SIGNS = re.compile("[™℠®©]")
_NO_BRAND = re.compile(r"^(generic|unbranded|no[ -]?(brand|name))\b[\s:|–-]+", re.IGNORECASE)
# Not the dash of a range of sizes: 'Mount for 13" - 22" TVs'.
# These two read `plain` text. A choice that starts with a literal is far quicker to search for.
_SEGMENT_BREAK = re.compile(r" [-–—|] (?!(?<=\"...)[\d.]+\")|, |; |: |\(|\)|\[|\]")
_CONNECTOR = re.compile(
    r" (for|with|w/|fits|compatible|para|con|com|pour|avec|für|mit|per|voor|dla|для|untuk|cho) ",
    re.IGNORECASE,
)
_PACK_SIZE = re.compile(
    r" (\d+ ?x ?)?\d[\d.,]* ?(kg|g|mg|ml|cl|l|oz|fl oz|lbs?|cm|mm|pk|pack|pcs|ct|count)$", re.I
)
_RANGE_NAME = re.compile(r"(?<=[a-zà-ÿ]) [A-ZÀ-Þ]{5,}$")
# Languages that say "kettle electric", so that a phrase's first word names the thing.
_HEAD_FIRST = ("es", "fr", "it", "pt", "ro", "ca", "vi", "id", "ms", "tl", "ar", "pl")

ACCESSORIES = frozenset(
    stems("""
    accessory adapter antenna armband attachment bag band battery belt bracket cable cap cartridge
    case charger cord cover cradle descaler dock filter head holder hose ink kit lace lens lid
    liner mount organization pad part pedestal pod protector rack refill remote replacement shell
    skin sleeve spare stand strap supply toner wire
    accesorios accessoires accessori acessórios zubehör akcesoria аксессуары accessoire repuestos
    ersatzteile ricambi funda housse coque hülle hüllen custodia capa 配件 アクセサリー
    """)
)


class NameParts(NamedTuple):
    """ "Norvik - Alder Jar for Blenders - Red" is "Alder Jar", "for Blenders" and ("Red",)."""

    title: str
    qualifier: str
    extras: tuple[str, ...]


def plain(text: str) -> str:
    """As a shopper would type it, with no trademark signs."""
    return " ".join((text if text.isascii() else _SIGNS.sub("", text)).split())


def without_pack_size(title: str) -> str:
    return _PACK_SIZE.sub("", title)


@lru_cache(maxsize=1 << 12)
def name_parts(name: str, brand: str | None) -> NameParts:
    text, prefix = plain(name), plain(brand or "")
    start = text[: len(prefix) + 1].lower()
    if prefix and start[:-1] == prefix.lower() and start[-1] in " :,":
        text = text[len(prefix) :].lstrip(" -–—|:,")
    elif not prefix:
        text = _NO_BRAND.sub("", text)
    segments = list(filter(None, map(str.strip, _SEGMENT_BREAK.split(text))))
    first, *extras = segments or [text]
    cut = connector.start() if (connector := _CONNECTOR.search(first)) else len(first)
    return NameParts(first[:cut], first[cut:].strip(), tuple(extras))


class Namer:
    """Compares names with product types, allowing for the plurals of one language."""

    def __init__(self, language: str) -> None:
        self.is_english = language == "en"
        self.head_first = language in _HEAD_FIRST
        self.keys = lru_cache(maxsize=1 << 16)(self._keys)
        self.head = lru_cache(maxsize=1 << 16)(self._head)

    def findable_by(self, text: str) -> set[str]:
        return terms(text) if self.is_english else set(map(_root, terms(text)))

    def _head(self, phrase: str) -> str:
        """The word that names the thing: "kettle" in "electric kettle"."""
        return _outer_word(self.type_part(phrase), self._keys, self.head_first)

    def type_part(self, title: str) -> str:
        """Return it without the pack size of "Rice 1 kg" or the range of "Desk TORNBY"."""
        title = without_pack_size(title)
        return _RANGE_NAME.sub("", title) if title[-1:].isupper() else title

    def is_accessory(self, phrase: str) -> bool:
        return _outer_word(phrase, stems, self.head_first) in ACCESSORIES

    def is_a(self, title: str, noun: str) -> bool:
        """Whether the title names that kind of thing. A "Kettle Descaler" is not a kettle."""
        if self.is_english:
            return self.head(title) == self.head(noun)
        named = set(self.keys(noun)) <= self.findable_by(title)
        return named and ACCESSORIES.isdisjoint(set(stems(title)) - set(stems(noun)))

    def _keys(self, text: str) -> tuple[str, ...]:
        return stems(text) if self.is_english else tuple(map(_root, stems(text)))


def _outer_word(phrase: str, cut: Callable[[str], tuple[str, ...]], first: bool) -> str:
    """The first or last word, without cutting up the rest."""
    chunks = phrase.split()
    for chunk in chunks if first else reversed(chunks):
        if found := cut(chunk):
            return found[0 if first else -1]
    return ""


def _root(stem: str) -> str:
    """Most European plurals change only a word's last letters."""
    return stem[:4] + stem[4:].rstrip("aeinoyаиыя") if stem.isalpha() else stem
