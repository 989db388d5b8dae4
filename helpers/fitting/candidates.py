"""What each of many candidates would add to one linear model, without refitting that model.

Only the part of a candidate that the model's columns can't predict is new. Regressing the model's
errors on that part gives the same fit as starting again with the candidate in.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from .design import Design
from .folds import Folds
from .least_squares import Fit, column_totals, orthonormaliser, root_of
from .noise import NoiseTest

_BATCH_COLUMNS = 256
_REDUNDANT = 1e-10


class Candidate(NamedTuple):
    """`build` makes `width` more columns from a block of the design.

    With one name they are judged together. With a name each, each is judged after those before it.
    """

    names: list[tuple[Any, Any]]
    width: int
    build: Callable[[np.ndarray], np.ndarray]


def gains(
    design: Design, candidates: list[Candidate], folds: Folds, n_noise: int, seed: int
) -> tuple[list[tuple[Any, Any]], dict[str, Any]]:
    """The names, and for each its `df`, `train_gain` and `cv_gain` in R², `p_search` and `n`."""
    features = range(design.width - 1)
    base = Fit.of(root_of(design), features)
    fold_fits = [Fit.of(train, features) for train, _ in folds.roots(design)]
    noise = NoiseTest(design, folds, base, n_noise, seed)
    names, df, in_training, held_out = [], [], [], []
    for batch in _batches(design, candidates):
        whole, by_fold = batch.training_products(folds)
        added = _Added(batch, base, whole, whole)
        saved = sum(
            _Added(batch, fit, products, whole).saved_on(test)
            for fit, products, (_, test) in zip(fold_fits, by_fold, folds.splits, strict=True)
        )
        useful = batch.by_name(added.weights.any(axis=2))
        if noise.is_on:
            noise.record(batch.by_name(noise.effects(added.new_parts) ** 2), useful)
        names += [name for candidate in batch.candidates for name in candidate.names]
        df += list(useful)
        in_training += list(batch.by_name(added.effects**2))
        held_out += list(batch.by_name(saved))
    return names, {
        "df": np.array(df, dtype=int),
        "train_gain": np.array(in_training) / (design.n * design.target.var()),
        "cv_gain": np.array(held_out) / folds.total_squares(design),
        "p_search": noise.p_values(np.array(in_training), np.array(df)),
        "n": design.n,
    }


class _Batch(NamedTuple):
    """Candidates of one width, worked on together. Arrays run over (candidates, width, ...)."""

    design: Design
    candidates: list[Candidate]

    def columns(self, block: np.ndarray) -> np.ndarray:
        columns = np.empty((len(self.candidates), self.candidates[0].width, block.shape[1]))
        for place, candidate in enumerate(self.candidates):
            columns[place] = candidate.build(block)
        return columns

    def products(self, rows: np.ndarray | None = None) -> Any:
        """Cross-products of each column with the design's, and then with its candidate's own."""
        total: Any = 0
        for block in map(self.design.block, self.design.chunks(rows)):
            columns = self.columns(block)
            total += np.dstack([np.tensordot(columns, block.T, 1), columns @ columns.mT])
        return total

    def training_products(self, folds: Folds) -> tuple[Any, Iterator[np.ndarray]]:
        """On all the rows, and on each fold's. A partition takes one pass over the rows."""
        if not folds.is_partition:
            return self.products(), (self.products(train) for train, _ in folds.splits)
        parts = [self.products(test) for _, test in folds.splits]
        whole = sum(parts)
        return whole, (whole - part for part in parts)

    def by_name(self, by_column: Any) -> np.ndarray:
        names = len(self.candidates) * len(self.candidates[0].names)
        return by_column.reshape(names, -1, *by_column.shape[2:]).sum(axis=1)


def _batches(design: Design, candidates: list[Candidate]) -> Iterator[_Batch]:
    by_width = defaultdict(list)
    for candidate in candidates:
        by_width[candidate.width].append(candidate)
    for width, alike in by_width.items():
        size = max(1, _BATCH_COLUMNS // width)
        yield from (_Batch(design, alike[at : at + size]) for at in range(0, len(alike), size))


class _Added:
    """A batch fitted on top of `fit`. `effects` are the coefficients of its new parts."""

    def __init__(self, batch: _Batch, fit: Fit, products: np.ndarray, whole: np.ndarray) -> None:
        self.batch, self.fit, width = batch, fit, batch.design.width
        explained = np.tensordot(products[..., fit.columns], fit.solver, 1)
        self.on_model = np.tensordot(explained, fit.solver.T, 1)
        left = products[..., width:] - explained @ explained.mT
        self.weights = orthonormaliser(left, _REDUNDANT * whole[..., width:].diagonal(0, 1, 2))
        with_errors = products[..., width - 1] - explained @ fit.root[:, -1]
        self.effects = np.vecdot(self.weights, with_errors[:, None])

    def new_parts(self, block: np.ndarray) -> np.ndarray:
        """What the model and a candidate's earlier columns leave of each; length 1 in training."""
        left = self.batch.columns(block)
        left -= np.tensordot(self.on_model, block[self.fit.columns], 1)
        return np.einsum("cij,cjr->cir", self.weights, left, optimize=left.shape[1] > 1)

    def saved_on(self, rows: np.ndarray) -> Any:
        """How far each column, after those before it, lowers the squared error on other rows."""
        design, totals, saved = self.batch.design, column_totals(self.fit.root), 0
        for chunk in design.chunks(rows):
            test = design.as_trained(design.block(chunk).T, totals)
            parts = self.new_parts(test.T)
            overlaps = parts @ parts.mT
            # A move m saves m(2e - m), where e is the error that the earlier moves leave.
            cost = np.vecdot(np.tril(overlaps) + np.tril(overlaps, -1), self.effects[:, None])
            saved += self.effects * (2 * (parts @ self.fit.errors(test)) - cost)
        return saved
