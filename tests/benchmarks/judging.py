"""Seeded simulations of panels and calibration, and kappa on LLMJudge's files, if present."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from harness.workspace import Workspace
from tests.benchmarks.workload import bench_command
from tests.support.panel_simulations import calibration_trial, offset_errors, rivals_split
from tests.support.public_judge_labels import write_tables

LABELS = Path(__file__).parents[3] / "shared" / "data" / "judge-labels"
CALIBRATION_DESIGNS = {
    "10 labels": {"labels": 10},
    "30 labels": {"labels": 30},
    "100 labels": {"labels": 100},
    "500 labels": {"labels": 500},
    "100 labels, 3 runs, groups of 5": {"labels": 100, "runs": 3, "group_size": 5},
    "100 labels, a judge wrong on 2%": {"labels": 100, "false_pass": 0.04, "false_fail": 0.005},
}


def strictness(rng):
    trials = [offset_errors(rng, cases=500) for _ in range(200)]
    errors = {method: np.mean([trial[method] for trial in trials]) for method in trials[0]}
    for method, error in errors.items():
        print(f"{method}: the worst of three offsets is off by {100 * error:.2f} points")
    return errors["paired"] < 0.005 and errors["mean"] > 0.05


def rivals(rng, outsider):
    trials = [rivals_split(rng, 300, outsider) for _ in range(300)]
    rates = {basis: np.mean([trial[basis] for trial in trials]) for basis in trials[0]}
    panel = "each other and an outsider" if outsider else "each other"
    splits = ", ".join(f"{rate:.1%} on {basis}" for basis, rate in rates.items())
    print(f"Equal models judged by {panel} are split: {splits}")
    return rates["shared judges"] <= 0.08


def coverage(rng, name, design):
    corrected, own = np.mean([calibration_trial(rng, 1500, **design) for _ in range(4000)], axis=0)
    print(f"{name}: corrected intervals cover {corrected:.1%}, the judge's own {own:.1%}")
    return corrected >= 0.93


def real_judges(source):
    with tempfile.TemporaryDirectory() as folder:
        workspace = Workspace(Path(folder))
        verdicts, people = write_tables(source, workspace.root)
        for command in (
            ("import", verdicts, "--as", "main", "--skip-invalid"),
            ("judges", "main", "--labels", people),
        ):
            line = bench_command(workspace, *command, "--scale", "0-3", "--json")
            report = json.loads(subprocess.check_output(line))
    kappa = {row["judge"]: row["kappa_grades"]["mean"] for row in report["calibration"]["judges"]}
    found = [round(kappa[judge], 4) for judge in ("willia-umbrela1", "Olz-gpt4o")]
    print(f"Kappa on four grades: willia-umbrela1 {found[0]}, Olz-gpt4o {found[1]}")
    return found == [0.2863, 0.2625]


if __name__ == "__main__":
    generator = np.random.default_rng(0)
    results = [strictness(generator), rivals(generator, False), rivals(generator, True)]
    results += [coverage(generator, *design) for design in CALIBRATION_DESIGNS.items()]
    labels = Path(sys.argv[1]) if sys.argv[1:] else LABELS
    if labels.is_dir():
        results.append(real_judges(labels))
    sys.exit(not all(results))
