"""CSV that a spreadsheet can open without running any of it."""

import csv
import io
from collections.abc import Iterable, Sequence

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def _guarded(cell: object) -> object:
    risky = isinstance(cell, str) and cell.lstrip(" ").startswith(_FORMULA_STARTS)
    return f"'{cell}" if risky else cell


def unguarded(cell: str) -> str:
    """A cell without the apostrophe that kept it from being a formula."""
    return (cell[1:] if cell[1:].lstrip(" ").startswith(_FORMULA_STARTS) else cell).strip()


def csv_text(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """None is written as a blank, and text that looks like a formula gets a leading apostrophe."""
    output = io.StringIO()
    writer = csv.writer(output)
    writer.writerows(map(_guarded, row) for row in (columns, *rows))
    return output.getvalue()
