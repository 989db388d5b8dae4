"""Continue what is left of a series once its seasons are out, from every origin at once."""

import numpy as np
from scipy.signal import lfilter
from scipy.special import stdtrit

from .patterns import smoothed

_WEIGHTS = [0.03, 0.07, 0.12, 0.2, 0.3, 0.45, 0.6, 0.8, 1.0]
LONG = 200  # values from which lags are worth fitting
_MOST_ERRORS = 15_000
WHOLE, RECENT = 0.3, 0.45  # the shares of the long-run and the recent slope that go on
DAMPING, MEMORY = 0.97, 4  # the recent slope fades by this a step, and looks back so many seasons
CHARGE = 3  # the ridge penalty on lags, in rows' worth of noise


def _slopes(values: np.ndarray, keep: float) -> np.ndarray:
    """The slope of a line through the values up to each step, with weights that fade by `keep`."""
    time = np.arange(len(values), dtype=float)
    rows = np.array([np.ones(len(values)), time, time**2, values, time * values])
    count, t, tt, v, tv = lfilter([1], [1, -keep], rows)
    return (tv - t * v / count) / (tt - t**2 / count + 10)  # the 10 calms the first few


def level_of(values: np.ndarray) -> tuple[np.ndarray, float]:
    """Weighted means, blended by how well each forecast the next step; and their usual weight."""
    levels = np.array([smoothed(values, weight) for weight in _WEIGHTS])
    errors = np.sum((values[1:] - levels[:, :-1]) ** 2, axis=1) + 1e-300
    evidence = (errors.min() / errors) ** (min(len(values), 100) / 2)
    evidence /= evidence.sum()
    return evidence @ levels, float(evidence @ _WEIGHTS)


class Continuation:
    """`paths` has a row per origin and a column per step ahead. The last origin is the present."""

    def __init__(self, values: np.ndarray, horizon: int, period: int) -> None:
        self.values, self.ahead = values, np.arange(1, horizon + 1)
        count = min(len(values), max(300, _MOST_ERRORS // horizon))
        first = min(period, len(values) // 4)
        self.origins = np.unique(np.linspace(first, len(values) - 1, count).round().astype(int))
        self.origins[-1] = len(values) - 1
        self.targets = self.origins[:, None] + self.ahead
        self.level = level_of(values)[0][self.origins, None]
        whole = _slopes(values, 1)[self.origins, None]
        recent = _slopes(values, 0.5 ** (1 / (MEMORY * max(period, 4))))[self.origins, None]
        self.drifts = [whole * self.ahead, recent * np.cumsum(DAMPING**self.ahead)]
        self.paths = self.level + WHOLE * self.drifts[0] + RECENT * self.drifts[1]

    def errors(self, actual: np.ndarray) -> np.ndarray:
        return np.append(actual, np.nan).take(self.targets, mode="clip") - self.paths

    def add_lags(self, actual: np.ndarray, periods: list[int], echoes: list[int]) -> None:
        """Correct each step ahead by its own ridge regression on lags and weighted windows."""
        values, period = self.values, max([*periods[:1], 4])
        windows = [
            smoothed(values, min(1, 1 / span)) for span in (1, period, 4 * period, 16 * period)
        ]
        features = [window[self.origins, None] - self.level for window in windows] + self.drifts
        for lag in periods:  # how this point in the cycle has lately differed from the others
            departures = values - smoothed(values, 1 / lag)
            by_phase = np.resize(departures, (len(values) // lag + 1, lag))
            lately = smoothed(by_phase.T, 0.3).T.ravel()[: len(values)]
            features.append(self._lagged(lately, lag))
        unusual = np.nan_to_num(
            actual - np.convolve(np.pad(values, 14, "edge"), np.ones(29) / 29, "valid")
        )
        features += [self._lagged(unusual, lag) for lag in echoes if lag > len(self.ahead) + 14]
        errors = self.errors(values)
        X = np.stack(np.broadcast_arrays(*features), axis=-1).transpose(1, 0, 2)
        known = X * ~np.isnan(errors.T)[..., None]
        gram = known.transpose(0, 2, 1) @ known
        # Errors further ahead overlap more, and so say less.
        spacing = len(values) / len(self.origins)
        noise = np.nansum(errors**2, axis=0) / np.maximum(np.sum(~np.isnan(errors), axis=0), 1)
        penalty = CHARGE * noise * np.maximum(1, self.ahead / spacing) ** 0.5 + 1e-12
        system = gram + penalty[:, None, None] * np.eye(len(features))
        weights = np.linalg.solve(
            system, known.transpose(0, 2, 1) @ np.nan_to_num(errors.T)[..., None]
        )
        self.paths = self.paths + (X @ weights)[..., 0].T

    def _lagged(self, series: np.ndarray, lag: int) -> np.ndarray:
        """The latest value at each origin that is a whole number of lags before the target."""
        places = self.origins[:, None] - (-self.ahead % lag)
        return np.where(places >= 0, series[np.maximum(places, 0)], 0)

    def margins(self, actual: np.ndarray, level: float, period: int) -> np.ndarray:
        """Half an interval's width at each step ahead, from the errors at earlier origins."""
        misses, length = np.abs(self.errors(actual)), np.count_nonzero(~np.isnan(actual))
        weights = ~np.isnan(misses) * 0.5 ** (
            (self.origins[-1] - self.origins[:, None]) / (length / 2)
        )
        counts = np.sum(~np.isnan(misses), axis=0)
        if not counts.any():
            misses, weights = np.full((1, 1), np.nanstd(actual)), np.ones((1, 1))
            counts = np.ones(1)
        tested = int(np.sum(counts >= counts.max() / 2))
        misses, weights = misses[:, :tested], weights[:, :tested]
        cap = 3 * np.quantile(misses[~np.isnan(misses)], 0.95)
        sizes = np.nansum(np.minimum(misses, cap) * weights, axis=0) / (
            weights.sum(axis=0) + 1e-300
        )
        sizes = np.maximum.accumulate(sizes)
        ratios = (misses / (sizes + 1e-300))[~np.isnan(misses)]
        normal = stdtrit(length - 1, (1 + level) / 2) * np.sqrt(np.pi / 2)
        multiple = normal + (np.quantile(ratios, level) - normal) * length / (length + 100)
        sizes = np.append(sizes, sizes[-1] * np.sqrt(self.ahead[tested:] / tested))
        # Those errors were made by a method that was fitted to them, so widen for that.
        return (
            multiple * sizes * (1 + 0.1 * (length >= LONG) + 0.6 * (period + self.ahead) / length)
        )
