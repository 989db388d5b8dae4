"""Forward, backward and stepwise selection of whole terms for a linear model."""

from collections.abc import Iterator
from itertools import chain, compress
from typing import Any, Self

import numpy as np
import pandas as pd

from .arguments import require_choice, require_count
from .design import Design
from .folds import Folds
from .least_squares import TOLERANCE, Fit, Sweep, root_of, squares
from .selector import Selector

_TIE = 1e-10
_NO_STEP = (np.inf, -1)


def _after_dropping(fit: Fit, test: np.ndarray, spans: list[range]) -> np.ndarray:
    """Rows (squared error on `test`, rank) for the fit with each term dropped in turn."""
    coefficients, errors = fit.solver @ fit.root[:, -1], fit.errors(test)
    # Column j is how the predictions move when coefficient j is forced and the rest adjust.
    moves = fit.solver.T if test is fit.root else test[:, fit.columns] @ fit.solver @ fit.solver.T
    singles = squares(errors[:, None] + moves * (coefficients / squares(fit.solver.T)))
    row_of = {column: row for row, column in enumerate(fit.columns)}
    entangled = set().union(*fit.dependencies())
    results = []
    for span in spans:
        rows = [row_of[column] for column in span if column in row_of]
        if not entangled.isdisjoint(span):
            smaller = fit.without(span)
            results.append((np.sum(smaller.errors(test) ** 2), len(smaller.columns)))
        elif len(rows) == 1:
            results.append((singles[rows[0]], len(fit.columns) - 1))
        else:
            force = np.linalg.solve(fit.solver[rows] @ fit.solver[rows].T, coefficients[rows])
            results.append(
                (np.sum((errors + moves[:, rows] @ force) ** 2), len(row_of) - len(rows))
            )
    return np.array(results).T


class _Search:
    """The current model in every fold, and the criterion for each possible next step."""

    def __init__(self, design: Design, direction: str, criterion: str, folds: Folds | None) -> None:
        self.spans, self.n, self.criterion = design.spans[:-1], design.n, criterion
        if folds is None:
            root = root_of(design)
            self.roots, self.tested = [(root, root)], design.n
        else:
            self.roots = folds.roots(design)
            self.tested = sum(len(test) for _, test in folds.splits)
        self.chosen = np.full(len(self.spans), direction == "backward")
        # A sweep prices additions and a fit prices removals; keep only what the direction needs.
        self.sweep = None if direction == "backward" else self._swept()
        start = range(design.width - 1 if direction == "backward" else 1)
        self.fits = (
            [] if direction == "forward" else [Fit.of(root, start) for root, _ in self.roots]
        )
        # Errors this small are rounding: without a floor, a perfect fit would go on "improving".
        self.floor = TOLERANCE**2 * sum(test[:, -1] @ test[:, -1] for _, test in self.roots)

    def _swept(self) -> Sweep:
        sweep = Sweep(self.roots)
        sweep.add([0, *chain.from_iterable(compress(self.spans, self.chosen))])
        return sweep

    def _fits_and_tests(self) -> Iterator[tuple[Fit, np.ndarray]]:
        return zip(self.fits, (test for _, test in self.roots), strict=True)

    def _value(self, error: Any, rank: Any) -> Any:
        """On a log scale for every criterion, so that one tie tolerance serves all units."""
        fit = np.log(np.maximum(error, self.floor) / self.tested)
        if self.criterion == "cv":
            return fit
        penalty = 2 if self.criterion == "aic" else np.log(self.n)
        return np.where(rank < self.n, fit + penalty * rank / self.n, np.inf)

    def reported(self, value: float) -> float:
        return float(np.exp(value) if self.criterion == "cv" else value * self.n)

    def current(self) -> float:
        if self.sweep:
            return float(self._value(self.sweep.error(), self.sweep.rank))
        error = sum(np.sum(fit.errors(test) ** 2) for fit, test in self._fits_and_tests())
        return float(self._value(error, len(self.fits[0].columns)))

    def best_addition(self) -> tuple[float, int]:
        terms = [term for term, span in enumerate(self.spans) if span and not self.chosen[term]]
        if not (terms and self.sweep):
            return _NO_STEP
        return self._best(terms, self.sweep.after_adding([self.spans[term] for term in terms]))

    def best_removal(self) -> tuple[float, int]:
        terms = self.chosen.nonzero()[0][::-1].tolist()  # in a tie, the column further left stays
        if not (terms and self.fits):
            return _NO_STEP
        spans = [self.spans[term] for term in terms]
        return self._best(
            terms, sum(_after_dropping(*pair, spans) for pair in self._fits_and_tests())
        )

    def _best(self, terms: list[int], errors_and_ranks: Any) -> tuple[float, int]:
        values = self._value(*errors_and_ranks)
        best = (values <= values.min() + _TIE).argmax()
        return float(values[best]), terms[best]

    def toggle(self, term: int) -> None:
        span, adding = self.spans[term], not self.chosen[term]
        self.chosen[term] = adding
        self.fits = [fit.adding(span) if adding else fit.without(span) for fit in self.fits]
        if self.sweep and adding:
            self.sweep.add(span)
        elif self.sweep:
            self.sweep = self._swept()


class StepwiseSelector(Selector):
    """Add or drop one term at a time, for as long as the criterion improves.

    `direction` is "forward" or "both" (from no features) or "backward" (from all of them).
    `criterion` is "aic" or "bic", counted as R's `step` counts them, or "cv", the mean squared
    error over the folds. With `n_features`, the search stops at exactly that many.
    `path_` lists the steps. Its criterion steered the search, so it is not a performance score:
    for that, cross-validate a pipeline that contains the selector.
    """

    def __init__(
        self,
        direction: str = "forward",
        criterion: str = "bic",
        n_features: int | None = None,
        cv: Any = 5,
    ) -> None:
        self.direction = direction
        self.criterion = criterion
        self.n_features = n_features
        self.cv = cv

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        require_choice("direction", self.direction, ["forward", "backward", "both"])
        require_choice("criterion", self.criterion, ["aic", "bic", "cv"])
        if y is None:
            raise ValueError("StepwiseSelector requires y to be passed, but the target y is None.")
        design = Design.of(
            self._validated(X, reset=True), y if hasattr(y, "index") else np.asarray(y)
        )
        if self.n_features is not None:
            require_count("n_features", self.n_features, 0)
            if self.n_features > self.n_features_in_:
                raise ValueError(
                    f"n_features is {self.n_features}, but X has {self.n_features_in_} feature(s)."
                )
        backward = self.direction == "backward"
        design.require_rows(design.width if backward else 3, f"selection ({self.direction})")
        folds = Folds.of(design, self.cv, groups) if self.criterion == "cv" else None
        search = _Search(design, self.direction, self.criterion, folds)

        value = search.current()
        steps: list[tuple[Any, ...]] = [
            ("start", None, search.chosen.sum(), search.reported(value))
        ]
        best_of_size: dict[int, float] = {}
        while (size := int(search.chosen.sum())) != self.n_features:
            best_of_size[size] = min(value, best_of_size.get(size, np.inf))
            if (step := self._next_step(search, value, best_of_size.get(size - 1))) is None:
                break
            term = step[1]
            action = "drop" if search.chosen[term] else "add"
            search.toggle(term)
            value = search.current()
            steps.append((action, design.names[term], search.chosen.sum(), search.reported(value)))

        self.support_, self.n_rows_, self._steps = search.chosen, design.n, steps
        return self

    @property
    def path_(self) -> pd.DataFrame:
        columns = ["action", "feature", "n_features", "criterion"]
        table = pd.DataFrame(self._steps, columns=columns, dtype=object).rename_axis("step")
        return table.astype({"n_features": int, "criterion": float}).assign(n=self.n_rows_)

    def _next_step(
        self, search: _Search, value: float, best_smaller: float | None
    ) -> tuple[float, int] | None:
        add, drop = search.best_addition(), search.best_removal()
        if self.n_features is None:
            if drop[0] <= min(value + _TIE, add[0]):  # a term that changes nothing goes
                return drop
            return add if add[0] < value - _TIE else None
        # With a fixed size, a step back must beat every smaller model so far, or it could cycle.
        if self.direction == "backward" or (
            best_smaller is not None and drop[0] < best_smaller - _TIE
        ):
            return drop
        if np.isinf(add[0]):
            raise ValueError(f"Too few rows or varying columns for n_features={self.n_features}.")
        return add

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags
