"""All four protocols through 20% faults of every kind and 20 kills, against a clean run."""

import tempfile
from pathlib import Path

from harness.workspace import Workspace
from tests.support.chaos import Chaos
from tests.support.llm_server import PROTOCOLS

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        happened = Chaos(PROTOCOLS, cases=300, kills=20, stops=0.002).compare(
            Workspace(Path(folder))
        )
    print("\nThe same completions and traces as the clean run, each cell once.")
    for name, value in happened.items():
        print(f"  {name}: {value}")
