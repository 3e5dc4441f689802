import csv
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import spearmanr

from harness.workspace import Workspace
from metrics.stats.correlation import spearman
from tools.ratings.config import RatedModel, load_config
from tools.ratings.entries import Estimate, Observation
from tools.ratings.releases import ListKey, compute_release, list_in

EXAMPLES = Path(__file__).parents[3] / "examples"
DEFAULTS = load_config(Workspace(Path("no-such-workspace")))
CORE = list(DEFAULTS.recipes.frontier.benchmarks)


def result(model, benchmark, value, kind="vendor", observed="2026-01-05", **more):
    source = {"source_kind": kind, "source_url": "https://example.com/", "observed": observed}
    return Observation(model=model, benchmark=benchmark, value=value, **source, **more)


def three(model, reasoning, coding, math, kind="vendor"):
    return [
        result(model, "gpqa-diamond", reasoning, kind),
        result(model, "swe-bench-verified", coding),
        result(model, "aime-2025", math),
    ]


def rate(entries, *key, **models):
    named = {entry.model: {} for entry in entries} | models
    config = DEFAULTS.model_validate(
        dict(DEFAULTS) | {"models": {name: RatedModel(**each) for name, each in named.items()}}
    )
    release = compute_release(dict(enumerate(entries, start=1)), config)
    return {row["model"]: row for row in list_in(release, ListKey(*key))}


def test_frontier_is_the_weighted_percentile_against_flagships_vendor_scores():
    entries = [
        *three("a", 80, 70, 90),
        *three("b", 60, 75, 50),
        *three("filled", 70, 10, 10, kind="third_party"),
        *three("old", 99, 99, 99),
    ]
    rows = rate(entries, "frontier", old={"status": "legacy"})
    assert rows["a"]["value"] == pytest.approx((0.26 * 100 + 0.18 * 200 / 3 + 0.15 * 100) / 0.59)
    assert rows["filled"]["value"] == pytest.approx((0.26 * 50 + 0.33 * 100 / 3) / 0.59)
    assert {model: row["rank"] for model, row in rows.items()} == {
        "old": None,
        "a": 1,
        "b": 2,
        "filled": 3,
    }
    assert (rows["old"]["value"], rows["a"]["coverage"]) == (100, 0.59)


@pytest.mark.parametrize(
    "has",
    [
        [("gpqa-diamond", "vendor"), ("aime-2025", "vendor")],
        [("mmlu-pro", "vendor"), ("aime-2025", "vendor"), ("livecodebench", "vendor")],
        [("gpqa-diamond", "vendor"), ("hle", "vendor"), ("mmlu-pro", "vendor")],
        [("gpqa-diamond", "vendor"), ("hle", "vendor"), ("aime-2025", "third_party")],
    ],
)
def test_thin_evidence_gives_no_number_and_no_rank(has):
    ruler = [result("full", name, 50) for name in CORE]
    row = rate(ruler + [result("m", name, 60, kind) for name, kind in has], "frontier")["m"]
    assert (row["value"], row["rank"], row["label"]) == (None, None, "insufficient data")


scores = st.integers(0, 100)


@given(st.lists(st.tuples(scores, scores, scores), min_size=2, max_size=4), st.data())
def test_a_third_party_score_never_moves_another_models_index(table, data):
    entries = [each for at, row in enumerate(table) for each in three(f"m{at}", *row)]
    name, replaces = data.draw(st.sampled_from([*((name, None) for name in CORE), (CORE[0], 1)]))
    extra = result("m0", name, data.draw(scores), "third_party", "2026-06-01", replaces=replaces)
    before, after = rate(entries, "frontier"), rate([*entries, extra], "frontier")
    del before["m0"]
    assert all(after[model]["value"] == row["value"] for model, row in before.items())


@pytest.mark.parametrize(
    ("other", "speaks"),
    [
        (result("m", "aime-2025", 99, "third_party", "2026-06-01"), 40),
        (result("m", "aime-2025", 99, "third_party", "2026-06-01", replaces=1), 40),
        (result("m", "aime-2024", 99, observed="2026-06-01"), 40),
        (result("m", "aime-2025", 99), 40),
        (result("m", "aime-2025", 10, observed="2026-06-01"), 10),
        (result("m", "aime-2025", 30, observed="2025-01-01", replaces=1), 30),
        (result("m", "aime-2024", 20, "own", bundle="b", bundle_sha256="0" * 64, protocol="p"), 20),
    ],
)
def test_one_result_speaks_for_a_family_and_never_for_being_highest(other, speaks):
    row = rate([result("m", "aime-2025", 40), other], "reported", "math")["m"]
    assert (row["value"], row["coverage"]) == (1000 + 10 * speaks, 0.5)


def test_tasks_that_a_model_cannot_do_leave_its_coverage_alone():
    entries = [result("m", "tau2-retail", 50)]
    cannot = {"not_applicable": ["browsing", "coding"]}
    assert rate(entries, "reported", "agents", m=cannot)["m"]["coverage"] == round(0.4 / 0.85, 6)
    assert rate(entries, "reported", "coding", m=cannot)["m"]["label"] == "not applicable"
    assert rate(entries, "reported", "overall", m=cannot)["m"]["value"] is None


def test_an_estimate_ranks_with_no_coverage_until_a_result_comes():
    grounds = {"author": "the team", "rests_on": "a sibling", "reason": "same base"}
    dates = {"filed": "2026-01-01", "review_by": "2026-06-01"}
    guess = Estimate(model="m", category="math", value=70, confidence="low", **grounds, **dates)
    row = rate([guess, result("n", "aime-2025", 60)], "reported", "math")["m"]
    assert (row["value"], row["rank"], row["coverage"], row["label"]) == (1700, 1, 0, "Estimated")
    row = rate([guess, result("m", "aime-2025", 10)], "reported", "math")["m"]
    assert (row["value"], row["label"]) == (1100, None)


def test_pool_uses_mid_ranks_within_one_effort():
    entries = [
        result(model, "aime-2025", value) for model, value in zip("abc", (9, 9, 50), strict=True)
    ]
    entries.append(result("a", "aime-2025", 99, effort="high"))
    values = {model: row["value"] for model, row in rate(entries, "pool", "math").items()}
    assert values == pytest.approx(
        {"c": 1000 + 2500 / 3, "a": 1000 + 1000 / 3, "b": 1000 + 1000 / 3}
    )
    high = rate(entries, "pool", "math", "high")
    assert (high["a"]["value"], high["c"]["value"]) == (1500, None)


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5)), min_size=4, max_size=12))
def test_spearman_agrees_with_scipy(pairs):
    found = spearman(pairs)
    if any(len(set(side)) == 1 for side in zip(*pairs, strict=True)):
        assert found["rho"] is None
    else:
        assert found["rho"] == pytest.approx(spearmanr(pairs).statistic, abs=1e-6)
        assert found["low"] <= found["rho"] <= found["high"] and found["low"] < found["high"]


def test_a_real_table_gives_all_three_bases_as_worked_out_from_its_rows(bench, shared_data):
    table = shared_data / "reported-benchmarks" / "scores.csv"
    mapping = EXAMPLES / "llm-leaderboard.mapping.yaml"
    bench("ratings", "import", table, "--mapping", mapping, "--add-models")
    rows = list(csv.DictReader(table.read_text(encoding="utf-8").splitlines()))

    # Where a model has two scores on one benchmark, keep the table's first.
    proposals = bench("ratings", "proposals", "--json").json["proposals"]
    names = {"gpqa": "gpqa-diamond", "bbh": "big-bench-hard", "humanity's-last-exam": "hle"}
    first = {}
    for row in rows:
        key = (names.get(row["benchmark_id"], row["benchmark_id"]), row["model_id"])
        first.setdefault(key, (round(100 * float(row["score"]), 6), row["is_self_reported"]))
    later = [
        p["id"] for p in proposals if round(p["value"], 6) != first[p["benchmark"], p["model"]][0]
    ]
    bench("ratings", "reject", *later)
    bench("ratings", "approve", "--all")
    bench("ratings", "publish")

    model = "gpt-5-mini-2025-08-07"

    def shown(*options):
        listed = bench("ratings", "show", *options, "--json").json["models"]
        return next(row["value"] for row in listed if row["model"] == model)

    def mine(benchmark):
        return first[benchmark, model][0]

    def field(benchmark, vendor_only=False):
        found = (each for (name, _), each in first.items() if name == benchmark)
        return [value for value, vendor in found if vendor == "True" or not vendor_only]

    def percentile(benchmark):
        ruler = field(benchmark, vendor_only=True)
        return 100 * sum(value <= mine(benchmark) for value in ruler) / len(ruler)

    def unit(benchmark):
        others = field(benchmark)
        below = sum(value < mine(benchmark) for value in others)
        return (below + others.count(mine(benchmark)) / 2) / len(others)

    index = (
        0.26 * percentile("gpqa-diamond")
        + 0.15 * percentile("aime-2025")
        + 0.07 * percentile("hle")
    )
    assert shown("--basis", "frontier") == pytest.approx(index / 0.48)
    score = (0.60 * mine("gpqa-diamond") + 0.25 * mine("hle")) / 0.85
    assert shown("--basis", "reported", "--category", "reasoning") == round(1000 + 10 * score)
    pooled = (0.60 * unit("gpqa-diamond") + 0.25 * unit("hle")) / 0.85
    assert shown("--basis", "pool", "--category", "reasoning") == pytest.approx(
        1000 + 1000 * pooled
    )
