"""JSON Lines, a JSON array, or an object around an array. The first two are streamed."""

import json
import re
from typing import IO, Any

import msgspec

from harness.errors import BenchError
from harness.tables import limits
from harness.tables.records import Items, RecordTable, check_record, is_page, records_in
from harness.tables.search_dump import missing_hits
from harness.tables.source import Source

# Data frames write NaN for a missing value.
_DECODER = json.JSONDecoder(parse_constant=lambda _: None, strict=False)
_SPACE = re.compile(r"\s*")
# How a page of Shopify's products, or of a search's hits, begins.
_PAGE_START = re.compile(r'(\[\s*)?\{\s*"(products"\s*:\s*\[|took"|_scroll_id"|pit_id")')


def read_json(source: Source, hints: frozenset[str]) -> RecordTable:
    with source.text() as text:
        start = text.read(limits.MAX_RECORD_CHARACTERS + 4096).lstrip()
    if not _PAGE_START.match(start):
        if start.startswith("["):
            return RecordTable(source.path, "JSON", lambda: _array_items(source))
        if is_json_lines(source, start):
            return RecordTable(source.path, "JSON Lines", lambda: _line_items(source), "line")
    pages = json_documents(source)
    if len(pages) == 1 and isinstance(pages[0], list) and all(map(is_page, pages[0])):
        pages = pages[0]
    records = [record for page in pages for record in records_in(page, hints, source.path)]
    for number, record in enumerate(records, 1):
        check_record(record, f"{source.path}, record {number}")
    table = RecordTable(source.path, "JSON", lambda: enumerate(records, 1))
    table.warnings = missing_hits(pages, len(records))
    return table


def is_json_lines(source: Source, start: str) -> bool:
    first_line, _, rest = start.partition("\n")
    is_named = not {".jsonl", ".ndjson"}.isdisjoint(source.path.suffixes)
    return is_named or (first_line.rstrip().endswith("}") and rest.lstrip().startswith("{"))


def json_documents(source: Source) -> list[Any]:
    """Return the file's values, read whole. Pages that were saved end to end give several."""
    if source.size > limits.MAX_WRAPPED_JSON_BYTES:
        what = "MB for records inside a JSON object (an array or JSON Lines may be larger)"
        raise limits.past_limit(source.path, limits.MAX_WRAPPED_JSON_BYTES // limits.MB, what)
    with source.text() as stream:
        text = stream.read()
    # An empty object is two characters in the file, and far more in memory.
    if text.count("{") + text.count("[") > limits.MAX_ROWS:
        raise limits.past_limit(source.path, limits.MAX_ROWS, "objects and lists inside an object")
    documents, at = [], 0
    while (space := _SPACE.match(text, at)) and space.end() < len(text):
        document, at = _decoded(text, space.end(), str(source.path))
        documents.append(document)
    return documents


def _decoded(text: str, at: int, where: str) -> tuple[Any, int]:
    try:
        return _DECODER.raw_decode(text, at)
    except RecursionError:
        raise limits.too_deep(where) from None
    except ValueError as error:
        raise BenchError(f"{where} is not valid JSON ({error}). Fix it there.") from error


def _is_too_deep(value: Any, text: str, start: int, end: int) -> bool:
    """Counting brackets is far quicker than walking the value, and nearly always settles it."""
    brackets = text.count("{", start, end) + text.count("[", start, end)
    return (
        brackets >= limits.MAX_DEPTH and type(value) in (dict, list) and limits.is_too_deep(value)
    )


def _line_items(source: Source) -> Items:
    for number, line in enumerate(source.lines(), 1):
        value = _line_value(line, source, number)
        if _is_too_deep(value, line, 0, len(line)):
            raise limits.too_deep(f"{source.path}, line {number}")
        yield number, value


def _line_value(line: str, source: Source, number: int) -> Any:
    if not (line := line.strip()):
        return None
    # This parser is three times as quick, but takes no NaN or control character.
    try:
        return msgspec.json.decode(line)
    except (ValueError, RecursionError):
        where = f"{source.path}, line {number}"
    value, end = _decoded(line, 0, where)
    if end < len(line):
        raise BenchError(f"{where} is not valid JSON (it goes on after its value). Fix it there.")
    return value


class _Window:
    """A view of a long text that always holds a whole record's worth past its position."""

    def __init__(self, stream: IO[str]) -> None:
        self._stream = stream
        self.text, self.at = "", 0

    def peek(self) -> str:
        """The next character that isn't a space, or "" at the end."""
        while True:
            if len(self.text) - self.at <= limits.MAX_RECORD_CHARACTERS and (
                more := self._stream.read(2 * limits.MAX_RECORD_CHARACTERS)
            ):
                self.text, self.at = self.text[self.at :] + more, 0
            space = _SPACE.match(self.text, self.at)
            if space is None or space.end() == self.at:
                return self.text[self.at : self.at + 1]
            self.at = space.end()

    def take(self, character: str) -> bool:
        found = self.peek() == character
        self.at += found
        return found

    def value(self, where: str) -> Any:
        self.peek()
        start = self.at
        try:
            value, self.at = _DECODER.raw_decode(self.text, start)
        except RecursionError:
            raise limits.too_deep(where) from None
        except ValueError as error:
            problem = getattr(error, "msg", str(error))
            reached = len(self.text) if "Unterminated" in problem else getattr(error, "pos", start)
            if reached - start > limits.MAX_RECORD_CHARACTERS:
                raise limits.too_long(where) from error
            raise BenchError(f"{where} is not valid JSON ({problem}). Fix it there.") from error
        if self.at - start > limits.MAX_RECORD_CHARACTERS:
            raise limits.too_long(where)
        if _is_too_deep(value, self.text, start, self.at):
            raise limits.too_deep(where)
        return value


def _array_items(source: Source) -> Items:
    with source.text() as text:
        window = _Window(text)
        window.take("[")
        number = 0
        while not window.take("]"):
            number += 1
            where = f"{source.path}, record {number}"
            yield number, window.value(where)
            if not window.take(",") and window.peek() != "]":
                raise BenchError(f"{where} is followed by no ',' or ']'. Is the file cut short?")
        if window.peek():
            raise BenchError(f"{source.path} goes on after its closing ']'. Keep one array.")
