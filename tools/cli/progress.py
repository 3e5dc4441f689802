"""Drawing a stage's progress on stderr: bars on a terminal, an occasional line elsewhere."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

from rich.console import Console
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from harness.progress import Progress, Tally
from tools.cli.output import dollars, printable, warn

BAR_SECONDS = 0.25
PLAIN_LINE_SECONDS = 15.0


@contextmanager
def showing_progress() -> Iterator[Progress]:
    progress = Progress()
    display = _Display(progress)
    if sys.stderr.isatty():
        with (
            Live(console=Console(stderr=True), auto_refresh=False, transient=True) as live,
            _repeating(lambda: live.update(display.bars(), refresh=True), BAR_SECONDS, progress),
        ):
            yield progress
    else:
        with _repeating(display.print_lines, PLAIN_LINE_SECONDS, progress):
            yield progress


def describe(tally: Tally, seconds_left: float | None) -> str:
    parts = [f"{tally.done:,}/{tally.total:,}", f"{tally.errors:,} errors"]
    parts.append(dollars(tally.spend_usd))
    if tally.retries:
        parts.append(f"{tally.retries:,} retries")
    if tally.waiting:
        parts.append(f"{tally.waiting:,} waiting")
    if tally.state:
        parts.append(tally.state)
    elif seconds_left:
        parts.append(f"{timedelta(seconds=round(seconds_left))} left")
    return ", ".join(parts)


class _Display:
    def __init__(self, progress: Progress) -> None:
        self._progress = progress

    def bars(self) -> Table:
        grid = Table.grid(padding=(0, 2))
        for name, tally, text in self._lines():
            bar = ProgressBar(total=max(tally.total, 1), completed=tally.done, width=20)
            grid.add_row(Text(name), bar, Text(text))
        return grid

    def print_lines(self) -> None:
        for name, tally, text in self._lines():
            if tally.done < tally.total:
                print(f"{name}: {text}", file=sys.stderr)

    def _lines(self) -> Iterator[tuple[str, Tally, str]]:
        for name, tally in list(self._progress.tallies.items()):
            fresh = tally.done - tally.resumed
            elapsed = time.monotonic() - tally.started
            left = max(tally.total - tally.done, 0) * elapsed / fresh if fresh > 0 else None
            yield printable(name), tally, printable(describe(tally, left))


@contextmanager
def _repeating(draw: Callable[[], None], seconds: float, progress: Progress) -> Iterator[None]:
    """Draw from a thread, so that a stage only ever bumps counters. Warnings show at once."""
    finished = threading.Event()

    def print_warnings() -> None:
        while progress.warnings:
            warn(progress.warnings.popleft())

    def loop() -> None:
        drawn = time.monotonic()
        while not finished.wait(BAR_SECONDS):
            print_warnings()
            if time.monotonic() - drawn >= seconds:
                draw()
                drawn = time.monotonic()

    thread = threading.Thread(target=loop, daemon=True)
    thread.start()
    try:
        yield
    finally:
        finished.set()
        thread.join()
        print_warnings()
