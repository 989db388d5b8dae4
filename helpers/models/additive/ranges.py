"""Prediction ranges from held-out errors, wider wherever those errors are larger."""

from copy import copy
from typing import Self

import numpy as np
import pandas as pd
from scipy.special import ndtri, stdtrit

from ...arguments import require_number
from .effects import Layout, total
from .method import FEW_PER_COLUMN
from .sums import Sum

ROWS_PER_BIN, MOST_BINS = 60, 8  # a mean of 60 errors is good to about a tenth
CALMEST = 0.05  # of the usual miss: no row is promised an exact prediction


class Ranges:
    """Each held-out error is divided by the size that was to be expected of it. A range is the
    middle of those ratios, times the size to expect of a new row.

    That size follows the prediction, times a factor from the columns. The factor is an additive
    model of its own, of the roots of the misses, which are less skewed than the misses.
    """

    def __init__(self, layout: Layout, y: np.ndarray, held_out: np.ndarray) -> None:
        misses, count = np.abs(y - held_out), np.clip(len(y) // ROWS_PER_BIN, 1, MOST_BINS)
        bins = np.array_split(np.argsort(held_out), count)
        self.centres = np.array([held_out[part].mean() for part in bins])
        self.sizes = np.array([misses[part].mean() for part in bins])
        self.sizes += CALMEST * self.sizes.mean() + 1e-300
        roots = np.sqrt(misses / np.interp(held_out, self.centres, self.sizes))
        if len(y) < max(ROWS_PER_BIN, FEW_PER_COLUMN * len(layout.places)):
            layout = Layout.of([], layout.places, layout.weights)
        fit = layout.fit(roots)
        self.effects, self.coefficients = layout.effects, fit.ridge.coefficients
        self.expected = self._size(held_out, fit.target - fit.errors)
        self.ratios, self.weights = (y - held_out) / self.expected, layout.weights

    def of_errors(self, errors: np.ndarray) -> Self:
        """The ranges of another model, which has these errors on the same rows."""
        other = copy(self)
        other.ratios = errors / self.expected
        return other

    def around(
        self, middle: np.ndarray, model: Sum, frame: pd.DataFrame, level: float
    ) -> pd.DataFrame:
        require_number("level", level, 0.01, 0.999)
        places = model.places(frame)
        predicted = model.predicted(places, len(frame))
        size = self._size(predicted, total(self.effects, self.coefficients, places, len(frame)))
        unknown = ndtri((1 + level) / 2) * model.doubt(frame, places) * model.scale.slope(predicted)
        below, above = (np.hypot(margin * size, unknown) for margin in self._margins(level))
        ends = pd.DataFrame({"low": middle - below, "high": middle + above}, frame.index)
        return ends.clip(model.scale.floor, model.scale.ceiling)

    def _size(self, predicted: np.ndarray, roots: np.ndarray) -> np.ndarray:
        factor = np.maximum(roots, np.sqrt(CALMEST)) ** 2
        return factor * np.interp(predicted, self.centres, self.sizes)

    def _margins(self, level: float) -> np.ndarray:
        order, tail, rows = np.argsort(self.ratios), (1 - level) / 2, len(self.ratios)
        ratios, shares = self.ratios[order], self.weights[order] / self.weights.sum()
        # A new error is as likely to fall in any one of the gaps around those seen.
        below = (rows * (shares.cumsum() - shares / 2) + 0.5) / (rows + 1)
        margins = np.interp([tail, 1 - tail], below, ratios) * [-1, 1]
        if tail * (rows + 1) < 1:  # further out than any error seen, so assume a bell curve
            bell = -stdtrit(max(rows - 1, 1), tail) * np.sqrt(shares @ ratios**2)
            margins = np.maximum(margins, bell)
        return np.maximum(margins, 0)
