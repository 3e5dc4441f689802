"""The statistics against known truth. Name any of `PARTS` to run only those."""

import sys
from statistics import NormalDist

import numpy as np

from tests.support.experiments import simulate_scores
from tests.support.simulations import (
    FEW_LARGE_GROUPS,
    SPREAD_FIELD,
    Design,
    coverage,
    gaps_found,
    races,
    reported_power,
    tier_outcomes,
)

DESIGNS = {
    "1,500 cases": Design(1500),
    "100 cases": Design(100),
    "30 cases": Design(30),
    "300 cases, 3 runs": Design(300, runs=3),
    "600 cases in groups of 5": Design(600, group_size=5),
    "300 cases in groups of 10": Design(300, group_size=10),
    "600 cases in groups of 1 to 55": Design(600, group_size=5, skew=2),
    "300 cases, 20% missing": Design(300, missing=0.2),
    "600 cases, groups, runs, 20% missing": Design(600, runs=3, group_size=5, missing=0.2),
    "500 cases scoring 95%": Design(500, mean=0.95),
    "1,500 cases in few large groups": FEW_LARGE_GROUPS,
}
# Shown without a target: `aggregate` warns that such intervals are rough.
ROUGH_DESIGNS = {
    "160 cases in 8 groups": Design(160, group_size=20),
    "the same, scoring 90%": Design(160, group_size=20, mean=0.9),
    "300 cases, a third in one group": Design(300, sizes=(100,) + (2,) * 100),
}
LONE_CASES = Design(1500)


def measure_coverage():
    print("Coverage, target 93% to 97%")
    for name, design in (DESIGNS | ROUGH_DESIGNS).items():
        batches = [coverage(design, 250, seed) for seed in range(8)]
        shares = {kind: np.mean([batch[kind] for batch in batches]) for kind in batches[0]}
        label = name if name in DESIGNS else f"{name} (no target)"
        print(f"{label}: " + ", ".join(f"{kind} {share:.1%}" for kind, share in shares.items()))
        yield name not in DESIGNS or all(0.93 <= share <= 0.97 for share in shares.values())


def measure_tiers():
    print("24 equal models split into tiers, target at most 8% when simultaneous")
    for name, design in {"lone cases": LONE_CASES, "few large groups": FEW_LARGE_GROUPS}.items():
        equal = tier_outcomes([0.6] * 24, design, trials=400)
        print(f"{name}: " + ", ".join(f"{rule} {split:.1%}" for rule, (split, _) in equal.items()))
        yield equal["simultaneous"][0] <= 0.08


def measure_power():
    for rule, (_, apart) in tier_outcomes([0.6] * 23 + [0.65], LONE_CASES, trials=200).items():
        print(f"One of 24 is 5 points ahead. It is a tier above a given other, {rule}: {apart:.1%}")
    found = gaps_found(0.05, LONE_CASES, trials=1000)
    print(f"compare finds a 5-point gap: {found:.1%} (target at least 90%)")
    unrelated = gaps_found(0.05, LONE_CASES, trials=1000, shared=0)
    print(f"The same with no case harder than another: {unrelated:.1%}")
    print(f"The same in few large groups: {gaps_found(0.05, FEW_LARGE_GROUPS, trials=1000):.1%}")
    yield found >= 0.9


def measure_false_alarms():
    print("The gate fails an equal model, 2.5% by design")
    for name, design, shared in (
        ("lone cases", LONE_CASES, 0.5),
        ("few large groups", FEW_LARGE_GROUPS, 0.5),
        ("200 cases of which about 5 flip", Design(200), 0.997),
    ):
        alarms = gaps_found(0, design, trials=1000, shared=shared)
        print(f"{name}: {alarms:.1%}")
        yield alarms <= 0.04


def measure_planning():
    print("compare finds what aggregate says that it would, target 75% to 85%")
    small = Design(480, group_size=8)
    reports = [reported_power(small, seed) for seed in range(20)]
    smallest, floor = (
        np.mean([said[key] for said in reports])
        for key in ("smallest_difference", "smallest_with_same_groups")
    )
    needs = [need for said in reports for need in said["cases_needed"]]
    cases = round(np.mean([need["cases"] for need in needs if need["difference"] == 0.05]))
    for name, gap, design in (
        ("the smallest difference, in 60 groups of 8", smallest, small),
        (f"a smaller one, with the {cases:,} cases needed", 0.05, Design(cases, group_size=8)),
        ("the floor, with 200 cases in each group", floor, Design(12_000, group_size=200)),
    ):
        found = gaps_found(gap, design, trials=1000)
        print(f"{name} ({gap * 100:.1f} points): {found:.1%}")
        yield 0.75 <= found <= 0.85


def measure_race():
    print("Race of 24, target: spends at most 35% and keeps the best at least 99% of the time")
    for name, design, shared, most in (
        ("half of the luck shared", LONE_CASES, 0.5, 0.35),
        ("no luck shared (no target for spend)", LONE_CASES, 0, 1),
        ("few large groups (no target for spend)", FEW_LARGE_GROUPS, 0.5, 1),
    ):
        spent, left = races(SPREAD_FIELD, design, trials=1000, shared=shared)
        kept = np.mean([len(SPREAD_FIELD) - 1 in models for models in left])
        print(f"{name}: spends {np.mean(spent):.1%}, keeps the best {kept:.1%}")
        yield kept >= 0.99 and np.mean(spent) <= most
        if design == LONE_CASES:
            plain = np.mean([_plain_race(seed, shared) for seed in range(200)])
            print(f"  five Bonferroni looks spend {plain:.1%}")
            yield np.mean(spent) < plain


def measure_false_drops():
    print("A race drops any of the equal best, 5% by design")
    fields = {
        "24 equal": ([0.6] * 24, LONE_CASES),
        "24 equal, few large groups": ([0.6] * 24, FEW_LARGE_GROUPS),
        "6 equal above 18 poor": ([0.6] * 6 + [0.4] * 18, LONE_CASES),
        "4 equal, 80 cases": ([0.6] * 4, Design(80)),
    }
    for name, (means, design) in fields.items():
        _, left = races(means, design, trials=500)
        best = set(range(means.count(0.6)))
        wrong = np.mean([not best <= set(models) for models in left])
        print(f"{name}: {wrong:.1%}")
        yield wrong <= 0.07


def _plain_race(seed, shared):
    """The peer: five doubling looks at the same error rate, split evenly over looks and pairs."""
    scores = simulate_scores(SPREAD_FIELD, 1500, np.random.default_rng(seed), shared=shared)[..., 0]
    z = NormalDist().inv_cdf(1 - 0.05 / 5 / (24 * 23))
    spent = np.full(24, 1500)
    for size in (50, 100, 200, 400, 800):
        alive = np.flatnonzero(spent == 1500)
        seen = scores[alive, :size]
        gaps = seen[seen.mean(axis=1).argmax()] - seen
        spent[alive[gaps.mean(axis=1) > z * gaps.std(axis=1, ddof=1) / np.sqrt(size)]] = size
    return spent.sum() / scores.size


PARTS = {
    "coverage": measure_coverage,
    "tiers": measure_tiers,
    "power": measure_power,
    "false-alarms": measure_false_alarms,
    "planning": measure_planning,
    "race": measure_race,
    "false-drops": measure_false_drops,
}

if __name__ == "__main__":
    missed = [part for part in sys.argv[1:] or PARTS if not all(list(PARTS[part]()))]
    sys.exit(f"Missed the target: {', '.join(missed)}" if missed else 0)
