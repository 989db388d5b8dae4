"""Lag features, looked up by date rather than by row."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
import pandas as pd

from ..arguments import as_frame, as_list, counted, listed, require_count, require_names
from .calendars import Calendar, as_times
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

    Use it in place of `shift`, which counts rows, and so goes wrong at a missing date. `time` names
    the dates (default: a date index, or the only date column). `by` names the columns that tell
    several series apart. The period, and `step`, are as in `time_step`. A repeated date is refused.

    >>> sales = pd.DataFrame({"day": ["2024-01-01", "2024-01-02", "2024-01-05"], "y": [10, 20, 50]})
    >>> helpers.add_lags(sales, "y", [1], time="day")["y_lag_1"].tolist()
    [nan, 10.0, nan]
    """
    frame = as_frame(frame)
    require_names([column], frame.columns)
    lag_of = {f"{column}_lag_{lag}": lag for lag in checked_lags(lags)}
    if taken := [name for name in lag_of if name in frame.columns]:
        raise ValueError(f"The frame already has {listed(taken)}. Drop it, or ask for other lags.")
    times, series = _times(frame, time), _series_numbers(frame, by)
    steps = _steps(times, series, step)

    # Give each (series, step) one number, and look up the number that is `lag` lower.
    places = pd.Index(series * (steps.max(initial=0) + 1) + steps)
    _refuse_repeats(places, times, by)
    lagged = {}
    for name, lag in lag_of.items():
        earlier_rows = np.where(steps >= lag, places.get_indexer(places - lag), -1)
        if (earlier_rows < 0).all():
            _refuse_empty(lag, times, series, step)
        lagged[name] = frame[column].array.take(earlier_rows, allow_fill=True)
    return frame.assign(**lagged)


def _series_numbers(frame: pd.DataFrame, by: Any) -> np.ndarray:
    if by is None:
        return np.zeros(len(frame), dtype=int)
    require_names(as_list(by), [*frame.columns, *frame.index.names])
    return frame.groupby(as_list(by), dropna=False, sort=False).ngroup().to_numpy()


def _steps(times: pd.Index, series: np.ndarray, step: str | None) -> np.ndarray:
    steps = time_step(times, step=step).to_numpy()
    if step is not None or isinstance(times, pd.PeriodIndex) or not series.any():
        return steps
    # Weekly series that start on different weekdays still step by a week.
    since_start = steps - pd.Series(steps).groupby(series).transform("min").to_numpy()
    return since_start // (np.gcd.reduce(since_start) or 1)


def _refuse_repeats(places: pd.Index, times: pd.Index, by: Any) -> None:
    if places.is_unique:
        return
    advice = "If these are several series, name them with by=; otherwise"
    raise ValueError(
        f"The date {times[places.duplicated().argmax()]} is repeated, so its lag is ambiguous. "
        f"{advice if by is None else 'To go on,'} combine the repeated rows."
    )


def _refuse_empty(lag: int, times: pd.Index, series: np.ndarray, step: str | None) -> None:
    """A series that is shorter than its lag has an empty one by right. Any other is a mistake."""
    if np.bincount(series, minlength=1).max() <= lag:
        return
    calendar = Calendar.of(as_times(times), step)
    apart = counted(lag, "period") if isinstance(times, pd.PeriodIndex) else calendar.span(lag)
    raise ValueError(
        f"Lag {lag} would be empty, as no two dates are {apart} apart. If each date follows the "
        "one before by one period, number them with .rank(method='dense').astype(int), and name "
        "that column with time=."
    )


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
