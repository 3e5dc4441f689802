"""JSON Lines, a JSON array, or an object around an array. The first two are streamed."""

import json
import re
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import islice
from typing import IO, Any

from harness.errors import BenchError
from harness.tables import limits
from harness.tables.source import Source
from harness.tables.table import Row, Table, column_key

Items = Iterator[tuple[int, Any]]

# Data frames write NaN for a missing value.
_DECODER = json.JSONDecoder(parse_constant=lambda _: None, strict=False)
_SPACE = re.compile(r"\s*")
_USUAL_WRAPPERS = {"products", "items", "records", "hits", "results", "data", "rows"}


class JsonTable(Table):
    def __init__(self, source: Source, format: str, items: Callable[[], Items]) -> None:
        self.path, self.format, self._items = source.path, format, items
        self.unit = "record" if format == "JSON" else "line"

    @cached_property
    def columns(self) -> tuple[str, ...]:
        return tuple({key: None for row in self.rows() for key in row.values})

    def rows(self) -> Iterator[Row]:
        for number, item in self._items():
            if number > limits.MAX_ROWS:
                raise limits.past_limit(self.path, limits.MAX_ROWS, "records")
            if not isinstance(item, dict | None):
                raise BenchError(
                    f'{self.where(number)} is not an object. Write each as {{"column": value}}.'
                )
            if item:
                if limits.is_too_deep(item):
                    raise _too_deep(self.where(number))
                yield Row(number, item)


def read_json(source: Source, hints: frozenset[str]) -> JsonTable:
    with source.text() as text:
        start = text.read(limits.MAX_RECORD_CHARACTERS + 4096).lstrip()
    if start.startswith("["):
        return JsonTable(source, "JSON", lambda: _array_items(source))
    first_line, _, rest = start.partition("\n")
    named_lines = {".jsonl", ".ndjson"}.intersection(source.path.suffixes)
    if named_lines or (first_line.rstrip().endswith("}") and rest.lstrip().startswith("{")):
        return JsonTable(source, "JSON Lines", lambda: _line_items(source))
    if source.size > limits.MAX_WRAPPED_JSON_BYTES:
        what = "MB for records inside a JSON object (an array or JSON Lines may be larger)"
        raise limits.past_limit(source.path, limits.MAX_WRAPPED_JSON_BYTES // limits.MB, what)
    with source.text() as text:
        records = _unwrapped(source, _parsed(text.read(), str(source.path)), hints)
    for number, record in enumerate(records, 1):
        if len(str(record)) > limits.MAX_RECORD_CHARACTERS:
            raise _too_long(f"{source.path}, record {number}")
    return JsonTable(source, "JSON", lambda: enumerate(records, 1))


def _too_deep(where: str) -> BenchError:
    return limits.past_limit(where, limits.MAX_DEPTH, "levels of nesting")


def _too_long(where: str) -> BenchError:
    return limits.past_limit(where, limits.MAX_RECORD_CHARACTERS, "characters")


def _parsed(text: str, where: str) -> Any:
    try:
        return _DECODER.decode(text)
    except RecursionError:
        raise _too_deep(where) from None
    except ValueError as error:
        raise BenchError(f"{where} is not valid JSON ({error}). Fix it there.") from error


def _line_items(source: Source) -> Items:
    for number, line in enumerate(source.lines(), 1):
        yield number, _parsed(line.strip() or "null", f"{source.path}, line {number}")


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
            raise _too_deep(where) from None
        except ValueError as error:
            problem = getattr(error, "msg", str(error))
            reached = len(self.text) if "Unterminated" in problem else getattr(error, "pos", start)
            if reached - start > limits.MAX_RECORD_CHARACTERS:
                raise _too_long(where) from error
            raise BenchError(f"{where} is not valid JSON ({problem}). Fix it there.") from error
        if self.at - start > limits.MAX_RECORD_CHARACTERS:
            raise _too_long(where)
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


def _unwrapped(source: Source, document: dict[str, Any], hints: frozenset[str]) -> list[Any]:
    """The records in {"products": [...]}, in {ID: {...}}, or the object as a record itself."""
    lists = dict(_record_lists(document, depth=3))
    usual = {key: lists[key] for key in lists if column_key(key) in _USUAL_WRAPPERS}
    if not usual and hints.intersection(map(column_key, document)):
        return [document]
    if not usual and _keyed_by_id(document, hints):
        return [{"id": key, **record} for key, record in document.items()]
    if len(found := usual or lists) > 1:
        first, second = islice(found, 2)
        raise BenchError(
            f"{source.path} holds records under both '{first}' and '{second}'. Keep one list."
        )
    return next(iter(found.values()), [document])


def _keyed_by_id(document: dict[str, Any], hints: frozenset[str]) -> bool:
    return all(
        isinstance(record, dict) and not hints.isdisjoint(map(column_key, record))
        for record in document.values()
    )


def _record_lists(document: dict[str, Any], depth: int) -> Iterator[tuple[str, list[Any]]]:
    for key, value in document.items():
        if isinstance(value, list) and value and isinstance(value[0], dict):
            yield key, value
        elif isinstance(value, dict) and depth > 1:
            yield from _record_lists(value, depth - 1)
