"""From a large catalog file to a dataset: python -m tests.benchmarks.generate_scale --help."""

import argparse
import json
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from generation.starter.shop import starter_products
from harness.workspace import Workspace
from tests.benchmarks.catalog_scale import write_catalog

BENCH = [sys.executable, "-c", "from tools.cli.app import entry_point; entry_point()"]


def measure(workspace, per_metric):
    """One `bench generate` in a fresh workspace, so that it builds the index too."""
    command = ["-C", workspace.root, "generate", "shop", "--name", "big", "--json"]
    started = time.perf_counter()
    done = subprocess.run(
        [*BENCH, *command, "--per-metric", str(per_metric)], stdout=subprocess.PIPE, check=True
    )
    elapsed, used = time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN)
    print(
        f"index and generate {json.loads(done.stdout)['cases']:,} cases: "
        f"{used.ru_utime + used.ru_stime:.0f} s CPU, {elapsed:.0f} s elapsed, "
        f"{used.ru_maxrss / 1024:,.0f} MB at the peak"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, default=400_000)
    parser.add_argument("--per-metric", type=int, default=500)
    parser.add_argument(
        "--seed-catalog", type=Path, help="A JSON array. Default: the starter shop."
    )
    options = parser.parse_args()
    given = options.seed_catalog
    seeds = json.loads(given.read_bytes()) if given else starter_products()
    with tempfile.TemporaryDirectory() as scratch:
        workspace = Workspace(Path(scratch))
        workspace.config_dir.mkdir()
        workspace.config_path.write_text("apps: {shop: {search: {path: products.jsonl}}}")
        write_catalog(workspace.path("products.jsonl"), seeds, options.records)
        measure(workspace, options.per_metric)


if __name__ == "__main__":
    main()
