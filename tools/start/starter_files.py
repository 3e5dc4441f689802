"""Puts the fictional starter shop and its datasets in a workspace."""

import json
from pathlib import Path

from generation.starter.shop import write_starter_catalog
from harness.files import write_text
from harness.workspace import Workspace

STARTER_CATALOG = "catalogs/starter.jsonl"

_IN_WHEEL = Path(__file__).parent / "datasets"
_IN_CHECKOUT = Path(__file__).parents[2] / "datasets"


def add_starter_catalog(workspace: Workspace) -> list[Path]:
    """Returns the file, unless it was there already."""
    path = workspace.path(STARTER_CATALOG)
    if path.exists():
        return []
    write_starter_catalog(path)
    return [path]


def add_starter_datasets(workspace: Workspace, app_name: str) -> list[Path]:
    """Copies those that the workspace lacks, as cases for the app of that name."""
    written = []
    for source in sorted((_IN_WHEEL if _IN_WHEEL.is_dir() else _IN_CHECKOUT).glob("starter_*")):
        target = workspace.datasets_dir / source.name
        if not target.exists():
            text = source.read_text(encoding="utf-8")
            if source.name.endswith(".meta.json"):
                text = json.dumps(json.loads(text) | {"app": app_name}, indent=1) + "\n"
            write_text(target, text)
            written.append(target)
    return written
