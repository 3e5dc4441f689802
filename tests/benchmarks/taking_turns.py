"""Timing programs side by side on a machine whose speed changes from one minute to the next.

Each has the whole machine in turn, for a moment, while the others are stopped. It needs Linux.
"""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

LOOKS_A_SECOND = 10


class Contender:
    """Commands that run one after another. The figures include any process that they start."""

    def __init__(self, commands, folder, environment, turn_seconds):
        self._commands, self._turn_seconds = iter(commands), turn_seconds
        self._settings = {"cwd": folder, "env": environment}
        self.output = folder / "output.json"
        self.seconds, self.cpu_seconds, self.peak_mb = [], 0.0, 0.0
        self._child, self.is_done = None, False

    def take_turn(self):
        if self._child is None:
            if (command := next(self._commands, None)) is None:
                self.is_done = True
                return
            with self.output.open("w") as output:
                self._child = subprocess.Popen(command, stdout=output, **self._settings)
            self.seconds.append(0.0)
        started = time.perf_counter()
        self.signal(signal.SIGCONT)
        while self._child and time.perf_counter() - started < self._turn_seconds:
            time.sleep(1 / LOOKS_A_SECOND)
            self._look()
        self.signal(signal.SIGSTOP)
        self.seconds[-1] += time.perf_counter() - started

    def signal(self, number):
        for pid in family(self._child.pid) if self._child else ():
            with suppress(ProcessLookupError):
                os.kill(pid, number)

    def _look(self):
        first, *started = family(self._child.pid)
        # Until a new process has loaded its own program, it shows its parent's memory.
        own = [pid for pid in started if command_of(pid) != command_of(first)]
        self.peak_mb = max(self.peak_mb, sum(map(resident_mb, [first, *own])))
        pid, status, used = os.wait4(self._child.pid, os.WNOHANG)
        if pid:
            command, self._child = self._child.args, None
            if status:
                sys.exit(f"This failed: {command}")
            self.cpu_seconds += used.ru_utime + used.ru_stime
            # One process's own peak may have come between two looks.
            self.peak_mb = max(self.peak_mb, used.ru_maxrss / 1024)


def family(pid):
    found = [pid]
    with suppress(OSError):
        for listed in Path(f"/proc/{pid}/task").glob("*/children"):
            found += [each for child in listed.read_text().split() for each in family(int(child))]
    return found


def command_of(pid):
    with suppress(OSError):
        return Path(f"/proc/{pid}/cmdline").read_bytes()
    return None


def resident_mb(pid):
    with suppress(OSError):
        pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
        return pages * os.sysconf("SC_PAGESIZE") / 2**20
    return 0


def run_in_turns(contenders):
    try:
        while running := [each for each in contenders if not each.is_done]:
            for contender in running:
                contender.take_turn()
    finally:
        for contender in contenders:
            contender.signal(signal.SIGKILL)
