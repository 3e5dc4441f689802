"""The one normalisation of words, shared by search, metrics and case generation."""

import re
import unicodedata
from itertools import chain, pairwise

from harness.chunk_memo import ChunkMemo

# Thai, Lao, Myanmar, Khmer, kana, Han and Hangul, where spaces don't mark off words.
_UNSPACED = (
    "\u0e01-\u0e3a\u0e40-\u0eff\u1000-\u109f\u1780-\u17d3\u3005\u3041-\u30fa\u30fc-\u30ff"
    "\u3400-\u9fff\uac00-\ud7a3\U00020000-\U0003134f"
)
_INDIC = "\u0900-\u0963\u0966-\u0dff"  # their vowel signs are not \w
_WORD = re.compile(rf"[{_UNSPACED}]+|(?:[^\W_{_UNSPACED}]|[{_INDIC}]|(?<=\d)\.(?=\d))+")
_ASCII_WORD = re.compile(r"[a-z0-9]+(?:(?<=\d)\.\d[a-z0-9]*)*")
_IS_UNSPACED = re.compile(f"[{_UNSPACED}]")
_POSSESSIVE = re.compile(r"'(?=s\b)")
_QUANTITY = re.compile(r"(\d[\d.]*)(?!s$)([a-z]+)")  # not the "6s" of a model name
# Latin, Greek and Cyrillic accents, and Arabic vowel marks. Other scripts' marks are letters.
_ACCENTS = re.compile("[\u0300-\u036f\u064b-\u0652\u0640\u00ad\u200b\ufeff]")
# Before decomposition, which would turn "Grip™" into "GripTM".
_SIGNS = re.compile("[™℠®©]")
_PLAIN = {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "’": "'", "‐": "-"}
_UNPLAIN = re.compile(f"[{''.join(_PLAIN)}]")

IRREGULAR_PLURALS = {
    "men": "man", "mens": "man", "women": "woman", "womens": "woman", "children": "child",
    "childrens": "child", "mice": "mouse", "feet": "foot", "teeth": "tooth", "knives": "knife",
    "scarves": "scarf", "leaves": "leaf", "halves": "half", "loaves": "loaf", "shelves": "shelf",
    "bookshelves": "bookshelf", "quizzes": "quiz", "cacti": "cactus",
}  # fmt: skip
# Singulars that the suffix rules would cut short, or would not get back to.
_SINGULARS = frozenset({
    "lens", "gas", "canvas", "atlas", "thermos", "series", "news", "chassis", "tennis", "iris",
    "christmas", "gps", "ios", "bus", "cactus", "stylus", "virus", "antivirus", "bonus", "hoodie",
    "beanie", "bootie", "cookie", "movie", "smoothie", "selfie", "brownie", "onesie", "veggie",
    "talkie", "necktie", "bowtie", "scrunchie", "calorie", "tie", "pie", "die", "axe", "niche",
    "cache", "quiche", "mousse", "tomato", "potato", "hero", "mango", "domino", "cpu", "gpu",
    "psu", "menu", "tutu", "this", "his", "has", "was", "its", "yes", "does",
})  # fmt: skip


def fold(text: str) -> str:
    """Lower case, with no accents."""
    if text.isascii():
        return text.lower()
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", _SIGNS.sub("", text)).casefold())
    return unicodedata.normalize("NFC", _UNPLAIN.sub(lambda found: _PLAIN[found[0]], bare))


def label_key(text: str) -> str:
    """What two spellings of a brand, category or attribute value share."""
    return " ".join(fold(text).split())


def words(text: str) -> tuple[str, ...]:
    """The folded words, in order. A hyphen parts words; "1.7" and "men's" are one each."""
    if text.isascii() and text.isalnum():
        return (text.lower(),)
    folded = _POSSESSIVE.sub("", fold(text))
    return tuple((_ASCII_WORD if folded.isascii() else _WORD).findall(folded))


def singular(word: str) -> str:
    """The singular of a folded English word. Any other word loses at most a final "s" or "es"."""
    if word in IRREGULAR_PLURALS:
        return IRREGULAR_PLURALS[word]
    if len(word) < 3 or word[-1] != "s" or word in _SINGULARS or word[-2].isdigit():
        return word
    if word[:-1] in _SINGULARS:
        return word[:-1]
    if word.endswith("es") and word[:-2] in _SINGULARS:
        return word[:-2]
    if word.endswith(("ss", "us", "sis")):
        return word
    if word.endswith("ies"):
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("sses", "xes", "ches", "shes", "zzes")) else word[:-1]


def is_unspaced(word: str) -> bool:
    return not word.isascii() and _IS_UNSPACED.match(word) is not None


def word_stems(word: str) -> tuple[str, ...]:
    """A word's singular or, in a script without spaces, its overlapping pairs of characters."""
    if len(word) > 1 and is_unspaced(word):
        return tuple(map("".join, pairwise(word)))
    return (singular(word),)


def _stemmed(given: tuple[str, ...]) -> tuple[str, ...]:
    if len(given) == 1:
        return word_stems(given[0])
    return tuple(chain.from_iterable(map(word_stems, given)))


def _chunk_stems(chunk: str) -> tuple[str, ...]:
    if chunk.isascii() and chunk.isalnum():
        return (singular(chunk.lower()),)
    return _stemmed(words(chunk))


_STEMS = ChunkMemo(_chunk_stems)


def stems(text: str) -> tuple[str, ...]:
    """The words in order, blind to case, accents, plurals and hyphens."""
    if text.isalnum():
        return _STEMS[text]
    return tuple(chain.from_iterable(_STEMS.each(text)))


def spellings(chunk: str) -> tuple[tuple[str, ...], ...]:
    """The ways to write a run of text with no space in it, each as words, the given way first.

    "Wi-Fi" is also "wifi", and "64GB" is also "64 gb".
    """
    given = words(chunk)
    if len(given) > 1 and "-" in fold(chunk) and not any(map(is_unspaced, given)):
        return given, ("".join(given),)
    if len(given) == 1 and (quantity := _QUANTITY.fullmatch(given[0])):
        return given, quantity.groups()
    return (given,) if given else ()


def chunk_terms(chunk: str) -> tuple[str, ...]:
    """The `terms` of a run of text with no space in it."""
    if chunk.isascii() and chunk.isalnum() and chunk[0].isalpha():
        return (singular(chunk.lower()),)
    spelled = sum(spellings(chunk), ())
    if chunk.isascii():
        return _stemmed(spelled)
    characters = [character for word in spelled if is_unspaced(word) for character in word]
    return (*_stemmed(spelled), *characters)


_TERMS = ChunkMemo(chunk_terms)


def terms(text: str) -> set[str]:
    """Every stem that the text can be found by: those of all its `spellings`."""
    return set(chain.from_iterable(_TERMS.each(text)))
