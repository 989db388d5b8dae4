"""Ridge regression with a penalty per block of columns, each found from the data."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import blas, lapack

ROUNDS = 3  # of tuning the penalties; more change little
FREE = 1e6  # the constant's freedom, which is to say no penalty
NEGLIGIBLE = 0.02  # a block that uses less than this of a degree of freedom is dropped
POOLING = 0.1  # how many degrees of freedom of evidence the other blocks count for
# A block of over WIDE shapes would take many rounds to fade. So it goes once it uses under SHRUNK
# of its freedom, and has found less than CHANCE times what chance would.
WIDE, SHRUNK, CHANCE = 4, 0.4, 1.2


@dataclass(frozen=True)
class Sums:
    """All that a fit needs of the rows. The design has a row per feature, the constant first."""

    gram: np.ndarray
    with_target: np.ndarray
    target_squares: float
    rows: float


class Ridge:
    """A fit in which coefficient j has a prior variance of `freedom[j]` times the noise's."""

    def __init__(self, sums: Sums, freedom: np.ndarray) -> None:
        self.sums, self.freedom, self.used = sums, freedom, np.flatnonzero(freedom)
        scale = np.sqrt(freedom[self.used])
        system = sums.gram.take(self.used, 0).take(self.used, 1)
        system *= scale
        system *= scale[:, None]
        system.flat[:: len(scale) + 1] += 1
        lower = lapack.dpotrf(system.T, lower=True, overwrite_a=True)[0]
        self.root = lapack.dtrtri(lower, lower=True, overwrite_c=True)[0]
        self.degrees = np.zeros(len(freedom))
        self.degrees[self.used] = 1 - np.einsum("ij,ij->j", self.root, self.root)
        self.root *= scale  # root.T @ root is the coefficients' covariance, over the noise's
        self.coefficients = self.solve(sums.with_target)
        penalty = np.sum((self.coefficients[self.used] / scale) ** 2)
        left = sums.target_squares - self.coefficients @ sums.with_target - penalty
        floor = 1e-10 * sums.target_squares / sums.rows + 1e-300
        self.noise = max(left / max(sums.rows - self.degrees.sum(), 1), floor)

    def solve(self, with_target: np.ndarray) -> np.ndarray:
        coefficients = np.zeros(with_target.shape)
        coefficients[self.used] = self.root.T @ (self.root @ with_target[self.used])
        return coefficients

    def evidence(self) -> tuple[np.ndarray, np.ndarray]:
        """What each coefficient has found, in units of noise; and what chance alone would find."""
        found = self.coefficients**2 / (self.freedom + 1e-300) / self.noise
        return found, self.degrees * (1 - self.degrees)

    def covariance(self, span: np.ndarray) -> np.ndarray:
        root, is_used = np.zeros((len(self.root), len(span))), self.freedom[span] > 0
        root[:, is_used] = self.root[:, np.searchsorted(self.used, span[is_used])]
        return self.noise * root.T @ root

    def leverage(self, design: np.ndarray) -> np.ndarray:
        rows = design[self.used].T
        whitened = blas.dtrmm(1, self.root, rows, side=1, lower=1, trans_a=1, overwrite_b=1)
        return np.einsum("ij,ij->i", whitened, whitened)


def tuned(sums: Sums, freedom: np.ndarray, blocks: np.ndarray, kinds: np.ndarray) -> Ridge:
    """Update each block's freedom by the evidence (MacKay, 1992; Wood and Fasiolo, 2017).

    A block is also drawn towards others of its kind, so that among many it isn't fitted to luck.
    """
    kind = np.zeros(blocks.max() + 1, int)
    kind[blocks], sizes = kinds, np.bincount(blocks)
    for _ in range(ROUNDS):
        fit = Ridge(sums, freedom)
        signal = np.bincount(blocks, fit.coefficients**2) / fit.noise
        degrees = np.maximum(np.bincount(blocks, fit.degrees), 1e-12)
        own = np.log(np.maximum(signal / degrees, 1e-300))
        usual = np.exp(np.bincount(kind, degrees * own) / (np.bincount(kind, degrees) + 1e-300))
        updated = (signal + POOLING * usual[kind]) / (degrees + POOLING)
        found, by_chance = (np.bincount(blocks, each) for each in fit.evidence())
        is_fading = (sizes > WIDE) & (degrees < SHRUNK * sizes) & (found < CHANCE * by_chance)
        is_useful = (degrees > NEGLIGIBLE) & (signal > 0) & ~is_fading
        freedom = np.where(is_useful, np.minimum(updated, 1e8 / sums.rows), 0)[blocks]
        freedom[0] = fit.freedom[0]
    return Ridge(sums, freedom)
