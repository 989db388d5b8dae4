"""Score many candidate terms at once against one base model, without refitting it.

One pass over the rows collects each candidate's cross-products with the design. Training gains,
held-out gains and the noise test all follow from those.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from operator import add, sub

import numpy as np

from .design import Design
from .folds import Folds
from .least_squares import TOLERANCE, Fit, root_of, stack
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
    with_design: np.ndarray  # (candidates, width, design columns)
    with_self: np.ndarray  # (candidates, width, width)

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


def _orthonormaliser(cross: np.ndarray, scale: np.ndarray) -> np.ndarray:
    """Gram-Schmidt weights for each candidate's columns, with zero rows for redundant ones."""
    weights = np.zeros_like(cross)
    for column in range(cross.shape[1]):
        earlier = weights[:, :column]
        overlaps = earlier @ cross[:, :, column, None]
        row = -(_t(overlaps) @ earlier)[:, 0]
        row[:, column] = 1
        left = cross[:, column, column] - (overlaps**2).sum(axis=(1, 2))
        useful = left > _REDUNDANT * scale[:, column]
        weights[:, column] = row * (useful / np.sqrt(np.where(useful, left, 1)))[:, None]
    return weights


class _Trained:
    """A batch fitted on top of one base fit: what is new in each column, and its effect."""

    def __init__(self, fit: Fit, moments: _Moments, scale: np.ndarray) -> None:
        self.fit = fit
        explained = _times(moments.with_design[..., fit.columns], fit.solver)
        self.on_base = _times(explained, fit.solver.T)
        self.weights = _orthonormaliser(moments.with_self - explained @ _t(explained), scale)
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
    design: Design, batches: list[Batch], rows: np.ndarray, noise: NoiseTest | None
) -> list[_Moments]:
    found = [
        _Moments(np.zeros((b.count, b.width, design.width)), np.zeros((b.count, b.width, b.width)))
        for b in batches
    ]
    for chunk in design.chunks(rows, _CHUNK_ROWS):
        block = design.block(chunk)
        if noise:
            noise.start_block(block, chunk)
        for place, (batch, moments) in enumerate(zip(batches, found, strict=True)):
            columns = batch.build(block)
            moments.with_design += _times(columns, block.T)
            moments.with_self += columns @ _t(columns)
            if noise:
                noise.add(place, columns.reshape(-1, len(chunk)))
    return found


def score(
    design: Design, batches: list[Batch], folds: Folds, n_noise: int, seed: int
) -> dict[str, np.ndarray]:
    """`df`, `train_gain`, `cv_gain` and `p_search` for each candidate, in the batches' order."""
    roots, features = folds.roots(design), range(design.width - 1)
    whole = stack(*roots[0]) if folds.is_partition else root_of(design)
    base = Fit.of(whole, features)
    total, error = (np.sum(fit.errors(whole) ** 2) for fit in (Fit.of(whole, [0]), base))
    noise = None
    if n_noise and error > TOLERANCE**2 * total:
        noise = NoiseTest(design, folds, base, n_noise, seed)

    listener = noise if folds.is_partition else None
    tests = [_collect(design, batches, test, listener) for _, test in folds.splits]
    if folds.is_partition:
        overall = [reduce(add, parts) for parts in zip(*tests, strict=True)]
    else:
        overall = _collect(design, batches, np.arange(design.n), noise)
    scales = [moments.with_self.diagonal(axis1=1, axis2=2) for moments in overall]

    held_out = [np.zeros((batch.count, batch.width)) for batch in batches]
    for (rows, _), (train, test), held in zip(folds.splits, roots, tests, strict=True):
        fit = Fit.of(train, features)
        seen = (
            map(sub, overall, held) if folds.is_partition else _collect(design, batches, rows, None)
        )
        for gains, moments, scale, unseen in zip(held_out, seen, scales, held, strict=True):
            gains += _Trained(fit, moments, scale).held_out_gains(test, unseen)

    results = []
    for place, batch in enumerate(batches):
        trained = _Trained(base, overall[place], scales[place])
        by_column = trained.weights.any(axis=2).astype(int), trained.effects**2, held_out[place]
        results.append([batch.per_candidate(values) for values in by_column])
        if noise:
            sums = noise.sums[place].T.reshape(batch.count, batch.width, -1)
            new = trained.weights @ (sums - _times(trained.on_base, noise.base_sums.T))
            effects = _times(new, noise.signs)
            noise.record(batch.per_candidate(np.square(effects, out=effects)), results[-1][0])

    df, train_gain, cv_gain = map(np.concatenate, zip(*results, strict=True))
    untested = np.full(len(df), 1.0 if n_noise else np.nan)
    return {
        "df": df,
        "train_gain": train_gain / total,
        "cv_gain": cv_gain / folds.total_squares(design),
        "p_search": noise.p_values(train_gain, df, error) if noise else untested,
    }
