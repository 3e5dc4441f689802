"""A shopper's words as tantivy queries, matched as a shop's search box would match them."""

from collections.abc import Callable, Iterable
from functools import lru_cache

from tantivy import Occur, Query, Schema, Searcher

from harness.search.lexicon import Lexicon, allowed_typos
from harness.text import is_unspaced, spellings, word_stems

# Each word scores by how it matched. The gaps are too wide for relevance to bridge.
_EXACT, _PREFIX, _TYPO = 4000.0, 2000.0, 1.0
_KIND_WEIGHT = 1.5
# Up to this many completions, listing them is faster than a prefix query.
_MAX_LISTED = 20

# From a word, and whether it is the last, to its query.
WordMatcher = Callable[[str, bool], Query]


def all_of(queries: Iterable[Query]) -> Query:
    return _joined(Occur.Must, list(queries))


def any_of(queries: Iterable[Query]) -> Query:
    return _joined(Occur.Should, list(queries))


def _joined(occur: Occur, queries: list[Query]) -> Query:
    if len(queries) == 1:
        return queries[0]
    return Query.boolean_query([(occur, query) for query in queries])


def _best_of(queries: list[Query]) -> Query:
    return Query.disjunction_max_query(queries) if len(queries) > 1 else any_of(queries)


def text_query(text: str, match: WordMatcher) -> Query:
    """Every word is required. No words match everything."""
    chunks = [spelled for spelled in map(spellings, text.split()) if spelled]
    if not chunks:
        return Query.all_query()
    return all_of(
        _best_of([_spelling(words, place == len(chunks), match) for words in spelled])
        for place, spelled in enumerate(chunks, 1)
    )


def _spelling(words: tuple[str, ...], ends: bool, match: WordMatcher) -> Query:
    last = len(words) if ends else 0
    query = all_of(match(word, place == last) for place, word in enumerate(words, 1))
    # "wi-fi" counts for no more than "wifi".
    return query if len(words) == 1 else Query.boost_query(query, 1 / len(words))


class WordMatchers:
    def __init__(self, schema: Schema, searcher: Searcher, lexicon: Lexicon) -> None:
        self._schema, self._searcher, self._lexicon = schema, searcher, lexicon
        # Blind to plurals, and nothing else.
        self.exact: WordMatcher = lru_cache(maxsize=1 << 13)(self._exact)
        # Also forgives typos, and lets the last word be unfinished.
        self.forgiving: WordMatcher = lru_cache(maxsize=1 << 13)(self._forgiving)

    def _exact(self, word: str, is_last: bool) -> Query:
        return all_of(
            _ranked(
                Query.const_score_query(self._term("text", stem), _EXACT),
                self._term("name", stem),
                self._term("kind", stem),
            )
            for stem in word_stems(word)
        )

    def _forgiving(self, word: str, is_last: bool) -> Query:
        if is_unspaced(word):
            return self.exact(word, is_last)
        (stem,) = word_stems(word)
        # Ranking loose matches is slow, and matters little when exact ones come before them.
        known = self._searcher.doc_freq("text", stem) > 0
        ways = [self.exact(word, is_last)] if known else []
        if is_last:
            ways += self._by_prefix(word, stem, ranked=not known)
        if typos := allowed_typos(word):
            # An unknown word's final "s" may be the typo rather than a plural.
            typed = {stem} if known else {stem, word}
            near = {found for each in typed for found in self._lexicon.near(each, typos)}
            ways += self._among(near - {stem}, _TYPO, ranked=not known)
        return _best_of(ways)

    def _term(self, field: str, term: str) -> Query:
        return Query.term_query(self._schema, field, term, "basic")

    def _by_prefix(self, word: str, stem: str, ranked: bool) -> list[Query]:
        longer = self._searcher.terms_with_prefix("text", word) if len(word) > 2 else None
        if longer is not None and len(longer) <= _MAX_LISTED:
            return self._among({term for term, _ in longer} - {stem}, _PREFIX, ranked)

        def in_field(field: str) -> Query:
            return Query.fuzzy_term_query(self._schema, field, word, 0, prefix=True)

        return [_loose(in_field, _PREFIX, ranked)]

    def _among(self, terms: set[str], score: float, ranked: bool) -> list[Query]:
        def in_field(field: str) -> Query:
            return any_of(self._term(field, term) for term in sorted(terms))

        return [_loose(in_field, score, ranked)] if terms else []


def _loose(in_field: Callable[[str], Query], score: float, ranked: bool) -> Query:
    """A loose match is worth no more for being a rare word."""
    matching = Query.const_score_query(in_field("text"), score)
    if not ranked:
        return matching
    name, kind = (Query.const_score_query(in_field(field), 1.0) for field in ("name", "kind"))
    return _ranked(matching, name, kind)


def _ranked(matching: Query, in_name: Query, in_kind: Query) -> Query:
    """Products that are the thing come first, then those with it in their name, shortest first."""
    hints = [in_name, Query.boost_query(in_kind, _KIND_WEIGHT)]
    return Query.boolean_query([(Occur.Must, matching), *((Occur.Should, hint) for hint in hints)])
