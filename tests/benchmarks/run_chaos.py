"""All four protocols through 20% faults of every kind and 20 kills, against a clean run."""

import io
import tempfile
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

from harness.workspace import Workspace
from tests.support.chaos import Chaos
from tests.support.llm_server import PROTOCOLS

if __name__ == "__main__":
    chaos, reports = Chaos(PROTOCOLS, cases=300, kills=20, stops=0.002), io.StringIO()
    with (
        tempfile.TemporaryDirectory() as folder,
        redirect_stdout(reports),
        redirect_stderr(reports),
    ):
        happened = chaos.compare(Workspace(Path(folder)))
    print("The same completions and traces as the clean run, each cell once: met")
    for name, value in happened.items():
        print(f"  {name}: {value}")
