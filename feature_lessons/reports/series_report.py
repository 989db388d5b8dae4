"""The results for one or more series, put into words, pictures and code."""

import json
from functools import cached_property
from typing import Any

import pandas as pd

from helpers.plots.display import show, show_html, show_note

from . import markup, page, series_cautions, series_wording
from .delivery import save_csv
from .phrases import joined, number
from .replay import MODEL
from .series import SeriesResults

PLOTTED = 4
_AMOUNTS = ["forecast", "low", "high"]


class SeriesReport(SeriesResults):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        outlooks = {name: result.outlook for name, result in self.results.items()}
        self.outlook = pd.concat(outlooks, names=["series", "date"])
        self.verdict, self.notes = series_wording.verdict(self), self.source.notes
        self.cautions = series_cautions.cautions(self)
        self.findings = self.verdict + self.cautions
        self._saved = None
        if not self.source.is_example:
            self._saved = save_csv(self.outlook.reset_index(), "forecast.csv")
            self.findings.insert(len(self.verdict), f"{self._saved} has every value.")

    def show_findings(self) -> None:
        page.show_findings(self.verdict, self.cautions, self.summary)

    def show_forecasts(self) -> None:
        for name in self.largest[:PLOTTED]:
            past = self.found.series[name].y.tail(max(3 * self.found.horizon, 40))
            title = f"{name}: the next {self.found.calendar.span(self.found.horizon)}"
            figure = markup.forecast(
                past, self.results[name].outlook, title, " and ".join(self.time)
            )
            show(figure, "The latest values, followed by the forecast inside its range.")
        if len(self.results) > PLOTTED:
            show_note("", f"The {PLOTTED} largest of {len(self.results)} series are drawn.")
        steps = {name: result.open_steps for name, result in self.results.items()}
        table = pd.concat(steps, names=["series", "date"]).swaplevel().reset_index()
        if len(self.results) == 1:
            table = table.drop(columns="series")
        is_whole = len(table) == len(self.outlook)
        lead = "It begins:" if is_whole else "Without closed or blank times, it begins:"
        page.show_file(self._saved, "has every value.", table, _AMOUNTS, lead)

    def show_totals(self) -> None:
        if len(self.results) > 1:
            averages = self._by_series["average"].map(number, na_action="ignore")
            totals = [series_wording.with_range(r.attrs["total"]) for r in self.results.values()]
            page.show_rows(averages.to_frame().assign(**{"added up": totals}))

    def show_effects(self) -> None:
        by_name = self.holiday_effects.mean(axis=1).sort_values()
        holidays_matter = series_wording.holidays_matter(self)
        if len(by_name) > 1 and holidays_matter:
            heading = f"The change in {self.target} {series_wording.holiday_step(self)}"
            heading += ", on average over the series" * (len(self.results) > 1)
            text = "\n".join(f"{name}: {number(size)}" for name, size in by_name.items())
            show_html(markup.ranges(by_name.to_frame("effect"), heading), f"{heading}\n{text}")
        if len(self.results) > 1:
            columns = {
                series_wording.comparison(name, contrast): contrast.sizes
                for name, contrast in self.contrasts.items()
                if contrast
            }
            if holidays_matter:
                columns[series_wording.holiday_step(self)] = self.holiday_effects.mean()
            table = pd.DataFrame(
                {
                    name: sizes.map(number, na_action="ignore", beside=sizes.abs().median())
                    for name, sizes in columns.items()
                }
            )
            page.show_rows(table.rename_axis(f"change in {self.target}"))

    def show_backtest(self) -> None:
        replays = {name: r.replay for name, r in self.results.items() if len(r.replay.rows)}
        if len(self.results) == 1:
            for replay in replays.values():
                names = series_wording.method_names(self, replay)
                misses = replay.mae[list(names)].rename(names).rename_axis("method")
                page.show_rows(misses.map(number).to_frame("average miss"))
            return
        rows = {
            name: {
                "average miss": number(replay.mae[MODEL]),
                "best plain forecast": f"{number(replay.mae[replay.rival])}, by"
                f" {series_wording.method_names(self, replay)[replay.rival]}",
                "clear gain": "yes" if replay.wins else "no",
            }
            for name, replay in replays.items()
        }
        page.show_rows(pd.DataFrame.from_dict(rows, "index").rename_axis("series"))

    def show_unused(self) -> None:
        page.show_rows(
            pd.Series(series_cautions.unused(self)).rename_axis("column").to_frame("reason")
        )

    @property
    def calendars(self) -> pd.DataFrame:
        table = self._by_series[["step", "values", "seasons"]].rename(
            columns={"seasons": "seasons looked for"}
        )
        return table.assign(values=table["values"].map("{:,}".format))

    @cached_property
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
                "seasons": joined(result.attrs["seasons"]) or "none",
                "best model": "auto_forecast",
                **result.replay.mae,
                "best plain": result.replay.rival,
                "use": MODEL,
                "coverage": result.replay.coverage,
                "average": result.open_steps["forecast"].mean(),
                "total": result.attrs["total"]["forecast"],
                "total low": result.attrs["total"]["low"],
                "total high": result.attrs["total"]["high"],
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
            "series": records(self._by_series),
            "forecast": records(self.outlook),
            "findings": self.findings,
            "notes": self.notes,
            "pipeline": self.pipeline,
        }
