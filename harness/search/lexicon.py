"""A small index of the catalog's words, which finds those within a typo or two of a given one.

A fuzzy query on the products would be worked out anew for every search and again for its facets.
"""

from pathlib import Path

from tantivy import Document, Index, Query, SchemaBuilder

_FOLDER = "lexicon"
_ONE_TYPO_FROM, _TWO_TYPOS_FROM = 4, 8
_MAX_LETTERS = 40
_MAX_NEIGHBOURS = 1_000


def _is_spelt(word: str) -> bool:
    """A digit is no typo: "4060" and "4070" are different products."""
    return len(word) <= _MAX_LETTERS and not any(map(str.isdigit, word))


def allowed_typos(word: str) -> int:
    return (len(word) >= _ONE_TYPO_FROM) + (len(word) >= _TWO_TYPOS_FROM) if _is_spelt(word) else 0


def write_lexicon(index_folder: Path, words: list[str]) -> None:
    builder = SchemaBuilder()
    builder.add_text_field("word", stored=True, tokenizer_name="raw", index_option="basic")
    (index_folder / _FOLDER).mkdir()
    with Index(builder.build(), str(index_folder / _FOLDER)).writer(num_threads=1) as writer:
        for word in filter(_is_spelt, words):
            writer.add_document(Document(word=word))


class Lexicon:
    def __init__(self, index_folder: Path) -> None:
        index = Index.open(str(index_folder / _FOLDER))
        index.config_reader(reload_policy="manual")
        self._schema, self._searcher = index.schema, index.searcher()

    def near(self, word: str, typos: int) -> list[str]:
        query = Query.fuzzy_term_query(self._schema, "word", word, typos)
        hits = self._searcher.search(query, _MAX_NEIGHBOURS, count=False).hits
        return [self._searcher.doc(address)["word"][0] for _, address in hits]
