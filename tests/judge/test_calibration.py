import csv

import pytest

from tests.support.judging import add_answers, query, showing


@pytest.fixture
def judged(workspace, bench):
    """`rules` passes every answer. People will fail those that shout."""
    answers = {
        "model-ada": [showing(3, '=HYPERLINK("x") BUY' if n % 4 else "Here.") for n in range(12)],
        "model-bob": [showing(3)] * 12,
    }
    add_answers(workspace, answers)
    bench("judge", "main")


def sampled(bench, path, size):
    bench("judges", "main", "--sample", size, "-o", path)
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def save(path, rows):
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, rows[0], delimiter=";")
        writer.writeheader()
        writer.writerows(rows)
    return path


def test_the_sheet_is_blind_formula_safe_and_never_overwritten(bench, judged, tmp_path):
    rows = sampled(bench, tmp_path / "sheet.csv", 10)
    assert len(rows) == 10 and "model-" not in str(rows)
    assert {(row["score"], row["passed"]) for row in rows} == {("", "")}
    assert {row["reply"][:2] for row in rows} == {"'=", "He"}
    assert "Norvik Dune Kettle" in rows[0]["records"]
    again = ("judges", "main", "--sample", 5, "-o", tmp_path / "sheet.csv")
    assert "may hold labels" in bench(*again, code=2).err


def test_labels_give_error_rates_and_corrected_means(workspace, bench, judged, tmp_path):
    assert "Uncalibrated" in bench("judges", "main").out
    rows = sampled(bench, tmp_path / "sheet.csv", 100)
    filled = [row | {"score": "0,2" if "BUY" in row["reply"] else "1"} for row in rows]
    labels = save(tmp_path / "filled.csv", filled)
    assert "Against people's labels" in bench("judges", "main", "--labels", labels).out
    found = bench("judges", "main", "--labels", labels, "--json").json["calibration"]
    assert query(workspace, "SELECT count(*) FROM labels") == [24]
    [rules] = found["judges"]
    assert (rules["false_pass_rate"]["mean"], rules["false_fail_rate"]["mean"]) == (1, 0)
    assert (rules["kappa"]["mean"], rules["mean_error"]) == (0, 0.3)
    ada, bob = found["models"]
    assert (ada["judged"], ada["corrected"]["mean"]) == (1, 0.4)
    assert ada["corrected_pass_rate"]["mean"] == 0.25
    assert bob["corrected"]["low"] < bob["corrected"]["mean"] == 1
    assert bench("aggregate", "main", "--json").json["calibration"] == found


def test_a_second_sheet_holds_other_traces_and_a_pass_alone_corrects_only_the_pass_rate(
    bench, judged, tmp_path
):
    first = sampled(bench, tmp_path / "first.csv", 12)
    labels = save(tmp_path / "filled.csv", [row | {"passed": "No"} for row in first])
    models = bench("judges", "main", "--labels", labels, "--json").json["calibration"]["models"]
    assert [(m["labels"], m["corrected"], m["corrected_pass_rate"]["mean"]) for m in models] == [
        (6, None, 0)
    ] * 2
    second = sampled(bench, tmp_path / "second.csv", 12)
    assert len({row["item"] for row in first + second}) == 24


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("model-ada,case-001,3", "row 3: the score 3 is outside 0-1"),
        ("model-ada,case-999,1", "row 3: 'main' has no such answer to 'case-999'"),
        (",case-001,1", "row 3: 'case-001' has several answers"),
        ("model-ada,case-000,0", "row 3: row 2 labels the same answer"),
    ],
)
def test_one_bad_label_stores_none(workspace, bench, judged, tmp_path, rows, message):
    (tmp_path / "labels.csv").write_text(f"model,case,score\nmodel-ada,case-000,1\n{rows}\n")
    assert message in bench("judges", "main", "--labels", tmp_path / "labels.csv", code=2).err
    assert query(workspace, "SELECT count(*) FROM labels") == [0]


def test_the_sheet_is_not_written_under_another_formats_name(bench, judged, tmp_path):
    sheet = tmp_path / "labels.xlsx"
    assert "ends in .csv" in bench("judges", "main", "--sample", 5, "-o", sheet, code=2).err
    assert not sheet.exists()


def test_a_sheet_from_a_newer_version_is_refused(bench, judged, tmp_path):
    sheet = tmp_path / "labels.csv"
    sheet.write_text("item,score,sheet_version\nt0,1,2\n")
    assert "newer version" in bench("judges", "main", "--labels", sheet, code=2).err
