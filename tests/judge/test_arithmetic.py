import numpy as np
import pytest

from metrics.stats.agreement import cohen_kappa, krippendorff_alpha
from metrics.stats.prediction_powered import corrected_mean
from metrics.stats.strictness import mean_offsets, paired_offsets
from tests.support.panel_simulations import calibration_trial, offset_errors, rivals_split

_ = np.nan


def test_kappa_on_a_textbook_table():
    first = np.repeat([1.0, 1, 0, 0], [20, 5, 10, 15])
    second = np.repeat([1.0, 0, 1, 0], [20, 5, 10, 15])
    kappa = cohen_kappa(first, second)
    assert kappa.low < kappa.mean == pytest.approx(0.4)
    assert cohen_kappa(np.ones(5), np.ones(5)) is None


def test_alpha_on_krippendorffs_own_example_with_missing_ratings():
    raters = [
        [1, 2, 3, 3, 2, 1, 4, 1, 2, _, _, _],
        [1, 2, 3, 3, 2, 2, 4, 1, 2, 5, _, 3],
        [_, 3, 3, 3, 2, 3, 4, 2, 2, 5, 1, _],
        [1, 2, 3, 3, 2, 4, 4, 1, 2, 5, 1, _],
    ]
    assert krippendorff_alpha(np.array(raters).T) == pytest.approx(0.849, abs=5e-4)
    assert krippendorff_alpha(np.array([[1, _], [_, 0]])) is None


def test_paired_equals_mean_when_all_graded_everything():
    scores = np.random.default_rng(0).random((50, 4))
    assert paired_offsets(scores) == pytest.approx(mean_offsets(scores))


def test_a_judge_that_shares_no_trace_gets_no_paired_offset():
    scores = np.array([[0.9, 0.7, _], [0.5, 0.3, _], [_, _, 0.1]])
    assert paired_offsets(scores) == pytest.approx([0.1, -0.1, 0])
    assert paired_offsets(scores[2:]) == pytest.approx([0, 0, 0])


def test_paired_recovers_planted_offsets_under_self_exclusion_and_mean_does_not():
    errors = offset_errors(np.random.default_rng(0), cases=200)
    assert errors["paired"] < 0.01 and errors["mean"] > 0.06


def test_equal_models_that_judge_each_other_share_a_tier():
    assert rivals_split(np.random.default_rng(0), 200) == {
        "shared judges": False,
        "scores alone": True,
    }


@pytest.mark.parametrize("design", [{}, {"runs": 2, "group_size": 5}])
def test_corrected_intervals_cover_the_truth_where_the_judges_own_do_not(design):
    rng = np.random.default_rng(0)
    trials = [calibration_trial(rng, 1000, 100, **design) for _ in range(800)]
    corrected, uncorrected = np.mean(trials, axis=0)
    assert 0.93 <= corrected <= 0.975 and uncorrected < 0.3


def test_only_the_traces_that_a_judge_scored_are_corrected():
    judged, labels = np.repeat([0.8, 0], 10), np.repeat([0.6, _], [5, 15])
    arguments = np.ones(20), np.arange(20), judged > 0
    assert corrected_mean(judged, labels, *arguments).mean == pytest.approx(0.3)
    assert corrected_mean(judged, np.repeat([0.6, _], [4, 16]), *arguments) is None
