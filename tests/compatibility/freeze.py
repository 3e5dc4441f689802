"""Freezes a workspace that holds every stored format: python -m tests.compatibility.freeze NAME.

Run it once for each release that changes a format. A frozen file is never made again.
"""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from harness.workspace import Workspace
from tests.support.generation import set_up
from tests.support.llm_server import LLMServer
from tests.support.runs import BENCH, PRICE

FOLDER = Path(__file__).parent
STEPS = """
generate shop --name cases --per-metric 35
run main --dataset cases --models baseline/filters,example-agent
judge main
promote main --traces
ratings import reported.csv --add-models
ratings approve --all
ratings publish
hold baseline/filters --why Trial
unhold baseline/filters
board
export main --model example-agent -o exported.zip
run panel --dataset cases --models baseline/filters --limit 6 --runs 2
judge panel --judges rules,example-agent
"""
REPORTS = (
    "status main",
    "aggregate main",
    "aggregate panel",
    "trace main shop-rel-001",
    "pick main",
    "changelog",
    "ratings show",
)


def freeze(name):
    target = FOLDER / f"{name}.tar.xz"
    if target.exists():
        sys.exit(f"{target} is frozen already.")
    with tempfile.TemporaryDirectory() as folder, LLMServer() as server:
        root = Path(folder)

        def bench(command):
            arguments = [*BENCH, "-C", folder, *command.split()]
            done = subprocess.run(arguments, cwd=root, stdout=subprocess.PIPE)
            # The test server is a poor judge, so the file has refused answers as well as verdicts.
            assert done.returncode == (3 if command.startswith("judge panel") else 0), command
            return done.stdout

        models = {"example-agent": server.entry("openai-compatible", price=PRICE)}
        set_up(Workspace(root), app={"hits_per_page": 3}, models=models)
        (root / "config/golden.yaml").write_text("min_public_models: 2\n")
        shutil.copy(FOLDER.parents[1] / "examples/reported-results.csv", root / "reported.csv")
        for step in STEPS.strip().splitlines():
            bench(step)
        reports = {each: json.loads(bench(f"{each} --json")) for each in REPORTS}
        (root / "reports.json").write_text(json.dumps(reports))
        (root / "results/board/bundle.zip").rename(root / "published.zip")
        for cache in ("board", "indexes"):
            shutil.rmtree(root / "results" / cache)
        shutil.make_archive(str(FOLDER / name), "xztar", root)


if __name__ == "__main__":
    freeze(sys.argv[1])
