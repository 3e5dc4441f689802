"""`bench init`: a config for a catalog, written only once the catalog has been read whole."""

import json
from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from string import Template
from typing import Any, TypedDict

from generation.catalog.language import language_warning
from harness.catalog.columns import FIELDS
from harness.catalog.inventory import Inventory
from harness.config.app import AppConfig
from harness.errors import BenchError
from harness.files import write_text
from harness.product import Product
from harness.search.registry import open_backend
from harness.search.shop import Shop
from harness.validation import validated
from harness.wording import counted
from harness.workspace import Workspace
from tools.start.settings import indexed_settings, stated_settings
from tools.start.starter_files import STARTER_CATALOG, add_starter_catalog, add_starter_datasets

APP_NAME = "shop"

_GOLDEN = """\
# `bench promote` pins the published run here. A board needs this many rows, baselines included.
min_public_models: 2
"""
_IGNORED = (".env", "results/")
_EXAMPLES = {"fields": {"name": "Title"}, "encoding": "cp1251", "decimal": ","}
_EXAMPLES_FROM = 200
_SMALL_CATALOG = 200


@dataclass(frozen=True)
class InitOptions:
    # With neither this nor `search`, the workspace is for the starter shop.
    catalog: Path | None = None
    # Further keys of the app, as the config spells them.
    settings: Mapping[str, Any] = field(default_factory=dict)
    # Keys of the app's `search`, for the shop's own engine.
    search: Mapping[str, Any] = field(default_factory=dict)


class FieldReading(TypedDict):
    columns: list[str]
    example: object


class InitReport(TypedDict):
    app: str
    catalog: str
    format: str
    encoding: str | None
    language: str
    currency: str
    # Those of `language` and `currency` that were read from the catalog.
    detected: list[str]
    products: int
    priced: int
    brands: int
    categories: int
    rows_folded: int
    fields: dict[str, FieldReading]
    attributes: list[str]
    # The columns that no model sees, each with the reason.
    withheld: dict[str, str]
    # Two products, as a search gives them to a model.
    samples: list[dict[str, Any]]
    warnings: list[str]
    starter: bool
    written: list[str]


def init_workspace(workspace: Workspace, options: InitOptions) -> InitReport:
    """Returns what `init --json` prints. No file is overwritten, though .gitignore may grow."""
    if workspace.config_path.exists():
        raise BenchError(
            f"{workspace.config_path} exists already, and is left as it is. "
            "Edit it, remove it, or start in another folder with `bench -C DIR init`."
        )
    is_starter = options.catalog is None and not options.search
    path = _config_path(workspace, options.catalog) if options.catalog else STARTER_CATALOG
    search = {**options.search, **({"path": path} if options.catalog or is_starter else {})}
    if options.search and "kind" not in search:
        raise BenchError("bench init: say which engine it is, as in `--search kind=opensearch`.")
    given = {key: value for key, value in options.settings.items() if value is not None}
    config = validated(AppConfig, {"search": search, **given}, "bench init")
    detected = stated_settings(workspace.path(path), config) if options.catalog else {}
    # The index is built for the config as it will be written.
    whole = {"language": config.language, "currency": config.currency}
    config = config.model_copy(update=whole | detected)
    written = add_starter_catalog(workspace) if is_starter else []
    with closing(open_backend(APP_NAME, config, workspace)) as backend:
        if not (options.catalog or is_starter):
            detected = indexed_settings(Shop(APP_NAME, config, backend), given)
            config = config.model_copy(update=detected)
        report = _describe(Shop(APP_NAME, config, backend))
    if config.language != "en" and "currency" not in {*given, *detected}:
        report["warnings"].append(
            "The catalog states no currency, so its prices are taken as USD. If that is wrong, set "
            "the app's `currency` in config/bench.yaml."
        )
    if is_starter:
        written += add_starter_datasets(workspace, APP_NAME)
    written += _write_config(workspace, config)
    names = sorted(file.relative_to(workspace.root).as_posix() for file in written)
    report["starter"], report["written"] = is_starter, names
    report["detected"] = list(detected)
    return report


def _config_path(workspace: Workspace, given: Path) -> str:
    """Relative when the file is inside the workspace, so that the folder can be moved."""
    in_workspace = workspace.root / given
    found = in_workspace if not given.exists() and in_workspace.exists() else given
    path, root = found.parent.resolve() / found.name, workspace.root.resolve()
    return (path.relative_to(root) if path.is_relative_to(root) else path).as_posix()


def _write_config(workspace: Workspace, config: AppConfig) -> list[Path]:
    golden = workspace.config_dir / "golden.yaml"
    files = {} if golden.exists() else {golden: _GOLDEN}
    files |= _ignoring(workspace.root / ".gitignore")
    # Last, so that an interrupted init can be run again.
    files[workspace.config_path] = _config_text(config)
    for path, text in files.items():
        write_text(path, text)
    return list(files)


def _ignoring(path: Path) -> dict[Path, str]:
    """Return the file with keys and results added to its lines, unless it has them."""
    lines = path.read_text(encoding="utf-8").splitlines() if path.exists() else []
    missing = [line for line in _IGNORED if line not in lines]
    return {path: "".join(f"{line}\n" for line in (*lines, *missing))} if missing else {}


def _config_text(config: AppConfig) -> str:
    chosen = {
        "fields": config.fields.named(),
        "encoding": config.encoding,
        "decimal": config.decimal,
    }
    lines = {
        key: f"{key}: {_yaml(value)}" if value else f"# {key}: {_yaml(_EXAMPLES[key])}"
        for key, value in chosen.items()
    }
    template = Path(__file__).with_name("bench.yaml.template").read_text(encoding="utf-8")
    keys = config.search.model_dump(exclude={"kind"}, exclude_unset=True)
    search = "".join(f", {key}: {_yaml(value)}" for key, value in keys.items())
    return Template(template).substitute(
        lines,
        search=config.search.kind + search,
        language=config.language,
        currency=config.currency,
    )


def _yaml(value: object) -> str:
    """JSON is YAML, and quotes whatever a file or column is called."""
    return json.dumps(value, ensure_ascii=False)


def _describe(shop: Shop) -> InitReport:
    inventory = shop.inventory
    sample = list(islice(shop.backend.products(), _EXAMPLES_FROM))
    if not sample:
        raise BenchError("bench init: the index is empty. Add its products.")
    warnings = shop.warnings
    if mismatch := language_warning(shop):
        warnings.append(mismatch)
    if inventory.count < _SMALL_CATALOG:
        warnings.append(
            f"With only {counted(inventory.count, 'product')}, expect few cases and wide intervals."
        )
    return {
        "app": shop.name,
        "catalog": shop.config.search.path or shop.config.search.index or shop.config.search.kind,
        "format": inventory.format,
        "encoding": inventory.encoding,
        "language": shop.config.language,
        "currency": shop.config.currency,
        "detected": [],
        "products": inventory.count,
        "priced": inventory.priced,
        "brands": len(inventory.brands),
        "categories": len(inventory.categories),
        "rows_folded": inventory.rows_folded,
        "fields": {name: _reading(name, inventory, sample) for name in FIELDS},
        "attributes": list(inventory.attributes),
        "withheld": inventory.withheld,
        "samples": [product.record(shop.config.attributes) for product in _unlike_pair(sample)],
        "warnings": warnings,
        "starter": False,
        "written": [],
    }


def _unlike_pair(sample: list[Product]) -> list[Product]:
    """Return the first product, and the one that has the most fields which it lacks."""
    first, *rest = sample
    return [first, *sorted(rest, key=lambda p: -len(p.record().keys() - first.record().keys()))[:1]]


def _reading(name: str, inventory: Inventory, sample: list[Product]) -> FieldReading:
    example = next((record[name] for record in map(Product.record, sample) if name in record), None)
    # A package's back end gives whole products, and so names no columns.
    columns = inventory.columns.get(name, [] if example is None else [name])
    return {"columns": columns, "example": example}
