"""The least-squares core: shrink a table to its root once, then fit any subset on the root.

A root R of a design X is a small matrix with RᵀR = XᵀX. A regression on the rows of R has the
same coefficients and the same sum of squared errors as one on the rows of X.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from .design import Design

# A column is redundant when the others leave this share of its length, as in R's `lm`.
TOLERANCE = 1e-7
# Past this VIF a cross-product keeps fewer than ten digits, so the root comes from QR.
SAFE_INFLATION = 1e5
_SMALL = 4_000  # cells, below which QR is also the quickest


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


def stack(*matrices: np.ndarray) -> np.ndarray:
    """The root of several sets of rows, or of roots, taken together."""
    rows = np.concatenate(matrices)
    if len(rows) <= rows.shape[1]:
        return rows
    return triangle(rows) if rows.size <= _SMALL else _compress(lambda: [rows.T])


def root_of(design: Design, rows: np.ndarray | None = None) -> np.ndarray:
    design.require_narrow()
    if (design.n if rows is None else len(rows)) <= max(design.width, _SMALL // design.width):
        root = stack(design.block(slice(None) if rows is None else rows).T)
    else:
        root = _compress(lambda: map(design.block, design.chunks(rows)))
    return root * ~design.constant(squares(root))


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

    def errors(self, test: np.ndarray, targets: int | slice = -1) -> np.ndarray:
        """What is left of `targets` on other rows, after this fit's predictions."""
        return test[:, targets] - test[:, self.columns] @ (self.solver @ self.root[:, targets])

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


class Sweep:
    """What is left of every column, in every fold at once, as columns join a regression."""

    def __init__(self, folds: list[tuple[np.ndarray, np.ndarray]]) -> None:
        self._split, test_rows = (max(map(len, roots)) for roots in zip(*folds, strict=True))
        in_sample = folds[0][0] is folds[0][1]
        self._test = slice(0 if in_sample else self._split, None)
        shape = len(folds), folds[0][0].shape[1], self._test.start + test_rows
        self._rest = np.zeros(shape)  # (fold, column, training rows and then test rows)
        for rest, (train, test) in zip(self._rest, folds, strict=True):
            rest[:, : len(train)] = train.T
            rest[:, self._test][:, : len(test)] = test.T
        self._train = self._rest[..., : self._split]
        self._negligible = TOLERANCE**2 * np.vecdot(self._train, self._train)
        self.rank = 0

    def add(self, columns: Iterable[int]) -> None:
        for column in columns:
            overlaps = self._train @ self._train[:, column, :, None]
            spread = overlaps[:, column, 0]
            useful = spread > self._negligible[:, column]
            step = self._rest[:, column] / np.where(useful, spread, np.inf)[:, None]
            for rest, overlap, direction in zip(self._rest, overlaps, step, strict=True):
                rest -= overlap * direction
            self.rank += int(useful[0])

    def error(self) -> float:
        """The last column's squared error on the test rows."""
        return float(np.square(self._rest[:, -1, self._test]).sum())

    def after_adding(self, spans: list[range]) -> np.ndarray:
        """Rows (squared test error, rank) with each span of columns added in turn."""
        train, test = self._train, self._rest[..., self._test]
        spread = np.vecdot(train, train)
        useful = spread > self._negligible
        slopes = (train @ train[:, -1, :, None])[..., 0] / np.where(useful, spread, np.inf)
        saved = slopes * (
            2 * (test @ test[:, -1, :, None])[..., 0] - slopes * np.vecdot(test, test)
        )
        results = np.array([self.error() - saved.sum(axis=0), self.rank + useful[0]])
        results = results[:, [span.start for span in spans]]
        for place, span in enumerate(spans):
            if len(span) > 1:
                fits = [
                    Fit.of(rows.T, np.compress(new[span], span))
                    for rows, new in zip(train, useful, strict=True)
                ]
                errors = [fit.errors(rows.T) for fit, rows in zip(fits, test, strict=True)]
                results[:, place] = np.square(errors).sum(), self.rank + len(fits[0].columns)
        return results
