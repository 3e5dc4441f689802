import pytest

from tests.support.llm_server import LLMServer
from tests.support.runs import PRICE, configure, rows, stock

BOTH = "baseline/keyword,baseline/filters"
ANSWERS = "SELECT model, case_name, run, response_text FROM latest_completions ORDER BY 1, 2, 3"


@pytest.fixture
def run(bench, workspace):
    stock(workspace, 12)
    configure(workspace)
    return lambda name, models, *more: bench(
        "run", name, "--dataset", "cases", "--models", models, *more
    )


def test_shards_join_into_what_one_run_gives_and_merging_again_adds_nothing(bench, run, workspace):
    run("whole", BOTH)
    for shard in (1, 2, 3):
        run("main", BOTH, "--shard", f"{shard}/3")
    partial = bench("merge", "main", "main.shard-1-of-3", "--json").json
    assert (partial["added"], partial["open_cells"]) == (8, 16)
    files = sorted(workspace.results_dir.glob("main.shard-*.db"))
    merged = bench("merge", "main", *files, "--json").json
    assert (merged["added"], merged["open_cells"]) == (16, 0)
    assert rows(workspace, ANSWERS) == rows(workspace, ANSWERS, "whole")
    before = workspace.experiment_path("main").read_bytes()
    bench("merge", "main", *files, "main")
    assert workspace.experiment_path("main").read_bytes() == before
    bench("run", "main")
    assert len(rows(workspace, "SELECT * FROM completions")) == 24


def test_fragments_that_overlap_are_reported(bench, run):
    run("a", BOTH, "--limit", 2)
    run("b", "baseline/keyword", "--limit", 2)
    assert "overlap in 2 of the cells" in bench("merge", "main", "a", "b").err


def test_judged_model_subsets_keep_their_scores(bench, run):
    for name, models in {"a": "baseline/keyword", "b": "baseline/filters", "whole": BOTH}.items():
        run(name, models)
        bench("judge", name)
    bench("merge", "main", "a", "b")
    merged, whole = (
        bench("aggregate", name, "--json").json["models"] for name in ("main", "whole")
    )
    assert [row["overall"] for row in merged] == [row["overall"] for row in whole]


@pytest.mark.parametrize("change", ["dataset", "prompt", "model"])
def test_fragments_that_disagree_are_refused_with_nothing_written(bench, run, workspace, change):
    with LLMServer() as server:
        entry = server.entry("openai-compatible", price=PRICE)
        configure(workspace, {"m": entry})
        run("a", "m", "--limit", 1)
        if change == "dataset":
            stock(workspace, 9)
        elif change == "prompt":
            (workspace.root / "prompt.txt").write_text("Be brief.")
            configure(workspace, {"m": entry}, {"instructions": "prompt.txt"})
        else:
            configure(workspace, {"m": entry | {"effort": "low"}})
        run("b", "m", "--limit", 1)
    assert change in bench("merge", "main", "a", "b", code=2).err.partition("disagree on")[2]
    assert not workspace.experiment_path("main").exists()
    assert "disagree" in bench("merge", "a", "b", code=2).err
    assert "no fragment at" in bench("merge", "main", "a", "gone.db", code=2).err
