"""The statistics against known truth. Name any of `PARTS` to run only those."""

import sys
from statistics import NormalDist

import numpy as np

from tests.support.experiments import simulate_scores
from tests.support.simulations import (
    SPREAD_FIELD,
    Design,
    coverage,
    gaps_found,
    races,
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
}


def measure_coverage():
    for name, design in DESIGNS.items():
        batches = [coverage(design, 250, seed) for seed in range(8)]
        shares = {kind: np.mean([batch[kind] for batch in batches]) for kind in batches[0]}
        print(f"{name}: " + ", ".join(f"{kind} {share:.1%}" for kind, share in shares.items()))
        yield all(0.93 <= share <= 0.97 for share in shares.values())


def measure_tiers():
    equal = tier_outcomes([0.6] * 24, 1500, trials=600)
    for rule, (split, _) in equal.items():
        print(f"24 equal models are split, {rule}: {split:.1%}")
    yield equal["simultaneous"][0] <= 0.08


def measure_power():
    for rule, (_, apart) in tier_outcomes([0.6] * 23 + [0.65], 1500, trials=300).items():
        print(f"One of 24 is 5 points ahead. It is a tier above a given other, {rule}: {apart:.1%}")
    found = gaps_found(0.05, 1500, trials=1000)
    print(f"compare finds a 5-point gap: {found:.1%}")
    print(
        f"The same with no case harder than another: {gaps_found(0.05, 1500, 1000, shared=0):.1%}"
    )
    print(f"compare finds a gap of 0, in one direction: {gaps_found(0, 1500, trials=1000):.1%}")
    yield found >= 0.9


def measure_race():
    for shared in (0.5, 0):
        spent, left = races(SPREAD_FIELD, 1500, trials=1000, shared=shared)
        kept = np.mean([len(SPREAD_FIELD) - 1 in models for models in left])
        plain = np.mean([_plain_race(seed, shared) for seed in range(200)])
        print(
            f"Race, {shared:.0%} of luck shared: spends {np.mean(spent):.1%} (five Bonferroni "
            f"looks: {plain:.1%}), keeps the best {kept:.1%}"
        )
        yield kept >= 0.99 and np.mean(spent) < (min(0.35, plain) if shared else plain)


def measure_false_drops():
    fields = {
        "24 equal": ([0.6] * 24, 1500, {}),
        "24 equal, groups of 5": ([0.6] * 24, 1500, {"group_size": 5}),
        "6 equal above 18 poor": ([0.6] * 6 + [0.4] * 18, 1500, {}),
        "4 equal, 80 cases": ([0.6] * 4, 80, {}),
    }
    for name, (means, cases, world) in fields.items():
        _, left = races(means, cases, trials=1000, **world)
        best = set(range(means.count(0.6)))
        wrong = np.mean([not best <= set(models) for models in left])
        print(f"Race of {name}: drops any of the equal best in {wrong:.1%}")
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
    "race": measure_race,
    "false-drops": measure_false_drops,
}

if __name__ == "__main__":
    missed = [part for part in sys.argv[1:] or PARTS if not all(list(PARTS[part]()))]
    sys.exit(f"Missed the target: {', '.join(missed)}" if missed else 0)
