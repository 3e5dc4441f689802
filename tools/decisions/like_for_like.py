"""Scores made comparable when models met other cases or other judges."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from metrics.stats.intervals import NORMAL, Floats
from metrics.stats.pairs import CaseScores, comparable_scores, surely_positive
from metrics.stats.units import Units
from tools.decisions.market import Offer

# Adjusting a fair sample only adds noise, so the evidence of an unfair one must be strong.
_SURELY_UNFAIR = NORMAL.inv_cdf(0.995)


def like_for_like(offers: Sequence[Offer], units: Units, baselines: Collection[str]) -> list[Offer]:
    """Where an offer's own mean would mislead, it is placed by its paired gap to a reference.

    The reference is the contender with the most cases, then the most judges, then the best score.
    """
    reference = max(
        (offer for offer in offers if offer.model not in baselines),
        key=lambda offer: (offer.totals.n, len(_graders(offer.scores)), offer.totals.level),
        default=None,
    )
    return [_adjusted(offer, reference, units) if reference else offer for offer in offers]


def _adjusted(offer: Offer, reference: Offer, units: Units) -> Offer:
    theirs, own = comparable_scores(reference.scores, offer.scores)
    gap = units.totals(own - theirs)
    graders = _graders(offer.scores)
    other_judges = bool(graders) and graders != _graders(reference.scores)
    if gap.n and (other_judges or _unfair_sample(reference.scores.scores, own, units)):
        level = min(max(reference.totals.mean + gap.mean, 0), 1)
        return replace(offer, adjustment=level - offer.totals.mean)
    return offer


def _graders(scores: CaseScores) -> set[str]:
    return {judge for judge, given in scores.by_judge.items() if not np.isnan(given).all()}


def _unfair_sample(reference: Floats, sample: Floats, units: Units) -> bool:
    """Whether the reference scores surely higher, or lower, on the sample's cases than the rest."""
    known = ~np.isnan(reference)
    sampled = ~np.isnan(sample)
    if sampled[known].all():
        return False
    lean = (reference - reference[known].mean()) * (sampled - sampled[known].mean())
    return any(surely_positive(units.totals(sign * lean), _SURELY_UNFAIR) for sign in (1, -1))
