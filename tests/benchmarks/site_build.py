"""How long the site takes to build from 36,000 traces, and how much a reader has to load."""

import resource
import sys
import time
from pathlib import Path
from subprocess import DEVNULL, run
from tempfile import TemporaryDirectory

from harness.workspace import Workspace
from tests.support.boards import traced_experiment

MODELS, CASES, HITS = 24, 1500, 10
BUILD_SECONDS, FRONT_PAGE_KB = 60, 500


def timed(root, *arguments):
    def cpu():
        used = resource.getrusage(resource.RUSAGE_CHILDREN)
        return used.ru_utime + used.ru_stime

    started, cpu_before = time.perf_counter(), cpu()
    bench = Path(sys.executable).with_name("bench")
    run([bench, "-C", root, *arguments], check=True, stdout=DEVNULL, stderr=DEVNULL)
    seconds = time.perf_counter() - started
    print(f"bench {arguments[0]}: {seconds:.1f} s, {cpu() - cpu_before:.1f} s of CPU", flush=True)
    return seconds


def kilobytes(paths):
    return sum(path.stat().st_size for path in paths) / 1000


def main():
    with TemporaryDirectory() as root:
        skills = {f"model-{number:02}": 0.4 + number / 45 for number in range(MODELS)}
        traced_experiment(Workspace(Path(root)), "main", skills, CASES, HITS)
        print(f"{MODELS * CASES:,} traces: {MODELS} models on {CASES:,} cases")
        timed(root, "promote", "main", "--traces")
        seconds = timed(root, "board")
        timed(root, "verify")
        site = Path(root, "results", "board")
        front = kilobytes([site / "index.html", *site.glob("assets/s*")])
        pieces = list(site.glob("data/cases/*"))
        print(f"Build: {seconds:.1f} s (target: under {BUILD_SECONDS})")
        print(f"Front page with style and scripts: {front:.0f} KB (target: under {FRONT_PAGE_KB})")
        print(f"Largest piece that one trace loads: {max(kilobytes([p]) for p in pieces):.0f} KB")
        print(f"All traces: {kilobytes(pieces) / 1000:.0f} MB")
        print(f"The bundle: {kilobytes([site / 'bundle.zip']) / 1000:.0f} MB")
    return seconds > BUILD_SECONDS or front > FRONT_PAGE_KB


if __name__ == "__main__":
    sys.exit(main())
