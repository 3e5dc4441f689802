import random
from collections import Counter

import pytest

from harness.dataset import Case
from runner.plan import Matrix, Shard, case_order


def dataset(**sizes):
    levels = ("easy", "medium", "hard")
    return [
        Case(name=f"{kind}{n}", query="q", task_type=kind, expected={}, difficulty=levels[n % 3])
        for kind, size in sizes.items()
        for n in range(size)
    ]


def test_every_prefix_is_a_fair_sample_of_metrics_and_difficulties():
    order = case_order(dataset(a=120, b=60, c=6))
    assert {case.task_type for case in order[:3]} == {"a", "b", "c"}
    for size in range(1, len(order) + 1):
        metrics = Counter(case.task_type for case in order[:size])
        assert abs(metrics["a"] - size * 120 / 186) < 2
        levels = Counter(case.difficulty for case in order[:size] if case.task_type == "a")
        assert max(levels.values()) - min(levels[k] for k in ("easy", "medium", "hard")) <= 1


def test_the_order_ignores_the_files_and_is_frozen():
    cases = dataset(a=4, b=3)
    random.Random(1).shuffle(cases)
    assert [case.name for case in case_order(cases)] == ["a0", "b2", "a2", "b0", "a1", "b1", "a3"]


@pytest.mark.parametrize("limit", [None, 30, 4])
def test_shards_split_the_sample_evenly_and_each_mixes_metrics(limit):
    cases = dataset(a=40, b=40, c=40)
    parts = [Matrix(limit=limit, shard=Shard(n, 3)).cases(cases) for n in (1, 2, 3)]
    whole = Matrix(limit=limit).cases(cases)
    assert sorted(case.name for part in parts for case in part) == sorted(c.name for c in whole)
    assert max(map(len, parts)) - min(map(len, parts)) <= 1
    if limit is None:
        assert all(min(Counter(c.task_type for c in part).values()) >= 8 for part in parts)
