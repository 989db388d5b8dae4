"""A report on one or more time series: its findings and tables."""

import json
from collections.abc import Iterator
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from ..plots.style import shortened
from . import pasted
from .series_choice import LEVEL, NAIVE, SeriesResult, SeriesResults
from .series_figures import DRAW
from .wording import amount, joined

PLOTTED = 4


class SeriesReport(SeriesResults):
    @property
    def findings(self) -> list[str]:
        results = self.results
        if len(results) > 1:
            winners = [name for name, result in results.items() if result.beats_naive]
            headline = (
                f"A model beats the naive forecasts for {len(winners)} of the {len(results)} series"
                f" of {self.target}."
            )
            lines = [
                headline
                if winners
                else f"Nothing clearly beats the naive forecast for any series of {self.target}."
            ]
            if 0 < len(winners) < len(results):
                lines.append(
                    "Use a naive forecast for"
                    f" {joined(name for name in results if name not in winners)}."
                )
            if len(results) > PLOTTED:
                lines.append(f"The tables cover every series, and the figures the first {PLOTTED}.")
        else:
            lines = self._findings_for(*results.values())
        if self.skipped:
            lines.append(f"Too short or too sparse to forecast: {joined(self.skipped)}.")
        return lines + self.source.alerts

    def _findings_for(self, result: SeriesResult) -> list[str]:
        model, naive = (amount(result.test.mae[method]) for method in ("model", result.naive))
        span = f"up to {result.calendar.span(result.horizon)} ahead"
        if result.beats_naive:
            lines = [
                (
                    f"A model beats the naive forecasts of {self.target}: {span}, it is off by"
                    f" {model} on average, against {naive} for copying {NAIVE[result.naive]}."
                ),
                (
                    f"The model ({result.name}) was chosen on earlier dates, and tested on the last"
                    f" {result.calendar.span(result.test_size)}."
                ),
            ]
        else:
            is_lower = result.test.mae["model"] < result.test.mae[result.naive]
            doubt = ", but its lead is too unsteady to rule out luck" if is_lower else ""
            lines = [
                (
                    f"Nothing clearly beats the naive forecast of {self.target}: copy"
                    f" {NAIVE[result.naive]}."
                ),
                (
                    f"Over the last {result.calendar.span(result.test_size)}, {span}, that is off"
                    f" by {naive} on average. The best model ({result.name}) is off by"
                    f" {model}{doubt}."
                ),
            ]
        if result.coverage is None or result.outlook["low"].hasnans:
            lines.append("The series is too short to give tested intervals at every horizon.")
        else:
            warning = ", so treat them as too narrow" if result.coverage < LEVEL - 0.05 else ""
            lines.append(
                f"In the backtest, {LEVEL:.0%} intervals held {result.coverage:.0%} of the"
                f" time{warning}."
            )
        return lines

    @property
    def decisions(self) -> pd.DataFrame:
        roles = {
            self.time: "gives the trend and the season",
            self.target: "the target; its past gives the lags",
        }
        if self.found.group:
            roles[self.found.group] = "tells the series apart"
        rows = {name: ("keep", reason) for name, reason in roles.items()}
        unused = "drop", "its future values would not be known when the forecast is made"
        rows |= {name: unused for name in self.source.data if name not in roles}
        return pd.DataFrame.from_dict(rows, "index", columns=["decision", "reason"]).rename_axis(
            "column"
        )

    def _by_series(self, row: Any) -> pd.DataFrame:
        rows = {name: row(name, result) for name, result in self.results.items()}
        return pd.DataFrame.from_dict(rows, "index").rename_axis("series")

    @property
    def calendars(self) -> pd.DataFrame:
        return self._by_series(
            lambda name, result: {
                "step": result.calendar.name,
                "first": result.y.index[0],
                "last": result.y.index[-1],
                "values": len(result.y),
                "gaps": result.gaps,
                "repeated dates": self.found.repeated[name],
            }
        )

    @property
    def candidates(self) -> pd.DataFrame:
        errors = {name: result.validation for name, result in list(self.results.items())[:PLOTTED]}
        return pd.DataFrame(errors).rename_axis("model")

    @property
    def tests(self) -> pd.DataFrame:
        return self._by_series(
            lambda _, result: {
                "best model": result.name,
                **result.test.mae.to_dict(),
                "use": result.method,
                "coverage": result.coverage,
            }
        )

    @property
    def outlook(self) -> pd.DataFrame:
        return pd.concat({name: r.outlook for name, r in self.results.items()}, names=["series"])

    @property
    def pipeline(self) -> str:
        return pasted.series_pipeline(self)

    def figures(self, kind: str) -> Iterator[Figure]:
        """One figure of this kind ("history", "rhythm", "errors" or "forecast") per series."""
        for name, result in list(self.results.items())[:PLOTTED]:
            yield DRAW[kind](result, shortened(name, 30), shortened(self.target, 30))

    @property
    def summary(self) -> dict[str, Any]:
        def records(table: pd.DataFrame) -> Any:
            return json.loads(table.reset_index().to_json(orient="records", date_format="iso"))

        return {
            "file": self.source.path.name,
            "rows": len(self.source.data),
            "rows_used": sum(
                len(r.y) + self.found.repeated[name] for name, r in self.results.items()
            ),
            "target": self.target,
            "time": self.time,
            "beats_naive": any(result.beats_naive for result in self.results.values()),
            "series": records(self.calendars.join(self.tests)),
            "forecast": records(self.outlook),
            "findings": self.findings,
            "notes": self.notes,
            "pipeline": self.pipeline,
        }
