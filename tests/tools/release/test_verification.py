import json
import shutil
import sqlite3
from contextlib import closing
from zipfile import ZipFile

import pytest

from harness.store.experiment import read_experiment
from harness.store.schema import TABLES
from harness.workspace import Workspace
from metrics.relevance import Relevance
from tests.support.boards import BRAND, set_floor, tamper, traced_experiment
from tools.release import board
from tools.release.fingerprint import rows_digest, traces_digest
from tools.release.pin import read_pin
from tools.release.promotion import PromoteOptions, promote


@pytest.fixture(scope="module")
def originals(tmp_path_factory):
    """One run, published with its traces and without."""
    public, private = (Workspace(tmp_path_factory.mktemp(name)) for name in ("public", "private"))
    traced_experiment(public, "main", {"good": 0.9, "poor": 0.4})
    set_floor(public, 2)
    shutil.copytree(public.root, private.root, dirs_exist_ok=True)
    for each in (public, private):
        promote(each, "main", PromoteOptions(traces=each is public))
        board.build_board(each)
    return {"public": public, "private": private}


@pytest.fixture
def site(originals, workspace):
    shutil.copytree(originals["public"].root, workspace.root, dirs_exist_ok=True)
    return board.board_folder(workspace)


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.suffix != ".zip")
    return {path.relative_to(folder): path.read_bytes() for path in files}


def problems(bench, *bundle):
    return " ".join(bench("verify", *bundle, "--json", code=4).json["problems"])


def test_an_untouched_board_verifies_down_to_its_scores(bench, site):
    result = bench("verify", "--json").json
    assert (result["ok"], result["scores_recomputed"]) == (True, True)
    assert any("Recomputed 200 scores" in line for line in result["checked"])


@pytest.mark.parametrize("kind", ["public", "private"])
def test_a_reader_verifies_the_download_and_is_told_how_far(bench, originals, kind):
    result = bench("verify", board.board_folder(originals[kind]) / "bundle.zip", "--json").json
    assert (result["ok"], result["scores_recomputed"]) == (True, kind == "public")


def test_scores_of_another_metric_version_are_not_recomputed(bench, site, monkeypatch):
    monkeypatch.setattr(Relevance, "version", property(lambda _: "a-later-one"))
    result = bench("verify", "--json").json
    assert (result["ok"], result["scores_recomputed"]) == (True, False)
    assert any("another version" in line for line in result["checked"])


def test_a_private_board_shows_nothing_of_the_catalog(originals):
    def published(kind):
        folder = board.board_folder(originals[kind])
        with ZipFile(folder / "bundle.zip") as bundle:
            return b"".join([*map(bundle.read, bundle.namelist()), *contents(folder).values()])

    for word in (BRAND, "Kettles", "brushed steel"):
        assert word.encode() in published("public")
        assert word.encode() not in published("private")


def test_altered_files_fail_by_name(bench, site):
    figures = json.loads((site / "board.json").read_text())
    figures["models"][1]["overall"]["mean"] += 0.001
    (site / "board.json").write_text(json.dumps(figures))
    for path in (site / "index.html", min(site.glob("data/cases/*"))):
        path.write_text(path.read_text().replace("100", "99"))
    (site / "bundle.zip").write_bytes(b"")
    found = problems(bench)
    for name in ("models.poor.overall.mean", "index.html", "shop-rel-0000", "bundle.zip"):
        assert name in found


def test_a_bundle_with_a_false_figure_and_true_checksums_fails(bench, site, workspace, tmp_path):
    figures = json.loads((site / "board.json").read_text())
    figures["models"][1]["tier"] = 1
    with read_experiment(workspace.experiment_path("main")) as experiment:
        board.download(experiment, read_pin(workspace), figures).write(tmp_path / "forged.zip")
    assert "models.poor.tier is 1, and should be 2" in problems(bench, tmp_path / "forged.zip")


@pytest.mark.parametrize(
    ("table", "change"),
    [
        ("scores", "UPDATE scores SET score = 0.5 WHERE id = (SELECT min(id) FROM scores)"),
        ("completions", "UPDATE completions SET cost_usd = 0 WHERE model = 'good'"),
        ("cases", "UPDATE cases SET case_group = NULL"),
        ("traces", "UPDATE traces SET body = replace(body, 'series 7', 'series 8')"),
        ("traces", "DELETE FROM traces"),
        ("contents", "UPDATE contents SET body = replace(body, '59.0', '39.0')"),
        ("verdicts", "UPDATE verdicts SET workings = '[]'"),
    ],
)
def test_an_altered_row_stops_verify_and_board(bench, site, workspace, table, change):
    before = contents(site)
    tamper(workspace.experiment_path("main"), table, change)
    assert "promotion 1" in problems(bench).lower()
    bench("board", code=4)
    assert contents(site) == before


def test_a_false_score_promoted_in_good_order_still_fails(bench, site, workspace):
    tamper(workspace.experiment_path("main"), "scores", "UPDATE scores SET score = 1, passed = 1")
    bench("promote", "main")
    bench("board")
    assert "stored 1.0, recomputed 0" in problems(bench)


def test_a_missing_run_is_an_error_and_nothing_newer_stands_in(bench, site, workspace):
    workspace.experiment_path("main").rename(workspace.experiment_path("newer"))
    assert "bench import BUNDLE --as main" in bench("board", code=2).err


def test_a_failed_build_leaves_the_previous_board(bench, site, workspace, monkeypatch):
    def disk_full(*arguments, **options):
        raise OSError(28, "No space left on device")

    before = contents(site)
    bench("hold", "poor", "--why", "so that the next board differs")
    assert "built from another pin" in problems(bench)
    monkeypatch.setattr(board, "download", disk_full)
    bench("board", code=3)
    assert contents(site) == before
    assert sorted(path.name for path in workspace.results_dir.iterdir()) == ["board", "main.db"]


@pytest.mark.parametrize("source", ["public", "private", "exported"])
def test_a_bundle_restores_the_board_on_a_fresh_clone(bench, originals, workspace, source):
    original = originals.get(source, originals["public"])
    bundle = board.board_folder(original) / "bundle.zip"
    if source == "exported":
        bundle = workspace.root / "run.zip"
        bench("export", "main", "-o", bundle, root=original.root)
    shutil.copytree(original.config_dir, workspace.config_dir)
    bench("import", bundle, "--as", "main")
    bench("board")
    assert contents(board.board_folder(workspace)) == contents(board.board_folder(original))


def test_the_digests_are_blind_to_storage(bench, site, workspace):
    path, release = workspace.experiment_path("main"), read_pin(workspace).release
    for table in ("cases", "completions", "scores", "verdicts", "traces"):
        tamper(path, table, f"UPDATE {table} SET id = 1000000 - id")
    tamper(path, "scores", "UPDATE scores SET axes = replace(axes, ',', ', '), uid = id")
    with closing(sqlite3.connect(path)) as db:
        for table in TABLES:
            db.execute(f"ALTER TABLE {table} ADD COLUMN added_by_a_migration TEXT")
    with read_experiment(path) as experiment:
        assert rows_digest(experiment) == release.digest
        assert traces_digest(experiment) == release.traces_digest
    before = contents(site)
    bench("board")
    assert contents(site) == before
