"""`bench export`: an experiment as it stands, or as it was promoted."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from harness.errors import BenchError, did_you_mean
from harness.store.experiment import Experiment, existing_experiment, read_experiment
from harness.workspace import Workspace
from tools.release.pin import read_pin
from tools.release.pinned import check_traces, open_pinned
from tools.sharing.bundle import Contents
from tools.sharing.bundle_format import BUNDLED_TABLES, MANIFEST, table_member


@dataclass(frozen=True)
class ExportOptions:
    model: str | None = None
    traces: bool = True
    promoted: bool = False


def export(workspace: Workspace, name: str, path: Path, options: ExportOptions) -> dict[str, Any]:
    if path.exists() and not _is_earlier_bundle(path):
        raise BenchError(f"{path} exists and is not a bundle. Give -o another name.")
    model = options.model
    with _rows(workspace, name, options.promoted) as experiment:
        if model is not None and model not in (known := experiment.models()):
            hint = did_you_mean(model, known) or f" It has: {', '.join(known)}."
            raise BenchError(f"Experiment '{name}' has no model '{model}'.{hint}")
        manifest = Contents(experiment, model, options.traces).write(path)
    return {"path": str(path), "bytes": path.stat().st_size} | manifest.model_dump(mode="json")


@contextmanager
def _rows(workspace: Workspace, name: str, promoted: bool) -> Iterator[Experiment]:
    if not promoted:
        with read_experiment(existing_experiment(workspace, name)) as experiment:
            yield experiment
        return
    release = read_pin(workspace).promoted_release()
    if release.experiment != name:
        raise BenchError(f"The board shows '{release.experiment}'. Name it, or drop --promoted.")
    with open_pinned(workspace, release) as experiment:
        check_traces(experiment, release)
        yield experiment


def _is_earlier_bundle(path: Path) -> bool:
    """A workbook is a zip too, and must not be written over."""
    try:
        with ZipFile(path) as archive:
            return {MANIFEST, table_member(BUNDLED_TABLES[0])} <= {*archive.namelist()}
    except (BadZipFile, IsADirectoryError):
        return False
