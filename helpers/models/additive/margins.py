"""Prediction intervals from leave-one-out errors, wider where those errors are larger."""

import numpy as np

from ...fitting.penalised import Ridge

_ROWS_PER_BIN, _MOST_BINS = 60, 8


class Margins:
    def __init__(self, predicted: np.ndarray, actual: np.ndarray, ridge: Ridge) -> None:
        errors, rows = actual - predicted, len(actual)
        bins = np.array_split(np.argsort(predicted), np.clip(rows // _ROWS_PER_BIN, 1, _MOST_BINS))
        self.centres = np.array([predicted[part].mean() for part in bins])
        self.sizes = np.array([np.abs(errors[part]).mean() for part in bins])
        self.sizes += 0.05 * self.sizes.mean() + 1e-300
        # The penalties and pairs were chosen on all the rows, which flatters these errors.
        chosen = len(np.unique(ridge.freedom))
        allowance = 1 + min(chosen, ridge.degrees.sum()) / rows
        ratios = allowance * errors / np.interp(predicted, self.centres, self.sizes)
        self.ratios = np.sort(ratios)

    def around(self, predicted: np.ndarray, level: float) -> tuple[np.ndarray, np.ndarray]:
        tails = [(1 - level) / 2, (1 + level) / 2]
        below, above = np.quantile(self.ratios, tails, method="weibull")
        size = np.interp(predicted, self.centres, self.sizes)
        return predicted + min(below, 0) * size, predicted + max(above, 0) * size
