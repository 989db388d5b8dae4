"""The candidates of the two searches, as batches that are built a block of rows at a time."""

from collections import defaultdict
from functools import partial
from itertools import product

import numpy as np

from .candidates import Batch
from .design import Design
from .least_squares import Fit, stack, triangle

_BATCH_COLUMNS = 128

Pairs = list[tuple[int, int]]


def pair_products(design: Design, pairs: Pairs) -> tuple[list[Batch], Pairs]:
    """Each column of one term times each of the other; and the pairs in the batches' order."""
    by_width = defaultdict(list)
    for first, second in pairs:
        # A factor with one level has no columns; the intercept stands in and gains nothing.
        columns = list(product(design.spans[first], design.spans[second])) or [(0, 0)]
        by_width[len(columns)].append(((first, second), columns))
    batches, in_order = [], []
    for width, alike in by_width.items():
        size = max(1, _BATCH_COLUMNS // width)
        for start in range(0, len(alike), size):
            some, column_pairs = zip(*alike[start : start + size], strict=True)
            left, right = np.array(column_pairs).transpose(2, 0, 1)
            batches.append(Batch(len(some), width, partial(_products, left, right)))
            in_order += list(some)
    return batches, in_order


def _products(left: np.ndarray, right: np.ndarray, block: np.ndarray) -> np.ndarray:
    products = block[left]
    products *= block[right]
    return products


def rising_powers(design: Design, terms: list[int], max_power: int) -> tuple[list[Batch], Pairs]:
    """Each term's powers from 2 up; and (term, power) in the batches' order."""
    by_degree = defaultdict(list)
    for term in terms:
        scale, polynomials = _orthogonal_polynomials(design, term, max_power)
        if len(polynomials):
            by_degree[len(polynomials) + 1].append((term, scale, polynomials))
    batches = []
    in_order: Pairs = []
    for degree, alike in by_degree.items():
        size = _BATCH_COLUMNS // degree
        for start in range(0, len(alike), size):
            some, scales, weights = zip(*alike[start : start + size], strict=True)
            rows = [design.spans[term].start for term in some]
            build = partial(_polynomials, rows, np.array(scales), np.array(weights))
            batches.append(Batch(len(some), degree - 1, build, nested=True))
            in_order += product(some, range(2, degree + 1))
    return batches, in_order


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
    centre = np.float64(design.codings[term].centre)
    values = design.used(design.terms[term].values) - centre
    scale = float(np.abs(values).max())
    if scale <= 4 * np.finfo(float).eps * abs(centre):
        return 1.0, np.empty((0, 0))
    root = stack(_powers(values[None] / scale, degree)[0].T)
    size = min([*Fit.of(root, range(degree + 1)).aliased, degree + 1])
    return scale, np.linalg.inv(triangle(root[:, :size])).T[2:]
