"""A shopper's words as a tantivy query, matched as a shop's search box would match them."""

from collections.abc import Iterable
from functools import lru_cache

from tantivy import Occur, Query, Schema, Searcher

from harness.text import is_unspaced, spellings, word_stems

# Each word scores by how it matched. The gaps are too wide for relevance to bridge, so records
# that match every word exactly come first.
_EXACT, _PREFIX, _TYPO = 4000.0, 2000.0, 1.0
_FIELDS = ("text", "name", "kind")
_KIND_WEIGHT = 1.5
_ONE_TYPO_FROM, _TWO_TYPOS_FROM = 4, 8
_MAX_TYPO_LETTERS = 30


def all_of(queries: Iterable[Query]) -> Query:
    return _joined(Occur.Must, list(queries))


def any_of(queries: Iterable[Query]) -> Query:
    return _joined(Occur.Should, list(queries))


def _joined(occur: Occur, queries: list[Query]) -> Query:
    if len(queries) == 1:
        return queries[0]
    return Query.boolean_query([(occur, query) for query in queries])


class WordQueries:
    def __init__(self, schema: Schema, searcher: Searcher) -> None:
        self._schema, self._searcher = schema, searcher
        self._word = lru_cache(maxsize=1 << 14)(self._word_query)

    def query(self, text: str) -> Query:
        """Every word is required, and the last may be unfinished. No words match everything."""
        chunks = [spelled for spelled in map(spellings, text.split()) if spelled]
        if not chunks:
            return Query.all_query()
        return all_of(
            Query.disjunction_max_query(
                [self._spelling(words, ends=place == len(chunks)) for words in spelled]
            )
            for place, spelled in enumerate(chunks, 1)
        )

    def _spelling(self, words: tuple[str, ...], ends: bool) -> Query:
        last = len(words) if ends else 0
        query = all_of(self._word(word, place == last) for place, word in enumerate(words, 1))
        # "wi-fi" counts for no more than "wifi".
        return query if len(words) == 1 else Query.boost_query(query, 1 / len(words))

    def _word_query(self, word: str, is_last: bool) -> Query:
        if is_unspaced(word):
            return all_of(map(self._exact, word_stems(word)))
        (stem,) = word_stems(word)
        # Ranking loose matches is slow, and matters little when exact ones come before them.
        known = self._searcher.doc_freq("text", stem) > 0
        ways = [self._exact(stem)] if known else []
        if is_last:
            ways.append(self._loose(word, 0, _PREFIX, ranked=not known))
        # A digit is no typo: "4060" and "4070" are different products.
        if _ONE_TYPO_FROM <= len(word) <= _MAX_TYPO_LETTERS and not any(map(str.isdigit, word)):
            typos = 2 if len(word) >= _TWO_TYPOS_FROM else 1
            # An unknown word's final "s" may be the typo rather than a plural.
            for spelling in [stem] if known else dict.fromkeys([stem, word]):
                ways.append(self._loose(spelling, typos, _TYPO, ranked=not known))
        return Query.disjunction_max_query(ways)

    def _exact(self, stem: str) -> Query:
        text, name, kind = (
            Query.term_query(self._schema, field, stem, "basic") for field in _FIELDS
        )
        return _ranked(Query.const_score_query(text, _EXACT), name, kind)

    def _loose(self, word: str, typos: int, score: float, ranked: bool) -> Query:
        """Matches within so many typos or, with none, by prefix."""
        text, name, kind = (
            Query.fuzzy_term_query(self._schema, field, word, typos, prefix=not typos)
            for field in _FIELDS
        )
        matching = Query.const_score_query(text, score)
        return _ranked(matching, name, kind) if ranked else matching


def _ranked(matching: Query, in_name: Query, in_kind: Query) -> Query:
    """Products that are the thing come first, then those with it in their name, shortest first."""
    hints = [in_name, Query.boost_query(in_kind, _KIND_WEIGHT)]
    return Query.boolean_query([(Occur.Must, matching), *((Occur.Should, hint) for hint in hints)])
