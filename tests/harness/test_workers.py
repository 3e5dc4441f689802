import os
import subprocess
import sys
from itertools import chain, repeat
from pathlib import Path

import pytest

from harness import workers
from harness.errors import BenchError, WorkRemains
from harness.workers import consumed, meanwhile, parallel_map
from tests.support.worker_tasks import all_with_pid, with_pid

# Some are larger than a connection's buffer.
BLOCKS = [b"block %d" % number * (1 if number % 3 else 100_000) for number in range(9)]


def mapped(blocks):
    return [result for _, result in parallel_map(with_pid, blocks, 2)]


def in_one(blocks):
    return consumed(all_with_pid, blocks)


@pytest.fixture
def started(monkeypatch):
    """Every stream is long enough for workers, and each of them must have ended afterwards."""
    processes, start = [], subprocess.Popen
    monkeypatch.setattr(workers, "MOST_BYTES_IN_PROCESS", 0)
    monkeypatch.setattr(
        subprocess, "Popen", lambda *a, **k: processes.append(start(*a, **k)) or processes[-1]
    )
    yield processes
    assert processes
    assert None not in [process.returncode for process in processes]


@pytest.mark.parametrize("run", [mapped, in_one])
def test_a_short_stream_starts_no_process(run):
    assert run(BLOCKS) == [(block.upper(), os.getpid()) for block in BLOCKS]


@pytest.mark.parametrize(("run", "count"), [(mapped, 2), (in_one, 1)])
def test_workers_give_the_same_results_in_order(started, tmp_path, monkeypatch, run, count):
    (tmp_path / "signal.py").write_text("raise SystemExit")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(filter(os.path.isabs, sys.path)))
    results, pids = zip(*run(BLOCKS), strict=True)
    assert list(results) == [block.upper() for block in BLOCKS]
    assert set(pids) == {process.pid for process in started}
    assert len(started) == count


@pytest.mark.parametrize("run", [mapped, in_one])
@pytest.mark.parametrize(
    ("block", "error", "message"),
    [(b"bad", BenchError, "It is bad"), (b"fatal", WorkRemains, "Run the command again")],
)
def test_a_workers_failure_ends_even_an_endless_stream(started, run, block, error, message):
    with pytest.raises(error, match=message):
        run(chain(BLOCKS, [block], repeat(b"more")))


@pytest.mark.parametrize("run", [mapped, in_one])
def test_a_failure_to_make_a_block_ends_the_workers(started, run):
    def blocks():
        yield from BLOCKS
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run(blocks())


def test_an_interruption_does_not_wait_for_the_work_beside_it():
    def count(blocks):
        return sum(1 for _ in blocks)

    with meanwhile(count, BLOCKS) as counting:
        assert counting.result() == len(BLOCKS)
    with pytest.raises(KeyboardInterrupt), meanwhile(count, repeat(b"x", 10**9)) as counting:
        raise KeyboardInterrupt
    assert counting.result() < 10**9


def test_a_script_runs_once_and_its_workers_end_quietly_when_it_is_killed(tmp_path):
    (script := tmp_path / "script.py").write_text(
        "import itertools, os\n"
        "from harness.workers import parallel_map\n"
        "from tests.support.worker_tasks import with_pid\n"
        "print('begun', flush=True)\n"
        "results = parallel_map(with_pid, itertools.repeat(b'x' * 10**6), 2)\n"
        "next(results)\n"
        "os.kill(os.getpid(), 9)\n"
    )
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])}
    # The workers share its output, which is therefore complete only once they have ended.
    done = subprocess.run(
        [sys.executable, script], capture_output=True, env=environment, timeout=120, check=False
    )
    assert (done.returncode, done.stdout, done.stderr) == (-9, b"begun\n", b"")
