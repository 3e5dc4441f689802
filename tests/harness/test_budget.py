import asyncio
import random
from contextlib import suppress

import pytest

from harness.budget import Budget, BudgetReached

COSTS = {
    "even": lambda chance, number: 0.01,
    "long tail": lambda chance, number: 0.004 * chance.lognormvariate(0, 1),
    "cheap at first": lambda chance, number: 0.0001 if number < 3 else 0.01,
    "now and then ten times": lambda chance, number: 0.05 if chance.random() < 0.1 else 0.005,
}


async def spend(budget, cost_of, chance, workers=64):
    """Spend until refused. Returns the dearest piece, and the most that were in flight."""
    costs, in_flight, peak = [], 0, 0

    async def worker(model):
        nonlocal in_flight, peak
        with suppress(BudgetReached):
            while len(costs) < 5000:
                with await budget.reserve(model) as reservation:
                    costs.append(cost := cost_of(chance, len(costs)))
                    in_flight += 1
                    peak = max(peak, in_flight)
                    for _ in range(chance.randint(1, 4)):
                        await asyncio.sleep(0)
                    in_flight -= 1
                    reservation.charge(cost)

    for model in "ab":
        budget.expect(model, 0.002)
    await asyncio.gather(*(worker("ab"[number % 2]) for number in range(workers)))
    return max(costs), peak


@pytest.mark.parametrize("limit", [0.025, 0.3, 2])
@pytest.mark.parametrize("shape", COSTS)
def test_nine_tenths_are_used_and_the_overshoot_is_five_percent_or_one_piece(shape, limit):
    for seed in range(3):
        budget = Budget(limit)
        dearest, _ = asyncio.run(spend(budget, COSTS[shape], random.Random(seed), workers=32))
        assert 0.9 * limit <= budget.spent_usd <= limit + max(0.05 * limit, dearest)
        assert budget.reached


def test_a_roomy_budget_does_not_cost_concurrency():
    assert asyncio.run(spend(Budget(10), COSTS["even"], random.Random(0)))[1] == 64


def test_earlier_spend_counts_and_a_leap_in_cost_stops_all_but_the_last_piece():
    async def leap():
        budget = Budget(1, spent_usd=0.5)
        with await budget.reserve("a") as first:
            with await budget.reserve("b"):
                first.charge(0.6)
                with pytest.raises(BudgetReached, match=r"\$1\.1 spent"):
                    budget.check()
            budget.check()

    asyncio.run(leap())
