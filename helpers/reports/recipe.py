"""The one procedure that a table report scores: fill, encode, select, then look for new terms.

Each step learns from the training rows that it is given, and from no others.
"""

from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import gammaln
from sklearn.model_selection import KFold
from sklearn.preprocessing import TargetEncoder

from ..choosing.correlation import rank_correlations
from ..choosing.searches import search_interactions, search_powers
from ..choosing.stepwise import StepwiseSelector
from ..fitting.design import Design
from ..fitting.encoder import Encoder
from ..fitting.least_squares import TOLERANCE, Fit, column_totals, information_criterion, root_of
from ..fitting.terms import is_factor

MANY_LEVELS = 20
SEARCH_ROWS = 30_000
SEARCH_COLUMNS = 30
REAL_FIND = 0.01
_WORTH_HAVING = 0.001


def has_many_levels(column: pd.Series) -> bool:
    return is_factor(column) and len(column.cat.categories) > MANY_LEVELS


def model_columns(table: pd.DataFrame) -> pd.Series:
    widths = [len(kind.categories) - 1 if kind == "category" else 1 for kind in table.dtypes]
    return pd.Series(widths, table.columns, dtype=int)


def prepared(X: pd.DataFrame, y: pd.Series, train: np.ndarray) -> pd.DataFrame:
    """Gaps filled with the median, and a many-level factor replaced by its mean targets."""
    changed = {}
    for name, column in X.items():
        if has_many_levels(column):
            folds = KFold(5, shuffle=True, random_state=0)
            encoder = TargetEncoder(target_type="continuous", cv=folds)
            codes = column.cat.codes.to_numpy()[:, None]
            # A training row gets a mean made without it, or the column would hold its own answer.
            cross_fitted = encoder.fit_transform(codes[train], y.to_numpy()[train])
            changed[name] = encoder.transform(codes)[:, 0]
            changed[name][train] = cross_fitted[:, 0]
        elif column.hasnans:
            known = column.iloc[train].dropna()
            changed[name] = column.fillna(known.median()) if len(known) else np.zeros(len(column))
    return pd.DataFrame({name: changed.get(name, X[name]) for name in X}, X.index, copy=False)


def least_squares_errors(
    table: pd.DataFrame, y: pd.Series, train: np.ndarray, test: np.ndarray
) -> np.ndarray:
    design = Design.of(table, y)
    root = root_of(design, train)
    fit, blocks = Fit.of(root, range(design.width - 1)), map(design.block, design.chunks(test))
    return np.concatenate([fit.errors(design.as_trained(b.T, column_totals(root))) for b in blocks])


@dataclass
class Recipe:
    """The chosen columns, the new terms, and the searches that they came from."""

    selected: list[str]
    path: pd.DataFrame
    products: list[tuple[str, str]] = field(default_factory=list)
    powers: dict[str, int] = field(default_factory=dict)
    pair_search: pd.DataFrame = field(default_factory=pd.DataFrame)
    power_search: pd.DataFrame = field(default_factory=pd.DataFrame)

    @classmethod
    def chosen(cls, table: pd.DataFrame, y: pd.Series, plain_only: list[str]) -> "Recipe":
        """Choose on a prepared table. Columns in `plain_only` join no product or power."""
        recipe = cls(*_selection(table, y))
        if len(table) > SEARCH_ROWS:
            table = table.sample(SEARCH_ROWS, random_state=0)
            y = y[table.index]
        if y.nunique() > 1:
            recipe._search(table, y, plain_only)
        return recipe

    @property
    def columns(self) -> list[str]:
        parents = [name for pair in self.products for name in pair]
        return list(dict.fromkeys([*self.selected, *parents, *self.powers]))

    @property
    def new_terms(self) -> list[str]:
        curves = [f"{name} up to power {power}" for name, power in self.powers.items()]
        return [*(f"{first} × {second}" for first, second in self.products), *curves]

    def expanded(self, table: pd.DataFrame, train: Any = slice(None)) -> pd.DataFrame:
        """The recipe's columns followed by its new terms."""

        def parts(name: str) -> list[np.ndarray]:
            encoder = Encoder(standardise=True).fit(table[[name]].iloc[train])
            columns = list(encoder.transform(table).to_numpy().T)
            return columns[1:] if is_factor(table[name]) else columns

        new = {
            f"{one} × {other} (term {number})": a * b
            for one, other in self.products
            for number, (a, b) in enumerate(product(parts(one), parts(other)), 1)
        }
        for name, top in self.powers.items():
            new |= {f"{name} to the power {k}": parts(name)[0] ** k for k in range(2, top + 1)}
        return pd.concat([table[self.columns], pd.DataFrame(new, table.index)], axis=1)

    def _search(self, table: pd.DataFrame, y: pd.Series, plain_only: list[str]) -> None:
        widths = model_columns(table)
        ranked = list(dict.fromkeys([*self.selected, *rank_correlations(table, y).index]))
        room = widths[ranked].cumsum()
        pool = [
            name
            for name in room.index[room <= min(SEARCH_COLUMNS, len(table) / 5)]
            if name not in plain_only
        ]
        base = table.loc[:, table.columns.isin([*self.selected, *pool])]
        if not pool or widths[base.columns].sum() > len(table) / 2:
            return
        self.pair_search = search_interactions(base, y, columns=pool)
        self.power_search = search_powers(base, y, columns=pool, max_power=3)
        finds = pd.concat([self.pair_search.astype(object), self.power_search.astype(object)])
        finds = finds[(finds["p_search"] <= REAL_FIND) & (finds["cv_gain"] > _WORTH_HAVING)]
        # Finds often repeat each other, so take the best that still lowers BIC, one at a time.
        finds = (
            finds.sort_values("cv_gain", ascending=False, kind="stable").head(12).to_dict("records")
        )
        best = _bic(self.expanded(table), y)
        for _ in range(6):
            options = [self._with(find) for find in finds]
            scores = [_bic(option.expanded(table), y) for option in options]
            if not scores or min(scores) >= best - 1e-6:
                break
            best, winner = min(scores), options[int(np.argmin(scores))]
            self.products, self.powers = winner.products, winner.powers
            finds.pop(int(np.argmin(scores)))

    def _with(self, find: dict) -> "Recipe":
        if pd.isna(find["power"]):
            return replace(self, products=[*self.products, (find["first"], find["second"])])
        top = max(find["power"], self.powers.get(find["feature"], 0))
        return replace(self, powers={**self.powers, find["feature"]: top})


def _bic(table: pd.DataFrame, y: pd.Series) -> float:
    design = Design.of(table, y)
    root = root_of(design)
    fit = Fit.of(root, range(design.width - 1))
    error = max(fit.squared_error(root), TOLERANCE**2 * root[:, -1] @ root[:, -1])
    return information_criterion("bic", error, design.n, len(fit.columns))


def _selection(table: pd.DataFrame, y: pd.Series) -> tuple[list[str], pd.DataFrame]:
    widths = model_columns(table)
    if widths.sum() <= len(table) / 4:
        selector = StepwiseSelector("both", "bic").fit(table, y)
        return table.columns[selector.get_support()].tolist(), selector.path_
    # With this many candidates BIC lets noise in, so each also pays for having been searched for
    # (Chen and Chen's extended BIC).
    usable = table.loc[:, (table.nunique() > 1) & (widths <= len(table) / 4)]
    steps = int(
        (widths[usable.columns].sort_values(ascending=False).cumsum() <= len(table) / 3).sum()
    )
    path = StepwiseSelector("forward", "bic", steps).fit(usable, y).path_
    sizes = path["n_features"]
    ways = gammaln(len(widths) + 1) - gammaln(sizes + 1) - gammaln(len(widths) - sizes + 1)
    path = path.loc[: (path["criterion"] + 2 * ways).idxmin()]
    return path["feature"][1:].tolist(), path
