"""The work that the runner's benchmarks measure, and the measuring of one process."""

import json
import os
import subprocess
import tempfile
import time
from collections import Counter
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from harness.workspace import Workspace
from tests.support import runs
from tests.support.llm_server import Answer

CATALOG = Path(__file__).parents[2] / "catalogs" / "starter.jsonl"
SCRIPT = "tests.benchmarks.workload:shopping_script"
_REPLY = (
    "I found several that fit your budget. The first three are in stock and well rated, and the "
    "cheapest of them comes with a warranty, so that is the one I would look at first."
)


class Measured(NamedTuple):
    wall: float
    cpu: float
    peak_mb: float


def shopping_script(seen):
    """One search that finds ten hits, then a reply streamed word by word."""
    kind, _, price = seen.query.rpartition(" under $")
    if seen.tool_results or not kind:
        return Answer(_REPLY)
    return Answer(calls=[("search_index", {"query": kind, "price_max": float(price)})])


def kinds():
    lines = CATALOG.read_text().splitlines()
    sizes = Counter(json.loads(line)["category"].rpartition(" > ")[2] for line in lines)
    return sorted(kind for kind, size in sizes.items() if size >= 10)


def cases(count):
    """Each has a price of its own, so that no search is answered from a cache."""
    known = kinds()
    for number in range(count):
        kind, price = known[number % len(known)], 10_000 + number
        expected = {"should_contain_categories": [kind], "price_range": {"max": price}}
        query = f"{kind} under ${price}"
        yield {"name": f"c{number}", "query": query, "task_type": "relevance", "expected": expected}


@contextmanager
def shop(server, models=("a",)):
    """A workspace on the starter catalog, with its index built."""
    with tempfile.TemporaryDirectory() as folder:
        workspace = Workspace(Path(folder))
        entries = {name: server.entry(model=name, price=runs.PRICE) for name in models}
        app = {"search": {"kind": "embedded", "path": str(CATALOG)}}
        runs.configure(workspace, entries, app)
        measure(run_command(workspace, "warm", 1, "--models", models[0]))
        yield workspace


def run_command(workspace, name, count, *flags):
    runs.write_lines(workspace.dataset_path(name), cases(count))
    return bench_command(workspace, "run", name, "--dataset", name, *flags)


def bench_command(workspace, *arguments):
    return [*runs.BENCH, "-C", str(workspace.root), *map(str, arguments)]


def measure(command):
    started = time.perf_counter()
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen(command, stdout=log, stderr=log)
        _, status, used = os.wait4(process.pid, 0)
        wall = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        log.seek(0)
        assert process.returncode == 0, log.read().decode()[-3000:]
    return Measured(wall, used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)


def verdict(holds):
    return "met" if holds else "MISSED"
