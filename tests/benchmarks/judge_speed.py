"""`bench judge` with `rules` on 36,000 traces of prose, and `bench import` of 360,000 rows."""

import random
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from harness.completion import Cell, Completion, new_uid
from harness.search.shop import open_shop
from harness.store.completions import add_completion
from harness.store.experiment import write_experiment
from harness.workspace import Workspace
from judge.audit.sound import SoundScenes
from tests.benchmarks.workload import CATALOG, bench_command, measure
from tests.support import runs

CASES = 1500


def add_traces(workspace, name, models):
    """Ten hits each. Every reply has a sentence of its own, so none is read from a cache."""
    with (
        open_shop(workspace, next(iter(workspace.config.apps))) as shop,
        write_experiment(workspace.experiment_path(name)) as experiment,
        experiment.transaction(),
    ):
        experiment.save_setting("shop", shop.profile.to_json())
        scenes = SoundScenes(shop, 10, random.Random(0))
        kinds = (scenes.recommendation, scenes.price_answer, scenes.foreign_reply)
        for number in range(CASES):
            scene = kinds[number % len(kinds)]()
            scene = replace(scene, case=scene.case.model_copy(update={"name": f"case-{number}"}))
            experiment.add_cases([scene.case])
            for model in range(models):
                trace = scene.saying_also("{a}" + "!" * model).evidence().trace
                cell = Cell(f"model-{model}", scene.case.name)
                add_completion(experiment, Completion(new_uid(), cell), trace)


def rules(workspace, models):
    name, cells = f"of-{models}", models * CASES
    add_traces(workspace, name, models)
    path = workspace.experiment_path(name)
    before = path.stat().st_size
    took = measure(bench_command(workspace, "judge", name))
    size = path.stat().st_size
    print(
        f"rules, {cells:,} traces: {took.cpu:.1f} s of CPU, {took.peak_mb:.0f} MB. A cell takes "
        f"{size / cells:,.0f} bytes, {(size - before) / cells:,.0f} of them for judging."
    )
    return took


def table(workspace):
    draws = random.Random(0)
    rows = (
        f"model-{model},case-{case},{draws.random():.6f},{draws.random() / 100:.6f}\n"
        for model in range(24)
        for case in range(10 * CASES)
    )
    path = workspace.root / "scores.csv"
    path.write_text("model,case,score,cost_usd\n" + "".join(rows))
    took = measure(bench_command(workspace, "import", path, "--as", "table"))
    print(f"import, 360,000 rows: {took.cpu:.1f} s of CPU, {took.peak_mb:.0f} MB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        home = Workspace(Path(folder))
        runs.configure(home, {}, {"search": {"kind": "embedded", "path": str(CATALOG)}})
        few, many = rules(home, 6), rules(home, 24)
        table(home)
    sys.exit(not (many.cpu < 60 and many.peak_mb < 1.15 * few.peak_mb))
