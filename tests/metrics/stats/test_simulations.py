"""The quick form of tests/benchmarks/statistics.py. The limits allow for the few trials."""

import numpy as np
import pytest

from metrics.stats.racing import boundary, look_schedule
from tests.support.simulations import (
    SPREAD_FIELD,
    Design,
    coverage,
    gaps_found,
    races,
    reported_power,
    tier_outcomes,
)


@pytest.mark.parametrize(
    "design",
    [Design(100), Design(200, runs=3, group_size=5, missing=0.2)],
    ids=["plain", "tangled"],
)
def test_intervals_cover_the_truth(design):
    for kind, share in coverage(design, trials=400).items():
        assert 0.92 <= share <= 0.98, kind


def test_only_the_simultaneous_rule_keeps_equal_models_together():
    outcomes = tier_outcomes([0.6] * 10, Design(100), trials=40)
    assert outcomes["simultaneous"][0] <= 0.08
    assert outcomes["uncorrected"][0] >= 0.5


def test_compare_finds_a_five_point_gap():
    assert gaps_found(0.05, Design(1500), trials=30) >= 0.9


def test_more_cases_in_the_same_groups_stop_where_the_report_says():
    few, many = (reported_power(Design(40 * size, group_size=size)) for size in (4, 100))
    assert few["smallest_with_same_groups"] == pytest.approx(many["smallest_difference"], rel=0.15)
    assert few["smallest_with_same_groups"] < few["smallest_difference"] * 0.8
    assert all(need["groups"] == -(-need["cases"] // 4) for need in few["cases_needed"])


def test_a_race_spends_a_third_and_keeps_the_best():
    spent, left = races(SPREAD_FIELD, Design(1500), trials=15)
    assert np.mean(spent) <= 0.35
    assert all(23 in models for models in left)


def test_a_race_seldom_drops_an_equal_model():
    _, left = races([0.6] * 5, Design(200), trials=100)
    assert np.mean([len(models) < 5 for models in left]) <= 0.08


def test_the_boundary_matches_known_values():
    assert boundary((100,), 2) == pytest.approx(1.96, abs=0.03)
    # Pocock's constant for five equal looks, and Tukey's range for ten means.
    assert boundary((20, 40, 60, 80, 100), 2) == pytest.approx(2.413, abs=0.03)
    assert boundary((100,), 10) == pytest.approx(4.474 / np.sqrt(2), abs=0.03)


def test_looks_double_every_fourth_time_and_stop_short_of_the_end():
    assert look_schedule(1500)[::4] == (50, 100, 200, 400, 800)
    assert max(look_schedule(1500)) < 1300
    assert look_schedule(10) == ()
