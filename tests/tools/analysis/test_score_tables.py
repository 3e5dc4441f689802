import pytest


@pytest.fixture
def imported(bench, tmp_path):
    def run(*lines, code=0):
        (tmp_path / "scores.csv").write_text("\n".join(lines), encoding="utf-8")
        return bench("import", tmp_path / "scores.csv", "--as", "main", "--json", code=code)

    return run


def test_an_accent_is_the_same_however_it_is_encoded(imported):
    report = imported("model,case,score", "h\u00e9ron,q1,1", "he\u0301ron,q2,0").json
    assert report["models"] == ["héron"]


def test_a_blank_among_named_metrics_is_pointed_out(imported):
    assert "blank on row 3" in imported("model,case,score,metric", "a,q1,1,x", "a,q2,0,").err


@pytest.mark.parametrize(("score", "scale_helps"), [("85", True), ("n/a", False)])
def test_a_scale_is_suggested_only_where_it_would_help(imported, score, scale_helps):
    assert ("--scale" in imported("model,case,score", f"a,q1,{score}", code=2).err) == scale_helps


def test_a_case_that_one_model_lacks_is_unscored_for_it(imported, bench):
    imported("model,case,score", "a,q1,1", "a,q2,0.5", "b,q1,0.25")
    summary = bench("aggregate", "main", "--json").json
    assert [(row["n"], row["unscored"]) for row in summary["models"]] == [(2, 0), (1, 1)]
    assert summary["warnings"][0].startswith("No row in the table: b (1 cell).")
