"""Score many candidate terms at once against one base model, without refitting it.

One pass over the rows collects each candidate's cross-products with the design. Training gains,
held-out gains and the noise test all follow from those.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import reduce
from operator import add, sub
from typing import Any

import numpy as np

from .design import Design
from .folds import Folds
from .least_squares import TOLERANCE, Fit, column_totals, orthonormaliser, root_of
from .noise import NoiseTest

_CHUNK_ROWS = 1_024
_REDUNDANT = 1e-10


@dataclass(frozen=True)
class Batch:
    """Candidates of equal width. `build(block)` gives them as (candidates, width, rows).

    If `nested`, each column is a candidate of its own, judged with the columns before it in.
    """

    count: int
    width: int
    build: Callable[[np.ndarray], np.ndarray]
    nested: bool = False

    def per_candidate(self, by_column: np.ndarray) -> np.ndarray:
        if self.nested or self.width == 1:
            return by_column.reshape(-1, *by_column.shape[2:])
        return by_column.sum(axis=1)


@dataclass
class _Moments:
    with_design: Any  # (candidates, width, design columns)
    with_self: Any  # (candidates, width, width)

    def __add__(self, other: "_Moments") -> "_Moments":
        return _Moments(self.with_design + other.with_design, self.with_self + other.with_self)

    def __sub__(self, other: "_Moments") -> "_Moments":
        return _Moments(self.with_design - other.with_design, self.with_self - other.with_self)


def _t(matrices: np.ndarray) -> np.ndarray:
    return matrices.swapaxes(-1, -2)


def _times(stacked: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    """`stacked @ matrix` as one large product, which is far faster than many small ones."""
    flat = stacked.reshape(stacked.shape[0] * stacked.shape[1], -1) @ matrix
    return flat.reshape(*stacked.shape[:2], *matrix.shape[1:])


class _Trained:
    """A batch fitted on top of one base fit: what is new in each column, and its effect."""

    def __init__(self, fit: Fit, moments: _Moments, scale: np.ndarray) -> None:
        self.fit = fit
        explained = _times(moments.with_design[..., fit.columns], fit.solver)
        self.on_base = _times(explained, fit.solver.T)
        left = moments.with_self - explained @ _t(explained)
        self.weights = orthonormaliser(left, _REDUNDANT * scale)
        with_residuals = moments.with_design[..., -1] - _times(explained, fit.root[:, -1])
        self.effects = (self.weights @ with_residuals[..., None])[..., 0]

    def held_out_gains(self, test: np.ndarray, moments: _Moments) -> np.ndarray:
        """How far each column, after those before it, lowers the squared error on other rows."""
        fit, with_base = self.fit, moments.with_design[..., self.fit.columns]
        predicted = _times(self.on_base, test[:, fit.columns].T)
        mixed = with_base @ _t(self.on_base)
        cross = moments.with_self - mixed - _t(mixed) + predicted @ _t(predicted)
        with_errors = (
            moments.with_design[..., -1]
            - _times(with_base, fit.solver @ fit.root[:, -1])
            - _times(predicted, fit.errors(test))
        )
        steps = self.effects[..., None] * self.weights
        overlaps = steps @ cross @ _t(steps)
        cost = overlaps.diagonal(axis1=1, axis2=2) + 2 * np.tril(overlaps, -1).sum(axis=2)
        return 2 * (steps @ with_errors[..., None])[..., 0] - cost


def _collect(
    blocks: Iterable[np.ndarray], batches: list[Batch], noise: NoiseTest | None = None
) -> list[_Moments]:
    found = [_Moments(0, 0) for _ in batches]
    for block in blocks:
        for place, batch in enumerate(batches):
            columns = batch.build(block)
            found[place] += _Moments(_times(columns, block.T), columns @ _t(columns))
            if noise:
                noise.add(place, columns.reshape(-1, block.shape[1]))
    return found


class Candidates:
    """Each candidate's `df`, and how far it lowers the squared error of a model of all terms."""

    def __init__(
        self, design: Design, batches: list[Batch], folds: Folds, n_noise: int, seed: int
    ) -> None:
        self.design, self.batches, self.folds = design, batches, folds
        whole = root_of(design)
        self.base = Fit.of(whole, range(design.width - 1))
        self.total = Fit.of(whole, [0]).squared_error(whole)
        self.error = self.base.squared_error(whole)
        self.n_noise, self.noise = n_noise, None
        if n_noise and self.error > TOLERANCE**2 * self.total:
            self.noise = NoiseTest(design, folds, self.base, n_noise, seed)

        # In a partition, one pass over the test sets is one pass over the table.
        everything = np.arange(design.n)
        parts = [test for _, test in folds.splits] if folds.is_partition else [everything]
        self._parts = [_collect(self._heard(rows), batches, self.noise) for rows in parts]
        self._overall = [reduce(add, moments) for moments in zip(*self._parts, strict=True)]
        self._scales = [moments.with_self.diagonal(0, 1, 2) for moments in self._overall]
        self._trained = self._on_top_of(self.base, self._overall)
        self.df = self._joined(t.weights.any(axis=2).astype(int) for t in self._trained)

    def _blocks(self, rows: np.ndarray) -> Iterator[np.ndarray]:
        return map(self.design.block, self.design.chunks(rows, _CHUNK_ROWS))

    def _heard(self, rows: np.ndarray) -> Iterator[np.ndarray]:
        """The blocks, each shown first to the noise test."""
        for chunk in self.design.chunks(rows, _CHUNK_ROWS):
            block = self.design.block(chunk)
            if self.noise:
                self.noise.start_block(block, chunk)
            yield block

    def _on_top_of(self, fit: Fit, moments: Iterable[_Moments]) -> list[_Trained]:
        return [_Trained(fit, *pair) for pair in zip(moments, self._scales, strict=True)]

    def _joined(self, by_column: Iterable[np.ndarray]) -> np.ndarray:
        parts = map(Batch.per_candidate, self.batches, by_column)
        return np.concatenate([np.empty(0, dtype=int), *parts])

    def saved_in_training(self) -> np.ndarray:
        return self._joined(trained.effects**2 for trained in self._trained)

    def saved_held_out(self) -> Any:
        roots = self.folds.roots(self.design)
        return sum(self._saved_in_fold(fold, *pair) for fold, pair in enumerate(roots))

    def _saved_in_fold(self, fold: int, train: np.ndarray, test: np.ndarray) -> Any:
        (train_rows, test_rows), totals = self.folds.splits[fold], column_totals(train)
        seen: Iterable[_Moments]
        if self.folds.is_partition:
            seen = map(sub, self._overall, self._parts[fold])
        else:
            seen = _collect(self._blocks(train_rows), self.batches)
        if self.folds.is_partition and self.design.has_every_level(totals):
            held = self._parts[fold]
        else:
            blocks = (self.design.as_trained(b.T, totals).T for b in self._blocks(test_rows))
            held = _collect(blocks, self.batches)
        trained = self._on_top_of(Fit.of(train, range(self.design.width - 1)), seen)
        return self._joined(t.held_out_gains(test, m) for t, m in zip(trained, held, strict=True))

    def share_of_noise_as_good(self) -> np.ndarray:
        """How often the best of all candidates, on noise, fits as well as each one really does."""
        if not self.noise:
            return np.full(len(self.df), 1.0 if self.n_noise else np.nan)
        for place, (batch, trained) in enumerate(zip(self.batches, self._trained, strict=True)):
            sums = self.noise.sums[place].T.reshape(batch.count, batch.width, -1)
            new = trained.weights @ (sums - _times(trained.on_base, self.noise.base_sums.T))
            effects = _times(new, self.noise.signs)
            df = batch.per_candidate(trained.weights.any(axis=2).astype(int))
            self.noise.record(batch.per_candidate(np.square(effects, out=effects)), df)
        return self.noise.p_values(self.saved_in_training(), self.df, self.error)
