"""The candidates of the two searches."""

import numpy as np
from numpy.polynomial.polynomial import polyvander

from .candidates import Candidate
from .design import Design
from .least_squares import Fit, stack, triangle


def product_of(design: Design, first: int, second: int) -> Candidate:
    """Each column of one term times each column of the other."""
    names = [(design.terms[first].name, design.terms[second].name)]
    one, other = design.spans[first], design.spans[second]
    if not (one and other):  # a factor with one level has no columns; the intercept gains nothing
        one = other = range(1)

    def build(block: np.ndarray) -> np.ndarray:
        products = block[one.start : one.stop, None] * block[other.start : other.stop]
        return products.reshape(-1, block.shape[1])

    return Candidate(names, len(one) * len(other), build)


def powers_of(design: Design, term: int, max_power: int) -> Candidate | None:
    """A number's powers from 2 up, if it has any, made uncorrelated so that rounding is small."""
    centre = np.float64(design.codings[term].centre)
    values = design.used(design.terms[term].values) - centre
    scale = np.abs(values).max()
    if scale <= 4 * np.finfo(float).eps * abs(centre):
        return None
    root = stack(polyvander(values / scale, max_power))
    degree = min(Fit.of(root, range(max_power + 1)).aliased, default=max_power + 1) - 1
    weights = np.linalg.inv(triangle(root[:, : degree + 1])).T[2:]

    def build(block: np.ndarray) -> np.ndarray:
        return weights @ polyvander(block[design.spans[term].start] / scale, degree).T

    names = [(design.terms[term].name, power) for power in range(2, degree + 1)]
    return Candidate(names, len(names), build) if names else None
