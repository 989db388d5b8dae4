"""Forward, backward and stepwise selection of whole terms for a linear model."""

from typing import Any, Self

import numpy as np
import pandas as pd

from .arguments import require_choice, require_count
from .design import Design
from .folds import Folds
from .least_squares import TOLERANCE, Fit, root_of, squares
from .selector import Selector

_TIE = 1e-10


def _after_adding(fit: Fit, test: np.ndarray, spans: list[range]) -> np.ndarray:
    """Rows (squared error on `test`, rank) for the fit with each term added in turn."""
    rest = fit.residuals(fit.root)
    errors = rest if test is fit.root else fit.errors(test, slice(None))
    spread = squares(rest)
    useful = spread > TOLERANCE**2 * squares(fit.root)
    slopes = useful * (rest[:, -1] @ rest) / np.where(useful, spread, 1)
    singles = np.array([squares(errors[:, -1:] - errors * slopes), len(fit.columns) + useful])
    results = singles[:, [span.start for span in spans]]
    for place, span in enumerate(spans):
        if len(span) > 1:
            extra = Fit.of(rest, [column for column in span if useful[column]])
            left = extra.errors(errors)
            results[:, place] = left @ left, len(fit.columns) + len(extra.columns)
    return results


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

    def __init__(self, design: Design, criterion: str, folds: Folds | None, full: bool) -> None:
        self.spans, self.n, self.criterion = design.spans[:-1], design.n, criterion
        if folds is None:
            root = root_of(design)
            pairs, self.tested = [(root, root)], design.n
        else:
            pairs, self.tested = folds.roots(design), sum(len(test) for _, test in folds.splits)
        self.tests = [test for _, test in pairs]
        self.fits = [Fit.of(train, range(design.width - 1 if full else 1)) for train, _ in pairs]
        self.chosen = np.full(len(self.spans), full)
        # Errors this small are rounding: without a floor, a perfect fit would go on "improving".
        self.floor = TOLERANCE**2 * sum(test[:, -1] @ test[:, -1] for test in self.tests)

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
        errors = [fit.errors(test) for fit, test in zip(self.fits, self.tests, strict=True)]
        return float(self._value(sum(left @ left for left in errors), len(self.fits[0].columns)))

    def best_step(self, adding: bool) -> tuple[float, int]:
        """The best criterion one step away and its term, or (inf, -1) if there is no such step."""
        terms = np.flatnonzero(self.chosen != adding)
        if adding:
            terms = terms[[len(self.spans[term]) > 0 for term in terms]] if len(terms) else terms
        else:
            terms = terms[::-1]  # in a tie, the column further left stays
        if not len(terms):
            return np.inf, -1
        after, spans = _after_adding if adding else _after_dropping, [self.spans[t] for t in terms]
        results = sum(
            after(fit, test, spans) for fit, test in zip(self.fits, self.tests, strict=True)
        )
        values = self._value(*np.asarray(results))
        best = np.argmax(values <= values.min() + _TIE)
        return float(values[best]), int(terms[best])

    def toggle(self, term: int) -> None:
        span = self.spans[term]
        self.fits = [f.without(span) if self.chosen[term] else f.adding(span) for f in self.fits]
        self.chosen[term] = not self.chosen[term]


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
        search = _Search(design, self.criterion, folds, full=backward)

        value = search.current()
        steps: list[tuple[Any, ...]] = [
            ("start", None, search.chosen.sum(), search.reported(value))
        ]
        best_of_size: dict[int, float] = {}
        while (size := int(search.chosen.sum())) != self.n_features:
            best_of_size[size] = min(value, best_of_size.get(size, np.inf))
            if (step := self._next_step(search, value, best_of_size.get(size - 1))) is None:
                break
            value, term = step
            action = "drop" if search.chosen[term] else "add"
            search.toggle(term)
            steps.append((action, design.names[term], search.chosen.sum(), search.reported(value)))

        self.support_, self.n_rows_ = search.chosen, design.n
        actions, features, sizes, values = zip(*steps, strict=True)
        self.path_ = pd.DataFrame(
            {
                "action": actions,
                "feature": pd.Series(features, dtype=object),
                "n_features": sizes,
                "criterion": values,
                "n": design.n,
            }
        ).rename_axis("step")
        return self

    def _next_step(
        self, search: _Search, value: float, best_smaller: float | None
    ) -> tuple[float, int] | None:
        no_step = (np.inf, -1)
        add = no_step if self.direction == "backward" else search.best_step(adding=True)
        drop = no_step if self.direction == "forward" else search.best_step(adding=False)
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
