"""The embedded engine's files: built once for each state of a catalog, then only read."""

import json
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import date
from functools import partial
from pathlib import Path
from typing import Protocol

import tantivy

from harness.batches import batched
from harness.catalog.inventory import Inventory
from harness.clock import today
from harness.config.app import AppConfig
from harness.digest import digest
from harness.product import Product, lines_of
from harness.scratch import remove_leftovers, scratch_folder
from harness.search.documents import Documents
from harness.search.lexicon import write_lexicon
from harness.workers import consumed

# Raise it with any change to how catalogs are read or indexed. Other versions' folders go unread.
INDEX_FORMAT = 8
PRODUCTS_FILE = "products.jsonl"
INVENTORY_FILE = "inventory.json"

# Enough to keep a million products in one segment. It is a ceiling, not an allocation.
_WRITER_BYTES = 500_000_000
_SCRATCH_PREFIX = ".building-"
_OS_ERROR = re.compile(r"(?:os error|Os \{ code:) (\d+)")


class Source(Protocol):
    """Its inventory may leave out the products' own words, since indexing finds them anyway."""

    def products(self) -> Iterator[Product]: ...
    def inventory(self) -> Inventory: ...


def index_folder(
    catalog: Path, config: AppConfig, indexes: Path, source: Source | None = None
) -> Path:
    """The folder of the catalog's current index, which is built if need be."""
    remove_leftovers(indexes, _SCRATCH_PREFIX)
    if folder := current_index(catalog, config, indexes):
        return folder
    stem = _stem(catalog, config)
    folder = _build(catalog, config, indexes / stem, source)
    _sweep(folder, stem.partition("-")[0])
    return folder


def current_index(catalog: Path, config: AppConfig, indexes: Path) -> Path | None:
    stem = _stem(catalog, config)
    # A folder's name ends in the day on which a dated sale makes its prices wrong.
    for folder in indexes.glob(f"{stem}-*"):
        if today() < folder.name.removeprefix(f"{stem}-") and (folder / INVENTORY_FILE).exists():
            return folder
    return None


def _stem(catalog: Path, config: AppConfig) -> str:
    """A digest of which file is read and how, then one of its state."""
    reading = config.model_dump(exclude={"search", "hits_per_page", "instructions"})
    engine = tantivy.__version__  # type: ignore[attr-defined]
    state = [INDEX_FORMAT, engine, _state(catalog)]
    return f"{digest([str(catalog.resolve()), reading], 8)}-{digest(state, 8)}"


def _state(catalog: Path) -> list[int]:
    """Hashing a large file on each open would be slow. No edit can put the change time back."""
    if not catalog.exists():
        return []
    status = catalog.stat()
    return [status.st_size, status.st_mtime_ns, status.st_ctime_ns]


def _build(catalog: Path, config: AppConfig, stem: Path, source: Source | None) -> Path:
    """Builds aside and renames, so that no process ever sees half an index."""
    from harness.catalog.catalog_file import CatalogFile

    source = source or CatalogFile(catalog, config, with_words=False)
    with scratch_folder(stem.parent, _SCRATCH_PREFIX) as scratch, _engine_errors(scratch):
        built = scratch / "index"
        built.mkdir()
        blocks = map(lines_of, batched(source.products()))
        vocabulary = consumed(partial(_write_index, built), blocks)
        inventory = source.inventory()
        inventory.vocabulary = sorted(vocabulary.union(inventory.vocabulary))
        inventory.filterable = list(inventory.attributes)
        (built / INVENTORY_FILE).write_text(json.dumps(vars(inventory)))
        folder = stem.with_name(f"{stem.name}-{inventory.prices_change_on or date.max}")
        try:
            built.rename(folder)
        except OSError:
            if not (folder / INVENTORY_FILE).exists():  # else another process finished first
                raise
    return folder


@contextmanager
def _engine_errors(folder: Path) -> Iterator[None]:
    """Tantivy raises ValueError when a write fails, with the system's error number in its text."""
    try:
        yield
    except ValueError as error:
        if found := _OS_ERROR.search(str(error)):
            raise OSError(int(found[1]), os.strerror(int(found[1])), str(folder)) from error
        raise


def _sweep(current: Path, prefix: str) -> None:
    """A process that has an old index open keeps it, since its files are mapped."""
    for folder in current.parent.iterdir():
        with suppress(OSError):
            if folder.name.startswith(prefix) and folder != current:
                shutil.rmtree(folder)


def read_inventory(folder: Path) -> Inventory:
    return Inventory(**json.loads((folder / INVENTORY_FILE).read_bytes()))


def _write_index(folder: Path, blocks: Iterator[bytes]) -> set[str]:
    """Store and index the products' lines. Return the words of their names and descriptions."""
    documents = Documents()
    index = tantivy.Index(documents.schema, str(folder))
    # One thread keeps the file's order, which is what breaks ties between hits.
    writer = index.writer(_WRITER_BYTES, num_threads=1)
    try:
        with (folder / PRODUCTS_FILE).open("wb") as file:
            for block in blocks:
                # All at once, or the writer's thread would be woken for each.
                for document in documents.next_in(block):
                    writer.add_document(document)
                file.write(block)
        writer.commit()
    finally:
        writer.wait_merging_threads()
    index.reload()
    write_lexicon(folder, [term for term, _ in index.searcher().terms_with_prefix("text", "")])
    return documents.vocabulary
