"""Product types in every language that the built-in author writes. Model-written."""

import csv
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from generation.naming import Namer, is_plural, plural_of, with_article

_ARTICLE = re.compile(r"\[(.*?)\]")
_UNCOUNTED = ("toner",)


@dataclass(frozen=True)
class Noun:
    """A product type as a request needs it: "kettle", "kettles" and "a kettle"."""

    bare: str
    plural: str
    # None where the language or the noun takes none. English chooses its own by the next word.
    article: str | None = None

    @classmethod
    def english(cls, bare: str, countable: bool = True) -> "Noun":
        if is_plural(bare) or not countable:
            return cls(bare, bare)
        return cls(bare, plural_of(bare), "a ")

    def indefinite(self, phrase: str) -> str:
        """`phrase` is this noun with whatever describes it."""
        return with_article(phrase) if self.article == "a " else f"{self.article or ''}{phrase}"


@dataclass(frozen=True, eq=False)
class Entry:
    nouns: Mapping[str, Noun]
    also: tuple[str, ...]
    colloquial: tuple[str, ...]

    def names_in(self, language: str) -> tuple[str, ...]:
        if language not in self.nouns:
            return ()
        return (self.nouns[language].bare, *(self.also if language == "en" else ()))


@cache
def entries() -> tuple[Entry, ...]:
    lines = files("generation").joinpath("glossary.tsv").read_text(encoding="utf-8").splitlines()
    rows = csv.DictReader((line for line in lines if not line.startswith("#")), delimiter="\t")
    return tuple(map(_entry, rows))


def look_up(noun: str, language: str) -> Entry | None:
    namer, index = _index(language)
    return index.get(namer.keys(noun))


@cache
def _index(language: str) -> tuple[Namer, dict[tuple[str, ...], Entry]]:
    namer = Namer(language)
    names = ((name, entry) for entry in reversed(entries()) for name in entry.names_in(language))
    return namer, {namer.keys(name): entry for name, entry in names}


def _entry(row: dict[str, str]) -> Entry:
    also, colloquial = (
        tuple(filter(None, row.pop(key).split("|"))) for key in ("also", "colloquial")
    )
    english = row.pop("en")
    nouns = {language: _noun(cell) for language, cell in row.items() if cell}
    return Entry(
        {"en": Noun.english(english, english not in _UNCOUNTED), **nouns}, also, colloquial
    )


def _noun(cell: str) -> Noun:
    article, bare = _ARTICLE.match(cell), _ARTICLE.sub("", cell)
    return Noun(bare, bare, article[1] if article else None)
