"""The real Meilisearch, on loopback."""

import shutil
import socket
import subprocess
import time
from contextlib import contextmanager

import pytest
from meilisearch import Client

KEY = "dummy-meilisearch-master-key"


@contextmanager
def running_meilisearch(folder):
    """Yields a client with the master key."""
    program = shutil.which("meilisearch") or pytest.skip("meilisearch is not on PATH")
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    command = [program, "--no-analytics", "--http-addr", address, "--master-key", KEY]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, cwd=folder, **quiet) as process:
        try:
            client = Client(f"http://{address}", KEY, timeout=30)
            while not client.is_healthy():
                assert process.poll() is None, "meilisearch did not start"
                time.sleep(0.05)
            yield client
        finally:
            process.kill()


def add_index(client, name, records, settings):
    index = client.index(name)
    for task in index.update_settings(settings), index.add_documents(records, "objectID"):
        assert client.wait_for_task(task.task_uid, timeout_in_ms=60_000).status == "succeeded"
