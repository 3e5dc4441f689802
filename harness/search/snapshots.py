"""Copies of a catalog, each named by its content hash, and searching one as a shop."""

import gzip
import re
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

from harness.batches import batched
from harness.catalog.inventory import Inventory, Stocktake
from harness.config.app import SearchConfig
from harness.errors import BenchError
from harness.files import replacing
from harness.product import Product, lines_of, product_in
from harness.search.shop import Shop
from harness.workers import meanwhile
from harness.workspace import Workspace

_HASH = re.compile(r"[0-9a-f]{16}")


def snapshot_path(workspace: Workspace, content_hash: str) -> Path:
    return workspace.results_dir / "snapshots" / f"{content_hash}.jsonl.gz"


def keep_snapshot(workspace: Workspace, content_hash: str, products: Iterable[Product]) -> None:
    """Write the records in the order given, which breaks ties between hits. One copy is enough."""
    if not (path := snapshot_path(workspace, content_hash)).exists():
        with replacing(path) as scratch:
            _pack(scratch, map(lines_of, batched(products)))


@contextmanager
def keeping_snapshot(
    workspace: Workspace, content_hash: str, lines: Iterable[bytes]
) -> Iterator[None]:
    """Compress the records' lines while the block runs, and keep them if it succeeds."""
    path = snapshot_path(workspace, content_hash)
    if path.exists():
        yield
        return
    with replacing(path) as scratch, meanwhile(partial(_pack, scratch), lines) as packing:
        yield
        packing.result()


def _pack(path: Path, lines: Iterable[bytes]) -> None:
    with gzip.open(path, "wb", compresslevel=1) as packed:
        packed.writelines(lines)


class SnapshotFile:
    def __init__(self, path: Path) -> None:
        self.path = path

    def products(self) -> Iterator[Product]:
        try:
            with gzip.open(self.path) as lines:
                for line in lines:
                    yield product_in(line)
        except (gzip.BadGzipFile, EOFError, zlib.error, ValueError) as error:
            raise BenchError(f"{self.path} is damaged. Restore it, or remove it.") from error

    def inventory(self) -> Inventory:
        stock = Stocktake(with_words=False)
        for product in self.products():
            stock.add(product)
        inventory = stock.finish()
        inventory.format, inventory.columns = "snapshot", {"id": ["id"]}
        return inventory


def find_snapshot(workspace: Workspace, content_hash: object) -> SnapshotFile | None:
    """Return the kept snapshot, if there is one. The hash may come from someone else's file."""
    if not (isinstance(content_hash, str) and _HASH.fullmatch(content_hash)):
        return None
    path = snapshot_path(workspace, content_hash)
    return SnapshotFile(path) if path.is_file() else None


@contextmanager
def open_snapshot(workspace: Workspace, app_name: str, snapshot: SnapshotFile) -> Iterator[Shop]:
    """Yield the app with the snapshot's records in the embedded engine, whatever its own is."""
    from harness.search.embedded import open_index

    search = SearchConfig(path=str(snapshot.path))
    config = workspace.config.app(app_name).model_copy(update={"search": search})
    with closing(open_index(snapshot.path, config, workspace, snapshot)) as backend:
        yield Shop(app_name, config, backend)
