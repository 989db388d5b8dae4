"""The figures of `check_model`: a small drawing per check."""

from dataclasses import dataclass
from textwrap import fill
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.special import ndtri

from ..arguments import require_names
from .charts import MAX_POINTS, bars, scatter
from .style import BLUE, ORANGE, canvas, panels, shortened, styled


@dataclass(frozen=True)
class Evidence:
    rows: pd.DataFrame
    vif: pd.Series
    autocorrelation: Any
    target: Any

    def against_predicted(self, axes: Axes, up: pd.Series, y: str, line: str | None) -> None:
        x = f"predicted {shortened(self.target, 22)}"
        scatter(self.rows["predicted"], up, title="", x=x, y=y, line=line, axes=axes)

    def binned_means(self, axes: Axes, up: pd.Series) -> None:
        points = pd.DataFrame({"x": self.rows["predicted"].to_numpy(), "y": up.to_numpy()})
        bins = points["x"].rank(pct=True) // (1.0001 / np.clip(len(points) // 20, 2, 12))
        means = points.groupby(bins).mean()
        axes.plot(means["x"], means["y"], color="black", lw=1.4, marker=".")


def _actual(axes: Axes, evidence: Evidence) -> None:
    label = f"actual {shortened(evidence.target, 22)}"
    evidence.against_predicted(axes, evidence.rows["actual"], label, "diagonal")


def _pattern(axes: Axes, evidence: Evidence) -> None:
    evidence.against_predicted(axes, evidence.rows["residual"], "residual", "zero")
    evidence.binned_means(axes, evidence.rows["residual"])


def _spread(axes: Axes, evidence: Evidence) -> None:
    size = evidence.rows["standardised"].abs() ** 0.5
    evidence.against_predicted(axes, size, "√|standardised residual|", None)
    evidence.binned_means(axes, size)


def _normality(axes: Axes, evidence: Evidence) -> None:
    in_order = np.sort(evidence.rows["standardised"].dropna())
    ranks = np.unique(np.linspace(0, len(in_order) - 1, MAX_POINTS).round().astype(int))
    expected = ndtri((ranks + 0.5) / len(in_order))
    x, y = "expected if normal", "standardised residual"
    scatter(expected, in_order[ranks], title="", x=x, y=y, line="diagonal", axes=axes)


def _influence(axes: Axes, evidence: Evidence) -> None:
    leverage, distance = evidence.rows["leverage"], evidence.rows["cooks_distance"]
    scatter(leverage, distance, title="", x="leverage", y="Cook's distance", axes=axes)
    worst = np.nanargmax(distance)
    point = leverage.iloc[worst], distance.iloc[worst]
    shift, side = (-6, "right") if point[0] > np.mean(axes.get_xlim()) else (6, "left")
    axes.plot(*point, "o", color=ORANGE, ms=5)
    name = shortened(distance.index[worst], 20)
    axes.annotate(name, point, (shift, 0), textcoords="offset points", ha=side, va="center", size=9)


def _collinearity(axes: Axes, evidence: Evidence) -> None:
    largest = evidence.vif.nlargest(7).rename(lambda name: shortened(name, 18))
    label = "VIF per df" if len(evidence.vif) <= 7 else "VIF per df (largest 7)"
    shown = largest if len(largest) else pd.Series({"none": 1.0})
    bars(shown, title="", x=label, digits=1, axes=axes)


def _autocorrelation(axes: Axes, evidence: Evidence) -> None:
    chance = 2 / np.sqrt(len(evidence.rows))
    axes.bar(evidence.autocorrelation.index, evidence.autocorrelation, color=BLUE)
    axes.axhspan(-chance, chance, color="black", alpha=0.12, lw=0)
    axes.set(xlabel="lag (grey: expected by chance)", ylabel="residual correlation")


_DRAW = {
    "actual against predicted": _actual,
    "residual pattern": _pattern,
    "unequal variance": _spread,
    "normality": _normality,
    "influence": _influence,
    "collinearity": _collinearity,
    "autocorrelation": _autocorrelation,
}


@styled
def one_check(evidence: Evidence, check: str, verdicts: pd.Series) -> Figure:
    require_names([check], verdicts.index, "check")
    figure, axes = canvas(verdicts[check].removesuffix("."), "", "")
    _DRAW[check](axes, evidence)
    return figure


@styled
def every_check(evidence: Evidence, ok: pd.Series) -> Figure:
    failed, rows = ", ".join(ok.index[~ok]), (len(ok) + 1) // 2
    title = f"Look again at: {failed}" if failed else "The model passes every check"
    figure, grid = panels(title, rows, 2, height=0.4 + 2.4 * rows)
    for axes, (check, passed) in zip(grid, ok.items(), strict=False):
        _DRAW[check](axes, evidence)
        verdict, colour = ("fine", "black") if passed else ("look again", ORANGE)
        heading = fill(f"{check.capitalize()}: {verdict}", 36)
        axes.set_title(heading, color=colour, fontweight="bold")
    for unused in grid[len(ok) :]:
        unused.remove()
    return figure
