"""Weigh several forecasts by their backtests, for each distance ahead."""

import numpy as np
from scipy.optimize import nnls

from .simple_forecasts import Past

CHARGE = 3  # rows' worth of noise that a weight of 1 must save: a ridge penalty
PASSES = 2  # the second gives less weight to the first one's large errors


def blended(forecasts: np.ndarray, actual: np.ndarray, past: Past) -> np.ndarray:
    """The first forecast, moved towards each of the others as far as that has paid.

    As in lesson 12, near and far steps get their own weights. Steps 2 and 3 are fitted together,
    then 4 to 7, and so on, with straight lines between. Large errors weigh less, except in
    a series of rare counts, where they are the counts.
    """
    if len(forecasts) == 1:
        return forecasts[0]
    by_step = forecasts.transpose(2, 0, 1)  # step ahead, forecast, origin
    moves = np.subtract(by_step[:, 1:], by_step[:, :1], order="C")
    errors = (actual - forecasts[0]).T.copy()
    is_known, errors = ~np.isnan(errors), np.nan_to_num(errors)
    recency = is_known * 0.5 ** ((past.length - past.origins) / past.length)
    band = np.log2(past.ahead).astype(int)
    shares = (band == np.unique(band)[:, None]) / np.bincount(band)[:, None]
    centres = shares @ past.ahead
    # Errors further ahead overlap more, and so say less.
    overlap = np.maximum(1, centres * len(past.origins) / len(past.known))
    charge = CHARGE * overlap
    moved, weighted = np.zeros(errors.shape), np.empty(moves.shape)
    for _ in range(PASSES):
        misses = np.abs(errors - moved)
        usual = np.sum(recency * misses, axis=1) / (recency.sum(axis=1) + 1e-300) + 1e-9
        trust = 1 if past.is_sparse else 1 / np.maximum(misses / usual[:, None], 1)
        np.multiply(moves, (recency * trust)[:, None], out=weighted)
        grams = np.tensordot(shares, weighted @ moves.transpose(0, 2, 1), 1)
        with_errors = shares @ (weighted @ errors[..., None])[..., 0]
        weights = np.array(
            [*map(_never_negative, grams, with_errors, charge * (shares @ usual**2))]
        )
        joined = [np.interp(np.log(past.ahead), np.log(centres), each) for each in weights.T]
        moved = (np.transpose(joined)[:, None] @ moves)[:, 0]
    return forecasts[0] + moved.T


def _never_negative(gram: np.ndarray, with_errors: np.ndarray, penalty: float) -> np.ndarray:
    """Ridge weights. A negative one would run away from a forecast, and far past the data."""
    root = np.linalg.cholesky(gram + (penalty + 1e-9 * gram.max()) * np.eye(len(gram)))
    return nnls(root.T, np.linalg.solve(root, with_errors))[0]
