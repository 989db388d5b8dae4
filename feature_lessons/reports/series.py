"""The results for one or more series: each one's forecast, and how the method did in the past."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from helpers.arguments import require_count
from helpers.series.automatic import auto_forecast

from . import holiday_drivers
from .replay import MODEL, STRETCHES, Replay
from .series_effects import Contrast, contrast, holiday_effects
from .series_input import OneSeries, SeriesSet
from .source import Source
from .times import require_periods_down

HOLIDAYS = "public holidays"
_FEW_SERIES, _MOST_DRIVERS_TESTED = 10, 12


@dataclass(frozen=True)
class SeriesResult:
    """`open_steps` is the outlook without the steps that are closed, or have no forecast.

    `without` has the backtest's error when each driver is left out.
    """

    outlook: pd.DataFrame
    attrs: dict[Any, Any]
    open_steps: pd.DataFrame
    replay: Replay
    without: dict[str, float]


class SeriesResults:
    def __init__(
        self,
        source: Source,
        target: Any,
        time: Any,
        *,
        group: Any = "",
        ignore: Any = "",
        horizon: int = 0,
        step: str = "",
        repeats: str = "",
        season: int = 0,
        holidays: str = "",
    ) -> None:
        require_count("horizon", horizon, 0)
        require_count("season", season, 0)
        require_periods_down(source.data)
        self.source, self.target = source, source.target(target, "NumVehicles")
        self.time = source.columns(time) or [source.column(time, "time", "Day")]
        given = {"group": source.columns(group), "ignore": source.columns(ignore)}
        self.options: dict[str, Any] = given | {
            "horizon": horizon,
            "step": step,
            "repeats": repeats,
        }
        self.options = {k: v for k, v in (self.options | {"holidays": holidays}).items() if v}
        self.found = found = SeriesSet(source.data, self.target, self.time, **self.options)
        self.settings: dict[str, Any] = {"horizon": found.horizon, "step": found.calendar.step}
        self.settings["season"] = season or None
        self.largest = sorted(found.series, key=lambda name: -found.series[name].y.abs().mean())
        # A refusal should not have to wait for the backtests.
        outlooks = {name: self._outlook(name) for name in found.series}
        self.results = {
            name: self._result(
                one, outlooks[name], tests_drivers=name in self.largest[:_FEW_SERIES]
            )
            for name, one in found.series.items()
        }
        self.contrasts = {name: self._contrast(name) for name in found.driver_names}
        self.holiday_effects = self._holiday_effects()

    def _outlook(self, name: str) -> pd.DataFrame:
        one = self.found.series[name]
        try:
            return auto_forecast(one.y, drivers=one.drivers, **self.settings)
        except ValueError as error:
            if not self.found.group:
                raise
            raise ValueError(f"In the series {name!r}: {error}") from error

    def _result(self, one: OneSeries, outlook: pd.DataFrame, tests_drivers: bool) -> SeriesResult:
        origins = STRETCHES if len(self.found.series) <= _FEW_SERIES else STRETCHES // 2

        def replay(drivers: pd.DataFrame | None) -> Replay:
            return Replay.of(one.y, origins, drivers=drivers, **self.settings)

        whole, without = replay(one.drivers), {}
        if one.drivers is not None and tests_drivers and len(whole.rows):
            groups = {HOLIDAYS: holiday_drivers.COLUMNS} if self.found.holidays else {}
            names = [name for name in self.found.driver_names if name in one.drivers]
            groups |= {name: [name] for name in names[:_MOST_DRIVERS_TESTED]}
            for name, columns in groups.items():
                fewer = one.drivers.drop(columns=columns, errors="ignore")
                misses = replay(fewer if fewer.shape[1] else None).misses[MODEL]
                without[name] = misses.reindex(whole.rows.index).mean()
        attrs, outlook.attrs = outlook.attrs, {}  # pandas would copy them at every turn
        closed = outlook.index.isin(attrs["closed"])
        return SeriesResult(
            outlook, attrs, outlook[~closed].dropna(subset="forecast"), whole, without
        )

    def _contrast(self, name: str) -> Contrast | None:
        is_amount, by_series = False, {}
        for key, one in self.found.series.items():
            if one.drivers is None or name not in one.drivers:
                continue
            own = self.results[key].attrs["effects"].get(name, {})
            if is_amount := one.drivers[name].dtype.kind in "fiu":
                past = one.drivers[name].reindex(one.y.dropna().index)
                own = own if any(own.values()) else {past.min(): 0.0, past.max(): 0.0}
                own = {value: size for value, size in own.items() if pd.notna(value)}
            by_series[key] = own
        return contrast(by_series, is_amount)

    def _holiday_effects(self) -> pd.DataFrame:
        """A row for each holiday that the past has a value for, and a column for each series."""
        if not (holidays := self.found.holidays):
            return pd.DataFrame()
        return pd.DataFrame(
            {
                name: holiday_effects(holidays, self.found.series[name].y, result.attrs["effects"])
                for name, result in self.results.items()
            }
        )
