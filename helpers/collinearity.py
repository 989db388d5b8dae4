"""Variance inflation factors, with Fox and Monette's generalised VIF for factors."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from .arguments import listed
from .design import Design
from .least_squares import Fit, root_of, squares, triangle


class Inflation:
    """The VIFs of a design's terms, kept up to date as terms are dropped."""

    def __init__(self, spans: list[range], root: np.ndarray) -> None:
        self.spans = spans
        self.fit = Fit.of(root, range(root.shape[1]))
        self.centred = Fit.of(root, [0]).residuals(root)
        self.spreads = squares(self.centred)
        self.constant = [not root[:, span.start : span.stop].any() for span in self.spans]
        self.df = np.array([len(span) for span in self.spans], dtype=int)
        self.df[self.constant] = 0
        self.term_of = np.repeat(np.arange(-1, len(self.spans)), [1, *map(len, self.spans)])

    @classmethod
    def of(cls, design: Design) -> "Inflation":
        design.require_narrow()
        design.require_rows(max(design.width, 2), f"VIF of {design.width - 1:,} model columns")
        return cls(design.spans, root_of(design))

    def drop(self, term: int) -> None:
        self.fit = self.fit.without(self.spans[term])

    def dependent_sets(self) -> dict[int, set[int]]:
        """For each term that others determine exactly, the terms that it is bound up with."""
        partners: dict[int, set[int]] = {}
        for columns in self.fit.dependencies():
            terms = set(self.term_of[list(columns)].tolist())
            for term in terms:
                partners.setdefault(term, set()).update(terms - {term})
        return partners

    def log_vifs(self, terms: Iterable[int]) -> np.ndarray:
        """Logarithms, because a factor of hundreds of levels can overflow a float."""
        dependent = self.dependent_sets()
        row_of = {column: row for row, column in enumerate(self.fit.columns)}
        single = np.log(squares(self.fit.solver.T)[1:] * self.spreads[self.fit.columns[1:]])
        logs = []
        for term in terms:
            span = self.spans[term]
            if self.constant[term]:
                logs.append(np.nan)
            elif term in dependent:
                logs.append(np.inf)
            elif len(span) == 1:
                logs.append(single[row_of[span.start] - 1])
            else:
                rows = self.fit.solver[[row_of[column] for column in span]]
                logs.append(_log_volume(rows.T) + _log_volume(self.centred[:, span]))
        return np.maximum(logs, 0)


def _log_volume(matrix: np.ndarray) -> float:
    """log det(MᵀM), without squaring the condition number."""
    return float(2 * np.log(np.abs(triangle(matrix).diagonal())).sum())


def vif(X: pd.DataFrame) -> pd.DataFrame:
    """A row per column: `vif`, `df`, `vif_per_df`, `n` complete rows used, and a `note`.

    `vif_per_df` is vif ** (1 / df), which puts a factor on the same scale as a number.
    """
    design = Design.of(X)
    inflation, names = Inflation.of(design), design.names
    logs = inflation.log_vifs(range(len(names)))
    notes = ["constant" if constant else "" for constant in inflation.constant]
    for term, partners in inflation.dependent_sets().items():
        notes[term] = f"exact dependence with {listed(names[other] for other in sorted(partners))}"
    with np.errstate(over="ignore"):
        columns = {"vif": np.exp(logs), "df": inflation.df}
    columns["vif_per_df"] = np.exp(logs / np.maximum(inflation.df, 1))
    index = pd.Index(names, name="feature", tupleize_cols=False)
    return pd.DataFrame({**columns, "n": design.n, "note": notes}, index=index)
