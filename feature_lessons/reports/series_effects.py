"""What the drivers and the holidays do to a forecast, in one series and over several."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from .holiday_drivers import COUNT, HOLIDAY, KIND, NAME, ORDINARY, Holidays

Effects = dict[str, dict[Any, float]]  # as in the attrs of `auto_forecast`


@dataclass(frozen=True)
class Contrast:
    """Each series' change from one value of a driver to another, or else `per` a rise in it.

    `swings` has each series' change from its least effect to its greatest.
    """

    swings: pd.Series
    sizes: pd.Series
    low: Any = None
    high: Any = None
    per: float | None = None


def contrast(by_series: dict[str, dict[Any, float]], is_amount: bool) -> Contrast | None:
    """One comparison that serves for every series, or None if no series has two values."""
    varied = {name: own for name, own in by_series.items() if len(own) > 1}
    swings = pd.Series({name: np.ptp([*own.values()]) for name, own in varied.items()})
    if not swings.any():
        return None
    if is_amount and len({frozenset(own) for own in varied.values()}) > 1:
        spans = {name: (min(own), max(own)) for name, own in varied.items()}
        per = 10 ** np.floor(np.log10(min(b - a for a, b in spans.values())))
        slopes = {n: (varied[n][b] - varied[n][a]) / (b - a) for n, (a, b) in spans.items()}
        return Contrast(swings, per * pd.Series(slopes), per=float(per))
    table = pd.DataFrame.from_records(list(varied.values()), index=list(varied))
    values = list(table.columns)
    # Where the series have different values, compare two that many of them share.
    base = int(np.argmax(table.count()))
    pooled = table.sub(table.iloc[:, base], axis=0).mean().to_numpy()
    low, high = int(np.nanargmin(pooled)), int(np.nanargmax(pooled))
    if (sizes := (table.iloc[:, high] - table.iloc[:, low]).dropna()).empty:
        low, high = sorted([base, int(np.nanargmax(abs(pooled)))], key=pooled.__getitem__)
        sizes = (table.iloc[:, high] - table.iloc[:, low]).dropna()
    if sizes.mean() < 0:
        return Contrast(swings, -sizes, values[high], values[low])
    return Contrast(swings, sizes, values[low], values[high])


def holiday_effects(holidays: Holidays, y: pd.Series, effects: Effects) -> pd.Series:
    """By name, how far past steps with a weekday holiday are put from those with none.

    Steps longer than a week have no names, and get the effect of one more holiday.
    """
    steps = holidays.drivers.loc[y.dropna().index.intersection(holidays.drivers.index)]
    steps = steps[holidays.weekday_names[steps.index].notna()]
    if KIND in steps:
        shared = _change(effects.get(KIND, {}), ORDINARY, HOLIDAY)
    else:
        own = effects.get(COUNT, {})
        fewest, most = min(own, default=0), max(own, default=0)
        shared = _change(own, fewest, most) / (most - fewest or 1)
    if NAME not in steps:
        return pd.Series({HOLIDAY: shared} if len(steps) else {}, dtype=float)
    named = steps[NAME].map(lambda name: _change(effects.get(NAME, {}), ORDINARY, name))
    return (shared * steps.get(COUNT, 1) + named.astype(float)).groupby(steps[NAME]).mean()


def _change(effects: dict[Any, float], before: Any, after: Any) -> float:
    return effects[after] - effects[before] if {before, after} <= effects.keys() else 0.0
