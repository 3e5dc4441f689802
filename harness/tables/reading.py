"""Tells a file's format from its content, since names mislead."""

import re
from collections.abc import Iterable
from pathlib import Path

from harness.errors import BenchError
from harness.tables.delimited import read_delimited
from harness.tables.json_records import read_json
from harness.tables.source import Source
from harness.tables.table import Table, column_key
from harness.tables.workbook import read_workbook

_JSON_START = re.compile(r'\s*(\{\s*["}]|\[\s*[{\[\]])')
_JSON_SUFFIXES = {".json", ".jsonl", ".ndjson"}
_FORMATS = "Save it as CSV, TSV, xlsx, JSON or JSON Lines."


def read_table(path: Path, *, header_hints: Iterable[str], encoding: str | None = None) -> Table:
    """`header_hints` are column names to expect. They tell the header from a title above it."""
    source = Source(path, encoding)
    hints = frozenset(map(column_key, header_hints))
    if source.starts_with(b"PK\x03\x04"):
        return read_workbook(source, hints)
    if source.starts_with(b"\xd0\xcf\x11\xe0"):
        raise BenchError(f"{path} is an old or password-protected Excel file. {_FORMATS}")
    with source.text() as text:
        start = text.read(4096)
    if "\0" in start:
        raise BenchError(f"{path} is not a table: it holds NUL bytes, as no text does. {_FORMATS}")
    if start.lstrip().startswith(("<?xml", "<!", "<html", "%PDF")):
        raise BenchError(f"{path} is a page or a document, not a table. {_FORMATS}")
    named_json = _JSON_SUFFIXES.intersection(suffix.lower() for suffix in path.suffixes[-2:])
    if _JSON_START.match(start) or (
        named_json and start.lstrip().startswith(("[", "{", "/", "`", "#"))
    ):
        return read_json(source, hints)
    return read_delimited(source, hints)
