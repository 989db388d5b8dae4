"""The least-squares core: shrink a table to its root once, then fit any subset on the root.

A root R of a design X is a small matrix with RᵀR = XᵀX. A regression on the rows of R has the
same coefficients and the same sum of squared errors as one on the rows of X.
"""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .design import Design

# A column is redundant when the others leave this share of its length, as in R's `lm`.
TOLERANCE = 1e-7
# Past this VIF a cross-product keeps fewer than ten digits, so the root comes from QR.
SAFE_INFLATION = 1e5


def squares(matrix: np.ndarray) -> np.ndarray:
    """The sum of squares of each column."""
    return np.einsum("ij,ij->j", matrix, matrix)


def triangle(matrix: np.ndarray) -> np.ndarray:
    """The R of a QR factorisation."""
    return np.asarray(np.linalg.qr(matrix, mode="r"))


def _compress(blocks: Callable[[], Iterable[np.ndarray]]) -> np.ndarray:
    """The root of the rows that `blocks()` yields, each block as (columns, rows)."""
    cross = np.asarray(sum(block @ block.T for block in blocks()))
    lengths = np.sqrt(cross.diagonal())
    if not np.isfinite(lengths).all():
        raise ValueError("Some values are too large to square (over 1e150). Rescale them.")
    scale = np.where(lengths > 0, lengths, 1)
    unit = cross / scale / scale[:, None]
    np.fill_diagonal(unit, 1)
    try:
        lower = np.linalg.cholesky(unit)
        if squares(_inverse_upper(lower.T).T).max() < SAFE_INFLATION:
            return lower.T * lengths
    except np.linalg.LinAlgError:
        pass
    root = np.empty((0, len(cross)))
    for block in blocks():
        root = triangle(np.hstack([root.T, block]).T)
    return root


def _inverse_upper(upper: np.ndarray) -> np.ndarray:
    """Invert a triangle by halves. SciPy's routine would wake a second, competing thread pool."""
    half = len(upper) // 2
    if half < 32:
        return np.linalg.inv(upper)
    top, bottom = _inverse_upper(upper[:half, :half]), _inverse_upper(upper[half:, half:])
    corner = -top @ upper[:half, half:] @ bottom
    return np.block([[top, corner], [np.zeros_like(corner.T), bottom]])


def orthonormaliser(cross: np.ndarray, negligible: np.ndarray) -> np.ndarray:
    """Gram-Schmidt weights from a stack of cross-products, with zero rows for redundant columns."""
    weights = np.zeros_like(cross)
    for column in range(cross.shape[1]):
        earlier = weights[:, :column]
        overlaps = earlier @ cross[:, :, column, None]
        row = -(overlaps.swapaxes(1, 2) @ earlier)[:, 0]
        row[:, column] = 1
        left = cross[:, column, column] - (overlaps**2).sum(axis=(1, 2))
        length = np.sqrt(np.where(left > negligible[:, column], left, np.inf))
        weights[:, column] = row / length[:, None]
    return weights


def stack(*matrices: np.ndarray) -> np.ndarray:
    """The root of several sets of rows, or of roots, taken together."""
    rows = np.concatenate(matrices)
    return rows if len(rows) <= rows.shape[1] else _compress(lambda: [rows.T])


def root_of(design: Design, rows: np.ndarray | None = None) -> np.ndarray:
    design.require_narrow()
    count = design.n if rows is None else len(rows)
    if count <= design.width:  # so few rows are their own root
        root = np.hstack([design.block(chunk) for chunk in design.chunks(rows)]).T
    else:
        root = _compress(lambda: map(design.block, design.chunks(rows)))
    root[:, design.constant(squares(root))] = 0
    return root


def column_totals(root: np.ndarray) -> np.ndarray:
    """The sum of each design column over the rows behind a root."""
    return root[:, 0] @ root


def information_criterion(kind: str, error: Any, n: int, coefficients: Any) -> Any:
    """AIC or BIC from a fit's squared error, as R's `step` counts them. Lower is better."""
    charge = {"aic": 2, "bic": np.log(n)}[kind]
    return n * np.log(error / n) + charge * coefficients


@dataclass(frozen=True)
class Fit:
    """A regression on some columns of a root. `solver @ target` gives the coefficients.

    `columns` are the ones in use. `aliased` ones add nothing to those before them.
    """

    root: np.ndarray
    columns: list[int]
    aliased: list[int]
    solver: np.ndarray

    @classmethod
    def of(cls, root: np.ndarray, columns: Iterable[int]) -> "Fit":
        wanted = list(columns)
        matrix = root[:, wanted]
        if len(wanted) > len(root):
            return cls(root, [], [], np.empty((0, len(root)))).adding(wanted)
        is_upper = not np.tril(matrix, -1).any()
        basis, upper = (None, matrix[: len(wanted)]) if is_upper else np.linalg.qr(matrix)
        weak = np.abs(upper.diagonal()) <= TOLERANCE * np.sqrt(squares(matrix))
        sound = int(weak.argmax()) if weak.any() else len(wanted)
        inverse = _inverse_upper(upper[:sound, :sound])
        if basis is None:
            solver = np.hstack([inverse, np.zeros((sound, len(root) - sound))])
        else:
            solver = inverse @ basis[:, :sound].T
        return cls(root, wanted[:sound], [], solver).adding(wanted[sound:])

    def residuals(self, targets: np.ndarray) -> np.ndarray:
        return targets - self.root[:, self.columns] @ (self.solver @ targets)

    def errors(self, test: np.ndarray, targets: int | list[int] = -1) -> np.ndarray:
        """What is left of `targets` on other rows, after this fit's predictions."""
        return test[:, targets] - test[:, self.columns] @ (self.solver @ self.root[:, targets])

    def squared_error(self, test: np.ndarray) -> float:
        return float(np.square(self.errors(test)).sum())

    def adding(self, columns: Iterable[int]) -> "Fit":
        kept, aliased, solver = list(self.columns), list(self.aliased), self.solver
        for column in columns:
            new, matrix = self.root[:, column], self.root[:, kept]
            weights = solver @ new
            weights += solver @ (new - matrix @ weights)  # a second pass removes rounding error
            rest = new - matrix @ weights
            rest -= matrix @ (solver @ rest)
            if rest @ rest <= TOLERANCE**2 * (new @ new):
                aliased.append(column)
                continue
            row = rest / (rest @ rest)
            solver = np.vstack([solver - np.outer(weights, row), row])
            kept.append(column)
        return Fit(self.root, kept, aliased, solver)

    def without(self, columns: Sequence[int]) -> "Fit":
        going = np.isin(self.columns, columns)
        kept = [column for column in self.columns if column not in columns]
        aliased = [column for column in self.aliased if column not in columns]
        if going.any():
            basis = np.linalg.qr(self.solver[going].T)[0]
            solver = self.solver[~going]
            solver -= solver @ basis @ basis.T
        else:
            solver = self.solver
        return Fit(self.root, kept, [], solver).adding(aliased)

    def dependencies(self) -> list[set[int]]:
        """For each aliased column that is not constant: it, and the columns that it is made of."""
        if not self.aliased:
            return []
        aliased = self.root[:, self.aliased]
        # How much of an aliased column would be left unexplained without each column in use.
        unique_parts = np.abs(self.solver @ aliased) / np.sqrt(squares(self.solver.T))[:, None]
        needed = unique_parts > TOLERANCE * np.sqrt(squares(aliased))
        sets = [
            {column, *np.compress(uses, self.columns).tolist()} - {0}
            for column, uses in zip(self.aliased, needed.T, strict=True)
        ]
        return [members for members in sets if len(members) > 1]


class QuickFit:
    """Least squares on any of a design's features, from one fold's training and test roots."""

    def __init__(self, design: Design, train: np.ndarray, test: np.ndarray) -> None:
        self.train, self.test = train, test
        self.span_of = dict(zip(design.names[:-1], design.spans, strict=False))

    def squared_errors(self, names: list[Hashable]) -> list[float] | None:
        """In training and in test. None if equally good fits predict the test rows differently."""
        fit = Fit.of(self.train, [0, *(column for name in names for column in self.span_of[name])])
        size = squares(self.test[:, fit.aliased]) + squares(self.train[:, fit.aliased])
        if (squares(fit.errors(self.test, fit.aliased)) > TOLERANCE**2 * size).any():
            return None
        return [fit.squared_error(self.train), fit.squared_error(self.test)]


def well_scaled(design: Design) -> np.ndarray:
    """A column of ones, then uncorrelated columns of variance 1 that span the same features."""
    root = root_of(design)
    columns = Fit.of(root, range(design.width - 1)).columns
    weights = np.sqrt(design.n) * _inverse_upper(triangle(root[:, columns]))
    scaled = design.block()[columns].T @ weights
    scaled[:, 0] = 1
    return scaled
