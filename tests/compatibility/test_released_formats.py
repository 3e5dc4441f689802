"""What a release stored must open whole, and what it printed as JSON must still be there."""

import json
import tarfile
from pathlib import Path

import pytest

from tests.support.runs import rows

RELEASES = ["format_1"]


@pytest.fixture(params=RELEASES, autouse=True)
def released(request, workspace):
    with tarfile.open(Path(__file__).with_name(f"{request.param}.tar.xz")) as frozen:
        frozen.extractall(workspace.root, filter="data")


def assert_kept(then, now, path=""):
    """Keys may be added. Nothing may go or change."""
    if isinstance(then, dict):
        for key, value in then.items():
            assert_kept(value, now[key], f"{path}.{key}")
    elif isinstance(then, list):
        for at, (value, found) in enumerate(zip(then, now, strict=True)):
            assert_kept(value, found, f"{path}[{at}]")
    else:
        assert now == (pytest.approx(then) if isinstance(then, float) else then), path


def test_reports_keep_their_keys_and_figures(bench, workspace):
    reports = json.loads(workspace.path("reports.json").read_bytes())
    assert reports
    for command, then in reports.items():
        assert_kept(then, bench(*command.split(), "--json").json, command)


def test_the_pin_builds_a_board_that_verifies(bench):
    bench("board")
    assert bench("verify", "--json").json["ok"]


@pytest.mark.parametrize(("bundle", "cells"), [("published.zip", 210), ("exported.zip", 105)])
def test_bundles_verify_and_import(bench, workspace, bundle, cells):
    bench("verify", workspace.path(bundle))
    bench("import", workspace.path(bundle), "--as", "copy")
    assert len(rows(workspace, "SELECT * FROM latest_scores", "copy")) == cells


def test_a_run_resumes_on_its_dataset(bench, workspace):
    bench("drift", "cases")
    bench("run", "panel", "--runs", 3)
    bench("judge", "panel", "--judges", "rules")
    assert len(rows(workspace, "SELECT * FROM latest_scores", "panel")) == 18
