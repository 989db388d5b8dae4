"""Searches for products and powers that improve a linear model of all the columns."""

from collections.abc import Hashable, Iterable
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from ..arguments import as_list, require_count, require_names, require_number
from ..fitting.candidates import gains
from ..fitting.design import Design
from ..fitting.folds import Folds
from ..fitting.products import powers_of, product_of
from .correlation import strongest_first

MAX_CANDIDATE_COLUMNS = 20_000
MAX_PAIR_COLUMNS = 1_000
MAX_WORK = 5e11  # rows × candidate columns × model columns: a few minutes
MAX_FOLD_WORK = 2e8  # folds × candidate columns × model columns
MAX_POWER = 8
_NARROW = "Narrow it with columns=[...], or use fewer rows, folds or factor levels."


def search_interactions(
    X: pd.DataFrame,
    y: pd.Series,
    *,
    cv: Any = 5,
    groups: Any = None,
    columns: Iterable[Hashable] | None = None,
    n_noise: int = 999,
    random_state: int = 0,
) -> pd.DataFrame:
    """Add each pair's product, in turn, to a linear model of all of `X`. Best held-out gain first.

    Use it when one feature's effect may depend on another. A row has `first`, `second`, `df` (the
    useful columns that the product adds), `train_gain` and `cv_gain` in R², `p_search` and `n`.

    The best of many looks good by luck. So the whole search is run `n_noise` times on noise, and
    `p_search` is how often its winner fits the training rows as well as this pair does. The noise
    is the model's leave-one-out residuals with random signs, so unequal variance doesn't pass for
    an effect. With `groups`, whole groups change sign. `n_noise=0` turns the test off.

    `columns` narrows the search. It is refused past 20,000 candidate columns (200 numeric
    features), 1,000 for one pair, or 5 × 10¹¹ for rows × candidate columns × model columns.

    >>> stores = helpers.load_dataset("carseats")
    >>> X, y = stores.drop(columns="Sales"), stores["Sales"]
    >>> helpers.search_interactions(X, y).loc[0, ["first", "second"]].tolist()
    ['CompPrice', 'Income']
    """
    design, terms = _searched_terms(X, y, columns, n_noise)
    folds = _folds_if_small(X, design, _product_columns(design, terms), cv, groups)

    products = [product_of(design, first, second) for first, second in combinations(terms, 2)]
    return _ranked(["first", "second"], *gains(design, products, folds, n_noise, random_state))


def search_powers(
    X: pd.DataFrame,
    y: pd.Series,
    *,
    cv: Any = 5,
    groups: Any = None,
    columns: Iterable[Hashable] | None = None,
    max_power: int = 5,
    n_noise: int = 999,
    random_state: int = 0,
) -> pd.DataFrame:
    """Add powers 2 to `max_power` of each number to a linear model. Best held-out gain first.

    Use it when an effect may curve. A power's gain is what it adds once the lower powers are in,
    and `total_cv_gain` is the gain of it and them together. A column with k distinct values has no
    power past k - 1. Rows have `feature` and `power`; the rest is as in `search_interactions`.

    >>> stores = helpers.load_dataset("carseats")
    >>> X, y = stores.drop(columns="Sales"), stores["Sales"]
    >>> curved = y + (X["Age"] - 50) ** 2 / 200
    >>> helpers.search_powers(X, curved).loc[0, ["feature", "power", "p_search"]].to_dict()
    {'feature': 'Age', 'power': 2, 'p_search': 0.001}
    """
    require_count("max_power", max_power, 2)
    require_number("max_power", max_power, 2, MAX_POWER)
    design, terms = _searched_terms(X, y, columns, n_noise)
    numbers = [term for term in terms if not design.terms[term].is_factor]
    folds = _folds_if_small(X, design, len(numbers) * (max_power - 1), cv, groups)

    powers = [found for term in numbers if (found := powers_of(design, term, max_power))]
    table = _ranked(["feature", "power"], *gains(design, powers, folds, n_noise, random_state))
    lowest_first = table.sort_values("power").groupby("feature", sort=False)
    return table.assign(total_cv_gain=lowest_first["cv_gain"].cumsum())


def _ranked(headers: list[str], names: list[Any], scores: dict[str, Any]) -> pd.DataFrame:
    table = pd.DataFrame(names, columns=headers).assign(**scores)
    return table.take(strongest_first(table["cv_gain"].to_numpy())).reset_index(drop=True)


def _searched_terms(X: Any, y: Any, columns: Any, n_noise: int) -> tuple[Design, list[int]]:
    require_count("n_noise", n_noise, 0)
    require_number("n_noise", n_noise, 0, 100_000)
    design = Design.of(X, y)
    names = design.names[:-1]
    wanted = dict.fromkeys(names if columns is None else as_list(columns))
    require_names(wanted, names)
    return design, [term for term, name in enumerate(names) if name in wanted]


def _product_columns(design: Design, terms: list[int]) -> int:
    widths = np.array([len(design.spans[term]) for term in terms], dtype=int)
    widest = np.argsort(-widths)[:2]
    if len(widest) == 2 and widths[widest].prod() > MAX_PAIR_COLUMNS:
        one, other = (design.names[terms[place]] for place in sorted(widest))
        raise ValueError(
            f"The pair {one!r} × {other!r} makes {widths[widest].prod():,} columns; "
            f"the limit is {MAX_PAIR_COLUMNS:,}. {_NARROW}"
        )
    return int(widths.sum() ** 2 - widths @ widths) // 2


def _folds_if_small(X: Any, design: Design, candidate_columns: int, cv: Any, groups: Any) -> Folds:
    size = f"This search has {candidate_columns:,} candidate columns"
    if candidate_columns > MAX_CANDIDATE_COLUMNS:
        raise ValueError(f"{size}; the limit is {MAX_CANDIDATE_COLUMNS:,}. {_NARROW}")
    design.require_rows(design.width + 1, f"a search beside {design.width - 2:,} model columns")
    folds = Folds.of(X, design, cv, groups)
    passes = 1 if folds.is_partition else len(folds.splits) + 1
    cells = float(candidate_columns) * design.width
    if cells * design.n * passes > MAX_WORK or cells * len(folds.splits) > MAX_FOLD_WORK:
        raise ValueError(
            f"{size} on {design.n:,} rows and {len(folds.splits):,} folds, "
            f"which is past the limit. {_NARROW}"
        )
    return folds
