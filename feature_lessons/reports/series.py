"""The results for one or more series: each one's forecast, and how the method did in the past."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from helpers.arguments import require_count
from helpers.series.automatic import auto_forecast

from . import holiday_drivers
from .replay import MODEL, STRETCHES, Replay
from .series_input import OneSeries, SeriesSet
from .source import Source
from .times import require_periods_down

HOLIDAYS = "public holidays"
_FEW_SERIES, _MOST_DRIVERS_TESTED = 10, 12


@dataclass(frozen=True)
class SeriesResult:
    """`without` has the backtest's error when each driver is left out."""

    outlook: pd.DataFrame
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
        self.results = {
            name: self._result(one, tests_drivers=place < _FEW_SERIES)
            for place, (name, one) in enumerate(found.series.items())
        }

    def _result(self, one: OneSeries, tests_drivers: bool) -> SeriesResult:
        origins = STRETCHES if len(self.found.series) <= _FEW_SERIES else STRETCHES // 2

        def replay(drivers: pd.DataFrame | None) -> Replay:
            return Replay.of(one.y, origins, drivers=drivers, **self.settings)

        without = {}
        if one.drivers is not None and tests_drivers:
            groups = {HOLIDAYS: holiday_drivers.COLUMNS} if self.found.holidays else {}
            groups |= {name: [name] for name in self.found.driver_names[:_MOST_DRIVERS_TESTED]}
            for name, columns in groups.items():
                fewer = one.drivers.drop(columns=columns, errors="ignore")
                without[name] = replay(fewer).mae[MODEL]
        outlook = auto_forecast(one.y, drivers=one.drivers, **self.settings)
        return SeriesResult(outlook, replay(one.drivers), without)
