"""Least squares refitted as rows arrive, for the cost of one pass over them."""

import numpy as np

from ..fitting.design import Design
from ..fitting.least_squares import Fit, column_totals, root_of, stack


class RollingFit:
    """One fit for each of `counts`, a rising number of the design's leading rows."""

    def __init__(self, design: Design, counts: np.ndarray) -> None:
        design.require_narrow()
        self.design = design
        distinct, self._fit_of = np.unique(counts, return_inverse=True)
        root, coefficients = np.empty((0, design.width)), []
        for start, stop in zip([0, *distinct], distinct, strict=False):
            root = stack(root, root_of(design, np.arange(start, stop)))
            coefficients.append(self._coefficients(root))
        self._by_fit = np.array(coefficients)

    def _coefficients(self, root: np.ndarray) -> np.ndarray:
        width = self.design.width
        fit, coefficients = Fit.of(root, range(width - 1)), np.zeros(width)
        coefficients[fit.columns] = fit.solver @ root[:, -1]
        # The rule for unseen levels is linear, so it can be applied to the coefficients instead.
        return self.design.as_trained(np.eye(width), column_totals(root)) @ coefficients

    def predict(self, rows: np.ndarray, replaced: list[np.ndarray]) -> np.ndarray:
        """Each fit's predictions for its own `rows` of the table, given as (fits, some rows).

        `replaced` has other values, in that shape, for the last few features.
        """
        kept = self.design.terms[: -1 - len(replaced)]
        values = [*(term.values[rows] for term in kept), *replaced, np.zeros(rows.shape)]
        block = self.design.encode(list(map(np.ravel, values)), rows.size).reshape(-1, *rows.shape)
        centred = np.einsum("cfr,fc->fr", block, self._by_fit[self._fit_of])
        return centred + self.design.codings[-1].centre
