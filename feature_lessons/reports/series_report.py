"""The results for one or more series, put into words, pictures and code."""

import json
from typing import Any

import pandas as pd

from helpers import plots
from helpers.plots.display import amount
from helpers.plots.style import shortened

from . import series_wording
from .delivery import save_csv
from .phrases import joined
from .replay import MODEL
from .series import SeriesResults

PLOTTED, NEXT_VALUES = 4, 7


class SeriesReport(SeriesResults):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        outlooks = {name: pd.DataFrame(dict(r.outlook)) for name, r in self.results.items()}
        self.outlook = pd.concat(outlooks, names=["series", "date"])
        self.verdict = series_wording.verdict(self) + series_wording.on_drivers(self)
        self.cautions, self.notes = series_wording.cautions(self), self.source.notes
        self.decisions = series_wording.decisions(self)
        if not self.source.is_example:
            self.verdict.append(
                f"{save_csv(self.outlook.reset_index(), 'forecast.csv')} has every value."
            )
        self.findings = self.verdict + self.cautions

    def show_forecasts(self) -> None:
        for name, result in list(self.results.items())[:PLOTTED]:
            outlook, horizon = result.outlook, self.found.horizon
            figure = plots.lines(
                outlook[["forecast"]],
                title=f"{shortened(name)} should average {amount(outlook['forecast'].mean())}"
                f" over the next {self.found.calendar.span(horizon)}",
                x=shortened(" and ".join(self.time)),
                y=shortened(self.target, 30),
                observed=self.found.series[name].y.tail(max(4 * horizon, 40)),
                band={"90% range": (outlook["low"], outlook["high"])},
            )
            plots.show(figure, "The latest values, followed by the forecast inside its range.")
        if len(self.results) > PLOTTED:
            plots.show_note("", f"The first {PLOTTED} series are drawn. The tables have them all.")

    def show_findings(self) -> None:
        plots.show_note("", *self.verdict, metadata={"summary": self.summary})
        if self.cautions:
            plots.show_note("Look at this in your data", *self.cautions, colour="#D55E00")

    def show_next_values(self) -> None:
        outlook = self.outlook.dropna(subset="forecast")
        if len(self.results) == 1:
            plots.show_table(outlook.droplevel("series").head(NEXT_VALUES), digits=None)
        else:
            each = max(1, 2 * NEXT_VALUES // len(self.results))
            plots.show_table(outlook.groupby("series").head(each), digits=None)

    def show_backtest(self) -> None:
        names = series_wording.method_names(self)
        errors = self._by_series()[list(names)].astype(float)
        if len(errors) == 1:
            table = errors.rename(columns=names).T.set_axis(["average miss"], axis=1)
            plots.show_table(table.rename_axis("method"), digits=None)
        else:
            clear = ["yes" if result.replay.wins else "no" for result in self.results.values()]
            table = errors.rename(columns=lambda name: name.replace("_", " "))
            plots.show_table(table.assign(**{"clear gain": clear}), digits=None)
            plots.show_note("", f"Average misses of {joined(names.values())}.")

    def show_calendars(self) -> None:
        plots.show_table(self._by_series()[["step", "values", "seasons"]])

    def _by_series(self) -> pd.DataFrame:
        rows = {}
        for name, one in self.found.series.items():
            result = self.results[name]
            rows[name] = {
                "step": self.found.calendar.name,
                "first": one.y.index[0],
                "last": one.y.index[-1],
                "values": one.y.count(),
                "gaps": one.y.isna().sum(),
                "repeated dates": len(one.repeated),
                "seasons": joined(result.outlook.attrs["seasons"]) or "none",
                "best model": "auto_forecast",
                **result.replay.mae,
                "use": MODEL,
                "coverage": result.replay.coverage,
            }
        return pd.DataFrame.from_dict(rows, "index").rename_axis("series")

    @property
    def pipeline(self) -> str:
        def keywords(options: dict[str, Any]) -> str:
            return "".join(f", {name}={value!r}" for name, value in options.items() if value)

        lines = [
            *self.source.imports,
            "from feature_lessons.reports import SeriesSet",
            "",
            f"data = {self.source.code}",
            f"found = SeriesSet(data, {self.target!r}, {self.time!r}{keywords(self.options)})",
            "forecasts = {",
            f"    name: helpers.auto_forecast(one.y, drivers=one.drivers{keywords(self.settings)})",
            "    for name, one in found.series.items()",
            "}",
        ]
        return "\n".join(lines)

    @property
    def summary(self) -> dict[str, Any]:
        def records(table: pd.DataFrame) -> Any:
            return json.loads(table.reset_index().to_json(orient="records", date_format="iso"))

        return {
            "file": self.source.path.name,
            "rows": len(self.source.data),
            "rows_used": sum(one.rows for one in self.found.series.values()),
            "target": self.target,
            "time": ",".join(self.time),
            "beats_naive": any(result.replay.wins for result in self.results.values()),
            "series": records(self._by_series()),
            "forecast": records(self.outlook),
            "findings": self.findings,
            "notes": self.notes,
            "pipeline": self.pipeline,
        }
