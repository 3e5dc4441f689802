"""The slips of someone new, and what a narrow terminal shows."""

import os
import subprocess

from tests.support.judging import add_answers, showing
from tests.support.runs import BENCH, configure, stock
from tools.cli.output import print_table


def test_a_subfolder_points_to_its_workspace(bench, workspace):
    stock(workspace)
    configure(workspace, {})
    assert not bench("status").err
    assert f"{workspace.root} is" in bench("status", root=workspace.config_dir).err
    nested = workspace.root / "nested"
    (nested / "results").mkdir(parents=True)
    assert not bench("status", root=nested).err


def test_a_path_in_place_of_a_name_gets_the_name(bench):
    assert "the name alone: main." in bench("aggregate", "results/main.db", code=2).err
    assert "the name alone: v1." in bench("drift", "datasets/v1.jsonl", code=2).err


def test_promoting_before_judging_names_the_one_step_that_is_missing(bench, workspace):
    add_answers(workspace, {"m": [showing(1, "Hi")]})
    refused = bench("promote", "main", "--json", code=4).json
    assert refused["objections"] == ["Nothing is judged yet. Run `bench judge main`."]


def test_a_long_name_folds_after_a_separator(monkeypatch, capsys):
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    monkeypatch.setenv("COLUMNS", "26")
    print_table(["Model", "Score"], [["vendor/production-search-agent", 1], ["x" * 25, 22]])
    lines = capsys.readouterr().out.splitlines()[2:]
    names = [line.split()[0] for line in lines]
    assert names[:2] == ["vendor/production-", "search-agent"]
    assert "".join(names[2:]) == "x" * 25


def test_output_is_utf8_whatever_the_locale(tmp_path):
    (tmp_path / "shop.csv").write_text("name,price\n電気ケトル,20\n", encoding="utf-8")
    finished = subprocess.run(
        [*BENCH, "-C", tmp_path, "init", "--catalog", tmp_path / "shop.csv"],
        env=os.environ | {"PYTHONIOENCODING": "latin-1"},
        capture_output=True,
        check=True,
    )
    assert "電気ケトル" in finished.stdout.decode()
