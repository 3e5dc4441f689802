"""How much higher than its panel each judge scores.

`scores` has a row for each trace and a column for each judge, with NaN where a judge didn't grade.
"""

import numpy as np

from metrics.stats.intervals import Floats


def mean_offsets(scores: Floats) -> Floats:
    """Each judge's mean less the panel's. A judge that drew weak answers looks strict."""
    graded = np.sum(~np.isnan(scores), axis=0)
    if not graded.any():
        return np.zeros(scores.shape[1])
    means = np.nansum(scores, axis=0) / np.maximum(graded, 1)
    return np.where(graded, means - np.nanmean(scores), 0.0)


def paired_offsets(scores: Floats) -> Floats:
    """The least-squares fit of score = trace + judge, which only shared traces inform.

    Offsets sum to 0 among judges linked by shared traces, so one that shares none gets 0.
    """
    shared = scores[np.sum(~np.isnan(scores), axis=1) > 1]
    graded = (~np.isnan(shared)).astype(float)
    above_trace = np.nansum(shared - np.nanmean(shared, axis=1, keepdims=True), axis=0)
    overlap = graded.T @ (graded / graded.sum(axis=1, keepdims=True))
    laplacian = np.diag(graded.sum(axis=0)) - overlap
    offsets: Floats = np.linalg.pinv(laplacian, rtol=1e-10, hermitian=True) @ above_trace
    return offsets


OFFSETS = {"paired": paired_offsets, "mean": mean_offsets}
