"""The quality steps: how much of the best score a cheaper model must reach."""

from collections.abc import Mapping

from harness.errors import BenchError, did_you_mean

STEPS = {
    "best_only": 1.00,
    "near_best": 0.95,
    "balanced": 0.90,
    "saver": 0.85,
    "extra_saver": 0.80,
    "max_saver": 0.75,
}
ANY_QUALITY = "none"


def share_of(step: str) -> float:
    shares = STEPS | {ANY_QUALITY: 0.0}
    if step not in shares:
        hint = did_you_mean(step, shares)
        raise BenchError(f"There is no step '{step}'.{hint} The steps are {', '.join(shares)}.")
    return shares[step]


def knee(savings: Mapping[str, float | None]) -> str:
    """The step furthest above the chord between the curve's ends, but never one of the ends."""
    names = list(STEPS)
    curve = [savings[name] or 0.0 for name in names]
    slope = (curve[-1] - curve[0]) / (len(curve) - 1)
    heights = [round(saving - curve[0] - slope * at, 9) for at, saving in enumerate(curve)]
    return names[min(max(heights.index(max(heights)), 1), len(names) - 2)]
