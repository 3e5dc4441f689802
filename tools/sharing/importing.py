"""`bench import` takes a bundle or a table of scores, and tells which from the content."""

from pathlib import Path
from zipfile import BadZipFile, ZipFile

_ZIP_START = b"PK\x03\x04"


def is_bundle(path: Path) -> bool:
    """A workbook is a zip too. A broken zip counts as a bundle unless it is named as a workbook."""
    with path.open("rb") as file:
        if file.read(len(_ZIP_START)) != _ZIP_START or path.suffix.lower() == ".xlsx":
            return False
    try:
        with ZipFile(path) as archive:
            return "[Content_Types].xml" not in archive.namelist()
    except (BadZipFile, NotImplementedError, ValueError):
        return True
