"""Writing a bundle: cases, traces, verdicts and reasoning, with checksums and no secrets."""

import hashlib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, is_zipfile

from harness.digest import canonical_json
from harness.errors import BenchError, did_you_mean
from harness.files import replacing
from harness.store.experiment import Experiment, existing_experiment, read_experiment
from harness.workspace import Workspace
from tools.analysis.aggregator import summarize
from tools.sharing.bundle_format import (
    BUNDLED_TABLES,
    MANIFEST,
    PUBLISHED,
    SUMMARY,
    Manifest,
    Member,
    table_member,
)
from tools.sharing.selection import selected_rows

_OWN_FIGURES = (
    *("model", "n", "excluded", "errors", "overall", "pass_rate", "metrics"),
    *("cost_usd", "latency_ms"),
)


def export(
    workspace: Workspace, name: str, path: Path, model: str | None, traces: bool
) -> dict[str, Any]:
    if path.exists() and not is_zipfile(path):
        raise BenchError(f"{path} exists and is not a bundle. Give -o another name.")
    with read_experiment(existing_experiment(workspace, name)) as experiment:
        manifest = write_bundle(experiment, path, model=model, traces=traces)
    return {"path": str(path), "bytes": path.stat().st_size} | manifest.model_dump(mode="json")


def write_bundle(
    experiment: Experiment,
    path: Path,
    *,
    model: str | None = None,
    traces: bool = True,
    published: Mapping[str, Any] | None = None,
) -> Manifest:
    """Rows keep their ids, so a pin made on the experiment holds on the imported copy."""
    if model is not None and model not in (known := experiment.models()):
        hint = did_you_mean(model, known) or f" It has: {', '.join(known)}."
        raise BenchError(f"Experiment '{experiment.name}' has no model '{model}'.{hint}")
    members: dict[str, Iterable[object]] = {
        table_member(table): selected_rows(experiment, table, model, traces)
        for table in BUNDLED_TABLES
    }
    if published is not None:
        members[PUBLISHED] = [published]
    else:
        members[SUMMARY] = [bundled_figures(experiment, model)]
    with replacing(path) as scratch, ZipFile(scratch, "w", ZIP_DEFLATED, compresslevel=3) as bundle:
        manifest = Manifest(
            experiment=experiment.name,
            model=model,
            traces=traces,
            last_row=experiment.last_row,
            files={name: _write_lines(bundle, name, lines) for name, lines in members.items()},
        )
        bundle.writestr(MANIFEST, manifest.model_dump_json(indent=2))
    return manifest


def bundled_figures(experiment: Experiment, model: str | None) -> dict[str, Any]:
    """The figures that the bundle's own rows are enough to recompute."""
    summary = summarize(experiment, models=None if model is None else [model])
    kept = _OWN_FIGURES if model else (*_OWN_FIGURES, "unscored", "tier", "rank_range")
    rows = [{key: row[key] for key in kept} for row in summary["models"]]
    return {key: summary[key] for key in ("dataset", "judges", "agent_version")} | {"models": rows}


def _write_lines(bundle: ZipFile, name: str, lines: Iterable[object]) -> Member:
    checksum, size = hashlib.sha256(), 0
    with bundle.open(name, "w", force_zip64=True) as member:
        for line in lines:
            encoded = canonical_json(line).encode() + b"\n"
            checksum.update(encoded)
            size += member.write(encoded)
    return Member(sha256=checksum.hexdigest(), bytes=size)
