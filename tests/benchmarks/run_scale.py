"""Memory, disk and resume time of `bench run` at 36,000 cells, and growth to 360,000.

    python -m tests.benchmarks.run_scale [board] [growth] [growth-over-http]

`board` is 24 models by 1,500 cases over HTTP, then judged. `growth` runs two searching baselines
12 and 120 times over, which takes the same queue and store at a tenth of the time.
`growth-over-http` does it with the 24 models, takes half an hour, and is not run by default.
"""

import signal
import sys
import time

from tests.benchmarks import workload
from tests.benchmarks.workload import bench_command, measure, verdict
from tests.support import runs
from tests.support.chaos import started
from tests.support.llm_server import served

CASES = 1500
MODELS = tuple(f"m{number:02}" for number in range(24))
BASELINES = ("baseline/keyword", "baseline/filters")


def fill(workspace, name, models, passes):
    flags = ("--models", ",".join(models), "--runs", passes)
    used = measure(workload.run_command(workspace, name, CASES, *flags))
    [counted] = runs.rows(workspace, "SELECT count(*) AS cells FROM completions", name)
    cells, size = counted["cells"], workspace.experiment_path(name).stat().st_size
    assert cells == CASES * len(models) * passes
    print(
        f"{cells:,} cells: {used.wall:.1f} s, {used.cpu:.1f} s of CPU, {used.peak_mb:.0f} MB, "
        f"{size / cells:,.0f} bytes a cell"
    )
    return used, size


def board():
    cells = CASES * len(MODELS)
    with served(script=workload.SCRIPT) as server, workload.shop(server, MODELS) as workspace:
        used, _ = fill(workspace, "board", MODELS, 1)
        print(f"  Target 400 MB: {verdict(used.peak_mb < 400)}")
        measure(bench_command(workspace, "judge", "board"))
        each = workspace.experiment_path("board").stat().st_size / cells
        print(f"With verdicts and scores: {each:,.0f} bytes a cell")
        print(f"  Target 4,000: {verdict(each < 4000)}")
        _resume_and_interrupt(server, workspace)


def _resume_and_interrupt(server, workspace):
    before, began = server.stats()["requests"], time.perf_counter()
    arguments = ["-C", workspace.root, "run", "board", "--runs", 2]

    def has_sent() -> bool:
        time.sleep(0.02)  # asking more often would take CPU from what is being timed
        return server.stats()["requests"] > before

    with started(arguments, has_sent) as process:
        resumed = time.perf_counter() - began
        time.sleep(2)
        began = time.perf_counter()
        process.send_signal(signal.SIGINT)
    stopped = time.perf_counter() - began
    assert process.returncode == 130
    print(f"Resume sends its first request after {resumed:.2f} s. Target 2: {verdict(resumed < 2)}")
    print(f"Ctrl-C ends it after {stopped:.2f} s. Target 2: {verdict(stopped < 2)}")


def growth(models):
    passes = len(MODELS) // len(models)
    with served(script=workload.SCRIPT) as server, workload.shop(server, MODELS) as workspace:
        small, small_size = fill(workspace, "small", models, passes)
        large, large_size = fill(workspace, "large", models, 10 * passes)
    for name, ratio, target in (
        ("Wall time", large.wall / small.wall, 11),
        ("CPU time", large.cpu / small.cpu, 11),
        ("Disk", large_size / small_size, 11),
        ("Memory", large.peak_mb / small.peak_mb, 1.5),
    ):
        print(f"  {name}: {ratio:.2f} times. Target {target}: {verdict(ratio <= target)}")


MEASURES = {
    "board": board,
    "growth": lambda: growth(BASELINES),
    "growth-over-http": lambda: growth(MODELS),
}

if __name__ == "__main__":
    for name in sys.argv[1:] or ("board", "growth"):
        MEASURES[name]()
