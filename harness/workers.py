"""Sharing the work on a long stream with other processes. A short one stays in this process.

The standard pools would run a user's script again in each worker, or fork a process that has
threads. These workers are new interpreters that end with their connection, so none is left behind.
"""

import gc
import os
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from itertools import chain, takewhile
from multiprocessing.connection import Connection, Pipe
from threading import Event
from typing import Any, TypeVar, cast

from harness.errors import WorkRemains

T = TypeVar("T")

# So much is done before a worker would have paid for its start.
MOST_BYTES_IN_PROCESS = 10_000_000
_SERVE = "from harness.workers import serve; serve()"


def parallel_map(
    function: Callable[[bytes], T], blocks: Iterable[bytes], workers: int
) -> Generator[tuple[bytes, T], None, None]:
    """Yield each block with its result, in order. Each worker gets a copy of `function`."""
    is_long, rest = _looked_ahead(blocks)
    if not is_long:
        yield from ((block, function(block)) for block in rest)
        return
    with ExitStack() as started:
        pool = [started.enter_context(_worker(partial(map, function))) for _ in range(workers)]
        busy = deque(zip(pool, rest, strict=False))
        for worker, block in busy:
            _send(worker, block)
        # One block each at a time, so that neither side waits to write while the other does.
        while busy:
            worker, block = busy.popleft()
            result = _result(worker)
            if following := next(rest, None):
                _send(worker, following)
                busy.append((worker, following))
            yield block, result


def consumed(function: Callable[[Iterator[bytes]], T], blocks: Iterable[bytes]) -> T:
    """Return `function(blocks)`, which takes each block while the next is being made."""
    is_long, rest = _looked_ahead(blocks)
    if not is_long:
        return function(rest)
    with _worker(partial(_once, function)) as worker:
        for block in chain(rest, [b""]):
            if worker.poll():  # so early, it can only have failed
                break
            _send(worker, block)
        return cast(T, _result(worker))


@contextmanager
def meanwhile(
    function: Callable[[Iterator[bytes]], T], blocks: Iterable[bytes]
) -> Iterator[Future[T]]:
    """Run `function(blocks)` in a thread. Leaving without its result cuts the blocks short."""
    is_left = Event()
    with ThreadPoolExecutor(1) as thread:
        try:
            yield thread.submit(function, takewhile(lambda _: not is_left.is_set(), blocks))
        finally:
            is_left.set()


def _once(function: Callable[[Iterator[bytes]], T], blocks: Iterator[bytes]) -> Iterator[T]:
    yield function(blocks)


def _looked_ahead(blocks: Iterable[bytes]) -> tuple[bool, Iterator[bytes]]:
    """Return whether they are enough for a worker, and all of them. None is empty."""
    rest, first, size = filter(None, blocks), [], 0
    while size <= MOST_BYTES_IN_PROCESS and (block := next(rest, None)):
        first.append(block)
        size += len(block)
    return size > MOST_BYTES_IN_PROCESS, chain(iter(first), rest)


@contextmanager
def _worker(task: Callable[[Iterator[bytes]], Iterator[object]]) -> Iterator[Connection]:
    ours, theirs = Pipe()
    with ours, theirs:
        ours.send(task)
        process = subprocess.Popen(
            # Without -P, a file in the workspace could pass for a module.
            [sys.executable, "-P", "-c", _SERVE, str(theirs.fileno())],
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
            stdin=subprocess.DEVNULL,
            pass_fds=[theirs.fileno()],
            # Ctrl-C is for the command to handle.
            process_group=0,
        )
        try:
            theirs.close()
            yield ours
        finally:
            process.kill()
            process.wait()


def _send(worker: Connection, block: bytes) -> None:
    with suppress(ConnectionError):  # `_result` will say why it has gone
        worker.send_bytes(block)


def _result(worker: Connection) -> Any:
    try:
        result = worker.recv()
    except (EOFError, OSError) as error:
        raise WorkRemains(
            "A process that was reading the catalog has stopped, perhaps for lack of memory. "
            "Run the command again."
        ) from error
    if isinstance(result, Exception):
        raise result
    return result


def serve() -> None:
    """Run the task that comes first on the blocks that follow it, up to an empty one."""
    gc.set_threshold(50_000, 20, 20)  # as `bench` does
    parent = Connection(int(sys.argv[1]))
    try:
        for result in parent.recv()(iter(parent.recv_bytes, b"")):
            parent.send(result)
    except Exception as error:
        with suppress(OSError):  # the command itself may be what has gone
            parent.send(error)
