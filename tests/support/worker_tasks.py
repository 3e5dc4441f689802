"""What workers are given to do in tests. They import it by name, so it imports little."""

import os
import signal

from harness.errors import BenchError


def with_pid(block):
    if block == b"bad":
        raise BenchError("It is bad.")
    if block == b"fatal":
        os.kill(os.getpid(), signal.SIGKILL)
    return block.upper(), os.getpid()


def all_with_pid(blocks):
    return list(map(with_pid, blocks))
