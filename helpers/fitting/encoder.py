"""The one way in which a table becomes model columns.

A number is one column, and a factor is a 0/1 column for each level. A level that the training
rows lack counts as the average training row: each column gets its share of those rows.
"""

from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.preprocessing import StandardScaler
from sklearn.utils.validation import check_is_fitted

from ..arguments import as_frame, require_names
from .terms import Term, commonest, read_term, read_terms

MAX_WIDTH = 5_000
MAX_INDICATOR_CELLS = 250_000_000  # 2 GB


@dataclass(frozen=True)
class Coding:
    """A term's model columns: its numbers less `centre`, or an indicator for each of `codes`."""

    centre: float = 0.0
    codes: np.ndarray | None = None

    @property
    def width(self) -> int:
        return 1 if self.codes is None else len(self.codes)

    def write(self, values: np.ndarray, columns: np.ndarray) -> None:
        """Fill `columns`, which is (model columns, rows)."""
        if self.codes is None:
            np.subtract(values, self.centre, out=columns[0], dtype=float)
        else:
            np.equal(values, self.codes[:, None], out=columns)


def spans_of(codings: list[Coding], start: int = 0) -> list[range]:
    """The model columns that each term takes."""
    edges = accumulate((coding.width for coding in codings), initial=start)
    return [range(*ends) for ends in pairwise(edges)]


def unseen_as_average(indicators: np.ndarray, ones: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """A factor's indicators, as (rows, levels), for a model trained on `counts` of each level.

    The rule is linear, so it also holds for a root, where `ones` is the intercept's column.
    """
    seen = indicators * (counts > 0)
    unseen = ones - seen.sum(axis=1)
    return seen + np.outer(unseen, counts / counts.sum())


def require_narrow(terms: list[Term], widths: list[int], limit: int = MAX_WIDTH) -> None:
    if sum(widths) <= limit:
        return
    message = f"The table makes {sum(widths):,} model columns; the limit is {limit:,}."
    widest = terms[int(np.argmax(widths))]
    if widest.levels is not None:
        message += f" {widest.name!r} alone has {len(widest.levels):,} levels."
    raise ValueError(f"{message} Pass fewer columns, and leave identifiers out.")


class _Number:
    """What training taught about a numeric column."""

    def __init__(self, term: Term, standardise: bool) -> None:
        self.names = [str(term.name)]
        known = term.values if term.missing is None else term.values[~term.missing]
        scaler = StandardScaler().fit(known[:, None].astype(float) if len(known) else [[0]])
        self.mean = scaler.mean_.item()
        self.coding = Coding(self.mean if standardise else 0.0)
        self.scale = scaler.scale_.item() if standardise else 1.0

    def write(self, column: pd.Series, columns: np.ndarray) -> None:
        term = read_term(column.name, column)
        if term.is_factor:
            raise ValueError(f"Column {term.name!r} held numbers in training, but now labels.")
        self.coding.write(np.nan_to_num(term.values, nan=self.mean), columns)
        columns /= self.scale


class _Factor:
    """What training taught about a factor. Levels are sorted, so row order does not matter."""

    def __init__(self, term: Term) -> None:
        self.levels = pd.Index(term.levels, dtype=object)
        codes, counts = commonest(term.values, len(self.levels))
        by_name = self.levels[codes].map(str).argsort()
        self.coding, self.counts = Coding(codes=codes[by_name]), counts[by_name]
        self.names = [f"{term.name}_{level}" for level in self.levels[codes[by_name]]]

    def write(self, column: pd.Series, columns: np.ndarray) -> None:
        codes = self.levels.get_indexer(column.astype(object))
        self.coding.write(codes, columns)
        unseen = columns[:, codes < 0].T
        columns[:, codes < 0] = unseen_as_average(unseen, np.ones(len(unseen)), self.counts).T


class Encoder(TransformerMixin, BaseEstimator):
    """The encoding as a scikit-learn step. A gap also counts as the average training row."""

    def __init__(self, standardise: bool = False) -> None:
        self.standardise = standardise

    def fit(self, X: Any, y: Any = None) -> Self:
        terms = read_terms(X)
        factors = [term for term in terms if term.is_factor]
        levels = [term.values.max(initial=0) + 1 for term in factors]
        require_narrow(factors, levels, min(MAX_WIDTH, MAX_INDICATOR_CELLS // max(len(X), 1)))
        self.learned_ = {
            term.name: _Factor(term) if term.is_factor else _Number(term, self.standardise)
            for term in terms
        }
        self.n_features_in_ = len(terms)
        return self

    def transform(self, X: Any) -> pd.DataFrame:
        names, frame = self.get_feature_names_out(), as_frame(X)
        if not hasattr(X, "columns") and frame.shape[1] == self.n_features_in_:
            frame = frame.set_axis(list(self.learned_), axis=1)
        require_names(self.learned_, frame.columns)
        block = np.zeros((len(names), len(frame)))
        spans = spans_of([learned.coding for learned in self.learned_.values()])
        for (name, learned), span in zip(self.learned_.items(), spans, strict=True):
            learned.write(frame[name], block[span.start : span.stop])
        return pd.DataFrame(block.T, frame.index, names, copy=False)

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """With no columns at all there is one of zeros, so that a regressor predicts the mean."""
        check_is_fitted(self, "learned_")
        names: dict[str, None] = {}
        for learned in self.learned_.values():
            for name in learned.names:
                while name in names:  # a column "a_b" beside the level "b" of "a"
                    name += "_"
                names[name] = None
        return np.array(list(names) or ["nothing"], dtype=object)
