import json

import numpy as np
import pytest

from harness.store.experiment import read_experiment
from judge.rescore import recompute_scores
from tests.support.judging import query, setting
from tests.support.panel_simulations import rival_verdicts
from tests.support.public_judge_labels import write_tables

SCORES = "SELECT model, case_name, run, metric, score, passed FROM latest_scores ORDER BY 1, 2, 3"
CLEAN = [("ada", "q1", 1, "score", 0.75, 1), ("ada", "q2", 1, "score", 0.5, 0)]


@pytest.fixture
def imported(bench, tmp_path):
    def run(text, *options, code=0, name="scores.csv"):
        (tmp_path / name).write_text(text)
        return bench("import", tmp_path / name, "--as", "main", *options, code=code)

    return run


def with_judges(verdicts):
    """`verdicts[judge][model]` is a score for each case."""
    return "judge,model,case,score\n" + "".join(
        f"{judge},{model},q{case},{score}\n"
        for judge, of_models in verdicts.items()
        for model, scores in of_models.items()
        for case, score in enumerate(scores)
    )


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("model,case,score\nada,q1,0.75\nada,q2,0.5\n", ()),
        ("My results\n\nModel;Task ID;Reward\nada;q1;0,75\n;;\nada;q2;0,500\n", ()),
        ("model\tcase\tscore\ttrial\nada\tq1\t75%\t0\nada\tq2\t50%\t0\n", ()),
        ("model,case,grade\nada,q1,4\nada,q2,3\n", ("--scale", "1-5")),
        ('{"model":"ada","case":"q1","score":0.75}\n{"score":0.5,"model":"ada","case":"q2"}', ()),
    ],
)
def test_a_table_as_people_save_it_gives_the_same_scores(workspace, imported, text, options):
    imported(text, *options)
    assert query(workspace, SCORES) == CLEAN


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("ada,q1,0.5,,,\nada,q2,7,,,", "row 3: the score 7 is outside 0-1"),
        ("ada,q1,NaN,,,", "row 2: 'NaN' is not a number"),
        ("ada,q1,0.5,,,\nbob,q1,1,,,\nada,q1,0.5,1,,", "row 4: it duplicates row 2"),
        ("ada,q1,0.5,,,\nAda,q2,1,,,", "row 3: the model 'Ada' differs from 'ada'"),
        (",q1,0.5,,,", "row 2: the model is blank"),
        ("ada,q1,0.5,1.5,,", "row 2: the run '1.5'"),
        ("ada,q1,0.5,,-1,", "row 2: the cost -1"),
        ("ada,q1,0.5,,,g1\nbob,q1,0.5,,,g2", "row 3: q1 is in the group 'g2'"),
        ("ada,q1,,,,", "holds no scores"),
    ],
)
def test_a_bad_row_is_refused_by_number_and_leaves_nothing(workspace, imported, rows, message):
    assert message in imported(f"model,case,score,run,cost_usd,group\n{rows}\n", code=2).err
    assert not list(workspace.root.rglob("*.db*"))


def test_a_missing_column_a_bad_scale_and_a_taken_name_are_refused(imported):
    assert "no `score` column" in imported("model,case,result\nada,q1,1\n", code=2).err
    table = "model,case,score\nada,q1,1\n"
    assert "not a range" in imported(table, "--scale", "3-0", code=2).err
    imported(table)
    assert "exists already" in imported(table, code=2).err


def test_each_metric_has_its_threshold_and_track_and_a_given_pass_wins(workspace, imported):
    imported(
        "model,case,metric,score,passed\nada,q1,Relevance,0.75,\nada,q1,wit,0.75,\n"
        "ada,q2,wit,0.1,yes\nada,q3,safety,1,\n"
    )
    assert query(workspace, "SELECT case_name, passed, track FROM current_scores ORDER BY 1") == [
        ("q1 [relevance]", 0, "public"),
        ("q1 [wit]", 1, "public"),
        ("q2", 1, "public"),
        ("q3", 1, "held_out"),
    ]
    assert query(workspace, "SELECT count(*) FROM cases GROUP BY case_group") == [2, 2]


def test_an_imported_table_is_aggregated_and_promoted(workspace, bench, imported):
    rows = [f"ada,q{n},{n % 2},0.002" for n in range(120)] + [f"bob,q{n},1," for n in range(119)]
    imported("model,case,score,cost_usd\n" + "\n".join(rows))
    bob, ada = bench("aggregate", "main", "--json").json["models"]
    assert (ada["overall"]["mean"], ada["cost_usd"]["mean"]) == (0.5, 0.002)
    assert (bob["n"], bob["unscored"], bob["cost_usd"]) == (119, 1, None)
    assert "no `judge` column" in bench("judges", "main").out
    assert "no traces" in bench("judge", "main", code=2).err
    workspace.config_dir.mkdir()
    (workspace.config_dir / "golden.yaml").write_text("min_public_models: 2\n")
    bench("promote", "main")


def test_corrected_verdicts_are_floored_then_scaled_and_the_uncorrected_ones_vote(
    workspace, imported
):
    # The two share only `low`, where `kind` gives 0.4 more. So each is 0.2 from the panel.
    kind = {"low": [0.7, 0.5], "floor": [0.1]}
    imported(with_judges({"kind": kind, "hard": {"low": [0.3, 0.1], "top": [1, 1]}}))
    found = query(workspace, "SELECT score, passed FROM latest_scores ORDER BY model, case_name")
    assert [score for score, _ in found] == pytest.approx([0, 0.5 / 1.2, 0.3 / 1.2, 1, 1])
    assert [passed for _, passed in found] == [0, 0, 0, 1, 1], "a tie fails"
    [top] = query(workspace, "SELECT DISTINCT by_judge FROM current_scores WHERE model = 'top'")
    assert json.loads(top) == {"hard": pytest.approx(1)}
    with read_experiment(workspace.experiment_path("main")) as experiment:
        assert recompute_scores(experiment).differences == []


def test_a_tables_verdicts_can_be_combined_anew(workspace, bench, imported):
    imported(with_judges({"kind": {"ada": [0.8]}, "hard": {"ada": [0.6], "bob": [0.1]}}))
    workspace.config_dir.mkdir()
    workspace.config_path.write_text("judge: {strictness: mean}\n")
    bench("judge", "main")
    offsets = setting(workspace, "panel")["corrections"]["score"]["offsets"]
    assert offsets == pytest.approx({"kind": 0.3, "hard": -0.15})
    bench("judge", "main", "--judges", "kind")
    assert query(workspace, "SELECT score FROM latest_scores ORDER BY model") == [0.8, None]


def test_rivals_that_judge_each_other_share_a_tier(bench, imported):
    imported(with_judges(rival_verdicts(np.random.default_rng(1), 200)))
    tiers = {
        row["model"]: row["tier"] for row in bench("aggregate", "main", "--json").json["models"]
    }
    assert tiers == {"a": 1, "b": 1, "weak": 2}


def test_health_finds_the_judge_that_guesses_drifts_or_favours_its_family(bench, imported):
    rng = np.random.default_rng(0)
    truth = {model: rng.choice([0.1, 0.8], 150) for model in ("lab/one", "shop/two")}

    def verdicts(shift=lambda model: 0):
        return {m: q + rng.uniform(0, 0.05, 150) + shift(m) for m, q in truth.items()}

    panel = {
        "sound": verdicts(),
        "steady": verdicts(),
        "lab/fond": verdicts(lambda model: 0.1 * (model == "lab/one")),
        "guesser": {model: rng.random(150) for model in truth},
        "mellowing": verdicts(lambda _: np.linspace(-0.08, 0.12, 150)),
    }
    header, *rows = with_judges(panel).splitlines()
    in_time = sorted(rows, key=lambda row: int(row.split(",")[2][1:]))
    assert "guesser was dropped" in imported("\n".join([header, *in_time])).err
    health = bench("judges", "main", "--json").json
    by_name = {row["judge"]: row for row in health["judges"]}
    assert [name for name, row in by_name.items() if row["dropped"]] == ["guesser"]
    assert by_name["sound"]["kappa"]["mean"] == health["alpha"]["passed"] == 1
    assert by_name["lab/fond"]["own_family"]["mean"] == pytest.approx(0.1, abs=0.01)
    assert by_name["mellowing"]["drift"]["mean"] == pytest.approx(0.1, abs=0.01)
    flagged = [alert.split()[1:3] for alert in health["alerts"]]
    assert flagged == [["lab/fond", "scores"], ["mellowing", "drifted:"]]
    assert "Krippendorff's alpha" in bench("judges", "main").out


def test_published_kappas_on_real_judges_and_peoples_grades(bench, shared_data, tmp_path):
    judges = ["willia-umbrela1", "Olz-gpt4o", "RMITIR-llama70B", "h2oloo-zeroshot2"]
    verdicts, people = write_tables(shared_data / "judge-labels", tmp_path, judges)
    command = ("import", verdicts, "--as", "main", "--scale", "0-3")
    assert "Given by: RMITIR-llama70B, h2oloo-zeroshot2." in bench(*command, code=2).err
    bench(*command, "--skip-invalid")
    review = bench("judges", "main", "--labels", people, "--scale", "0-3", "--json").json
    kappa = {row["judge"]: row["kappa_grades"]["mean"] for row in review["calibration"]["judges"]}
    assert [round(kappa[judge], 4) for judge in judges[:2]] == [0.2863, 0.2625]
