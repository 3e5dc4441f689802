"""What `bench init` shows."""

import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from tools.cli.output import print_table, say

_EXAMPLE_WIDTH = 48
_ATTRIBUTES_SHOWN = 20
_BASELINES = "baseline/keyword,baseline/filters"


def print_init_report(report: Mapping[str, Any], root: Path) -> None:
    kind = "the fictional starter shop" if report["starter"] else report["format"]
    say(f"Read {report['catalog']} ({kind}).")
    counts = (f"{name} {report[name]:,}" for name in ("products", "priced", "brands", "categories"))
    say(", ".join(counts).capitalize() + ".\n")
    rows = [
        (name, "\n".join(found["columns"]) or None, _shortened(found["example"]))
        for name, found in report["fields"].items()
    ]
    print_table(["Field", "Column", "Example"], rows)
    if attributes := report["attributes"]:
        more = " and more" if len(attributes) > _ATTRIBUTES_SHOWN else ""
        say(f"\nKept as attributes: {', '.join(attributes[:_ATTRIBUTES_SHOWN])}{more}.")
    say(f"\nWrote {_written(report['written'])}.")
    say("If a column is wrong, name the right one under `fields` in config/bench.yaml.\n\nNext:")
    bench = "bench" if root == Path() else f"bench -C {shlex.quote(str(root))}"
    dataset = "starter_v1" if report["starter"] else "shop_v1"
    if not report["starter"]:
        say(f"  {bench} generate {report['app']} --name {dataset}")
    say(f"  {bench} run main --dataset {dataset} --models {_BASELINES}")


def _shortened(example: object) -> str | None:
    if example is None:
        return None
    text = "; ".join(example) if isinstance(example, list) else str(example)
    return text if len(text) <= _EXAMPLE_WIDTH else text[: _EXAMPLE_WIDTH - 3] + "..."


def _written(names: list[str]) -> str:
    others = [name for name in names if not name.startswith("datasets/")]
    return ", ".join(others + (["the starter datasets"] if others != names else []))
