"""Searches for products and powers that improve a linear model of all the columns."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from functools import partial
from itertools import combinations, product
from typing import Any

import numpy as np
import pandas as pd

from .arguments import as_list, require_count, require_names, require_number
from .candidates import Batch, score
from .correlation import strongest_first
from .design import Design
from .folds import Folds
from .least_squares import Fit, stack, triangle

MAX_CANDIDATE_COLUMNS = 20_000
MAX_PAIR_COLUMNS = 1_000
MAX_WORK = 5e11  # rows × candidate columns × model columns: about a minute
MAX_STORED = 2e8  # folds × candidate columns × model columns: 1.6 GB
MAX_POWER = 8
_BATCH_COLUMNS = 128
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
    """Try the product of each pair of `columns` (default: all), best held-out gain first.

    `train_gain` and `cv_gain` are in R². `p_search` is the share of `n_noise` searches on noise
    whose best candidate fits as well as this one does; `n_noise=0` turns that test off.
    """
    design, terms = _prepare(X, y, columns, n_noise)
    widths = np.array([len(design.spans[term]) for term in terms], dtype=int)
    folds = _folds_if_small(design, (widths.sum() ** 2 - widths @ widths) // 2, cv, groups)
    by_width = defaultdict(list)
    for first, second in combinations(terms, 2):
        by_width[len(design.spans[first]) * len(design.spans[second])].append((first, second))

    batches, pairs = [], []
    for width, alike in by_width.items():
        if width > MAX_PAIR_COLUMNS:
            one, other = (design.names[term] for term in alike[0])
            raise ValueError(
                f"The pair {one!r} × {other!r} makes {width:,} columns; "
                f"the limit is {MAX_PAIR_COLUMNS:,}. {_NARROW}"
            )
        size = max(1, _BATCH_COLUMNS // max(width, 1))
        for start in range(0, len(alike), size):
            some = alike[start : start + size]
            # A factor with one level has no columns; the intercept stands in and gains nothing.
            spans = [list(product(design.spans[a], design.spans[b])) or [(0, 0)] for a, b in some]
            left, right = np.array(spans).transpose(2, 0, 1)
            batches.append(Batch(len(some), max(width, 1), partial(_products, left, right)))
            pairs += some
    labels = {
        "first": [design.names[first] for first, _ in pairs],
        "second": [design.names[second] for _, second in pairs],
    }
    return _ranking(labels, design, batches, folds, n_noise, random_state)


def _products(left: np.ndarray, right: np.ndarray, block: np.ndarray) -> np.ndarray:
    products = block[left]
    products *= block[right]
    return products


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
    """Try powers 2 to `max_power` of each numeric column, best held-out gain first.

    A power's gain is what it adds once the lower powers are in; `total_cv_gain` is the gain of it
    and them together. A column with k distinct values has no power past k - 1, so flags have
    none. The rest is as in `search_interactions`.
    """
    require_count("max_power", max_power, 2)
    require_number("max_power", max_power, 2, MAX_POWER)
    design, terms = _prepare(X, y, columns, n_noise)
    terms = [term for term in terms if not design.terms[term].is_factor]
    folds = _folds_if_small(design, len(terms) * (max_power - 1), cv, groups)
    by_degree = defaultdict(list)
    for term in terms:
        scale, polynomials = _orthogonal_polynomials(design, term, max_power)
        if len(polynomials):
            by_degree[len(polynomials) + 1].append((term, scale, polynomials))

    batches = []
    candidates: list[tuple[int, int]] = []
    for degree, alike in by_degree.items():
        size = _BATCH_COLUMNS // degree
        for start in range(0, len(alike), size):
            some, scales, polynomials = zip(*alike[start : start + size], strict=True)
            rows = [design.spans[term].start for term in some]
            build = partial(_polynomials, rows, np.array(scales), np.array(polynomials))
            batches.append(Batch(len(some), degree - 1, build, nested=True))
            candidates += product(some, range(2, degree + 1))
    labels: dict[str, list[Any]] = {
        "feature": [design.names[term] for term, _ in candidates],
        "power": [power for _, power in candidates],
    }
    table = _ranking(labels, design, batches, folds, n_noise, random_state)
    in_order = table.astype({"cv_gain": float}).sort_values("power")
    return table.assign(total_cv_gain=in_order.groupby("feature", sort=False)["cv_gain"].cumsum())


def _powers(values: np.ndarray, degree: int) -> np.ndarray:
    """Powers 0 to `degree` of (columns, rows), as (columns, powers, rows)."""
    powers = np.ones((len(values), degree + 1, values.shape[1]))
    for power in range(degree):
        np.multiply(powers[:, power], values, out=powers[:, power + 1])
    return powers


def _polynomials(
    rows: list[int], scales: np.ndarray, weights: np.ndarray, block: np.ndarray
) -> np.ndarray:
    return weights @ _powers(block[rows] / scales[:, None], weights.shape[2] - 1)


def _orthogonal_polynomials(design: Design, term: int, degree: int) -> tuple[float, np.ndarray]:
    """A scale, and weights that turn the scaled powers into uncorrelated ones of degree 2 up."""
    values = design.used(design.terms[term].values) - np.float64(design.centre(term))
    scale = float(np.abs(values).max())
    if scale <= 4 * np.finfo(float).eps * abs(design.centre(term)):
        return 1.0, np.empty((0, 0))
    root = stack(_powers(values[None] / scale, degree)[0].T)
    size = min([*Fit.of(root, range(degree + 1)).aliased, degree + 1])
    return scale, np.linalg.inv(triangle(root[:, :size])).T[2:]


def _prepare(X: Any, y: Any, columns: Any, n_noise: int) -> tuple[Design, list[int]]:
    require_count("n_noise", n_noise, 0)
    require_number("n_noise", n_noise, 0, 100_000)
    design = Design.of(X, y)
    names = design.names[:-1]
    wanted = names if columns is None else as_list(columns)
    require_names(wanted, names)
    return design, [term for term, name in enumerate(names) if columns is None or name in wanted]


def _folds_if_small(design: Design, candidate_columns: int, cv: Any, groups: Any) -> Folds:
    size = f"This search has {candidate_columns:,} candidate columns"
    if candidate_columns > MAX_CANDIDATE_COLUMNS:
        raise ValueError(f"{size}; the limit is {MAX_CANDIDATE_COLUMNS:,}. {_NARROW}")
    design.require_rows(design.width + 1, f"a search beside {design.width - 2:,} model columns")
    folds = Folds.of(design, cv, groups)
    passes = 1 if folds.is_partition else len(folds.splits) + 1
    cells = float(candidate_columns) * design.width
    if cells * design.n * passes > MAX_WORK or cells * len(folds.splits) > MAX_STORED:
        raise ValueError(
            f"{size} on {design.n:,} rows and {len(folds.splits):,} folds, "
            f"which is past the limit. {_NARROW}"
        )
    return folds


def _ranking(
    labels: dict[str, list[Any]],
    design: Design,
    batches: list[Batch],
    folds: Folds,
    n_noise: int,
    seed: int,
) -> pd.DataFrame:
    if not batches:
        return pd.DataFrame(columns=[*labels, "df", "train_gain", "cv_gain", "p_search", "n"])
    scores = score(design, batches, folds, n_noise, seed)
    table = pd.DataFrame({**labels, **scores, "n": design.n})
    return table.take(strongest_first(scores["cv_gain"])).reset_index(drop=True)
