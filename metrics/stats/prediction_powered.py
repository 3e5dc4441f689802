"""The mean that people would give, from a judge's scores on all traces and their labels on some."""

import math

import numpy as np

from metrics.stats.intervals import Z95, Floats, Indexes, Interval, Mask, student

FEWEST_LABELS = 5


def corrected_mean(
    judged: Floats, labels: Floats, weights: Floats, units: Indexes, gradable: Mask
) -> Interval | None:
    """Prediction-powered inference: the judge's mean, plus its mean error on the labelled traces.

    Every array has an entry for each scored trace. `labels` is NaN outside a random sample of the
    `gradable` ones; the others scored 0 by rule, with no judge to be wrong. Traces of one unit
    may be related.
    """
    labelled = gradable & ~np.isnan(labels)
    sample = len(np.unique(units[labelled]))
    if sample < FEWEST_LABELS:
        return None
    everywhere = weights / weights.sum()
    in_sample = np.where(labelled, weights, 0) / weights[labelled].sum()
    errors = np.where(labelled, labels - judged, 0)
    mean_error, share = float(in_sample @ errors), float(everywhere @ gradable)
    adjusted = judged + gradable * mean_error
    estimate = float(everywhere @ adjusted)
    # The labelled traces are in both terms, so each unit's two influences are added, then squared.
    influence = everywhere * (adjusted - estimate) + share * in_sample * (errors - mean_error)
    variance = np.square(np.bincount(units, influence)).sum() * sample / (sample - 1)
    # A small sample may hold none of a judge's rare errors. Half an error each way keeps it honest.
    variance += (share / sample) ** 2
    half = student(Z95, sample) * math.sqrt(variance)
    return Interval(min(1.0, max(0.0, estimate)), estimate - half, estimate + half).clipped(0, 1)
