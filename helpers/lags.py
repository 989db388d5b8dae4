"""Lag features, looked up by date rather than by row."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
import pandas as pd

from .arguments import as_frame, as_list, listed, require_count, require_names
from .time_steps import time_step


def checked_lags(lags: int | Iterable[int]) -> list[int]:
    wanted = list(dict.fromkeys(as_list(lags)))
    for lag in wanted:
        require_count("Each lag", lag)  # 0 is the target itself, and below 0 is the future
    return wanted


def add_lags(
    frame: pd.DataFrame,
    column: Hashable,
    lags: int | Iterable[int],
    *,
    time: Hashable | None = None,
    by: Hashable | list[Hashable] | None = None,
    step: str | None = None,
) -> pd.DataFrame:
    """The frame plus `{column}_lag_{k}`: the value k periods earlier, or NaN if there is none.

    `time` names the dates (default: a date index, or the only date column). `by` names the
    columns that tell several series apart. `step` is as in `time_step`.
    """
    frame = as_frame(frame)
    require_names([column], frame.columns)
    lag_of = {f"{column}_lag_{lag}": lag for lag in checked_lags(lags)}
    if taken := [name for name in lag_of if name in frame.columns]:
        raise ValueError(f"The frame already has {listed(taken)}. Drop it, or ask for other lags.")
    times = _times(frame, time)
    steps = time_step(times, step=step).to_numpy()
    keys = steps
    if by is not None:
        require_names(as_list(by), [*frame.columns, *frame.index.names])
        series = frame.groupby(as_list(by), dropna=False, sort=False).ngroup().to_numpy()
        if step is None and times.dtype.kind not in "iu" and not isinstance(times, pd.PeriodIndex):
            # Weekly series that start on different weekdays still step by a week.
            since_start = steps - pd.Series(steps).groupby(series).transform("min").to_numpy()
            steps = since_start // (np.gcd.reduce(since_start) or 1)
        keys = series * (steps.max(initial=0) + 1) + steps
    lookup = pd.Index(keys)
    if not lookup.is_unique:
        advice = (
            "If these are several series, name them with by=; otherwise"
            if by is None
            else "To go on,"
        )
        raise ValueError(
            f"The date {times[lookup.duplicated().argmax()]} is repeated, so its lag is ambiguous. "
            f"{advice} combine the repeated rows."
        )
    values = frame[column].array
    lagged = {
        name: values.take(
            np.where(steps >= lag, lookup.get_indexer(keys - lag), -1), allow_fill=True
        )
        for name, lag in lag_of.items()
    }
    return frame.assign(**lagged)


def _times(frame: pd.DataFrame, time: Hashable | None) -> Any:
    if time is not None:
        require_names([time], [*frame.columns, *filter(None, frame.index.names)])
        return pd.Index(frame[time]) if time in frame else frame.index.get_level_values(time)
    if isinstance(frame.index, pd.DatetimeIndex | pd.PeriodIndex):
        return frame.index
    dated = [
        name
        for name, dtype in frame.dtypes.items()
        if dtype.kind == "M" or isinstance(dtype, pd.PeriodDtype)
    ]
    if len(dated) != 1:
        found = f"several date columns ({listed(dated)})" if dated else "no date index or column"
        raise ValueError(f"The frame has {found}. Name the dates, or a step counter, with time=.")
    return pd.Index(frame[dated[0]])
