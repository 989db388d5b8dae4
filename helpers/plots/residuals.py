"""The figure of `check_model`: a panel per check."""

from textwrap import fill
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from scipy.special import ndtri

from .charts import MAX_POINTS, bars, scatter
from .style import BLUE, ORANGE, panels, shortened, styled

if TYPE_CHECKING:
    from ..diagnostics import ModelCheck


def _binned_means(axes: Any, across: pd.Series, up: pd.Series) -> None:
    points = pd.DataFrame({"x": across.to_numpy(), "y": up.to_numpy()})
    bins = points["x"].rank(pct=True) // (1.0001 / np.clip(len(points) // 20, 2, 12))
    means = points.groupby(bins).mean()
    axes.plot(means["x"], means["y"], color="black", lw=1.4, marker=".")


@styled
def model_checks(check: "ModelCheck") -> Figure:
    ok, rows, ordered = check.table["ok"], check.rows, check.autocorrelation is not None
    failed = list(ok.index[~ok])
    title = f"Look again at: {', '.join(failed)}" if failed else "The model passes every check"
    figure, grid = panels(title, 3 + ordered, 2, height=7.6 + 2.4 * ordered)
    target = shortened(check.target, 22)
    predicted, size = rows["predicted"], rows["standardised"].abs() ** 0.5

    def draw(place: int, across: Any, up: Any, x: str, y: str, line: str | None = None) -> None:
        scatter(across, up, title="", x=x, y=y, line=line, axes=grid[place])

    draw(0, predicted, rows["actual"], f"predicted {target}", f"actual {target}", "diagonal")
    draw(1, predicted, rows["residual"], f"predicted {target}", "residual", "zero")
    _binned_means(grid[1], predicted, rows["residual"])
    draw(2, predicted, size, f"predicted {target}", "√|standardised residual|")
    _binned_means(grid[2], predicted, size)
    in_order = np.sort(rows["standardised"].dropna())
    ranks = np.unique(np.linspace(0, len(in_order) - 1, MAX_POINTS).round().astype(int))
    expected = ndtri((ranks + 0.5) / len(in_order))
    draw(3, expected, in_order[ranks], "expected if normal", "standardised residual", "diagonal")
    draw(4, rows["leverage"], rows["cooks_distance"], "leverage", "Cook's distance")
    worst = rows.iloc[np.nanargmax(rows["cooks_distance"])]
    on_right = worst["leverage"] > np.mean(grid[4].get_xlim())
    grid[4].plot(worst["leverage"], worst["cooks_distance"], "o", color=ORANGE, ms=5)
    grid[4].annotate(
        shortened(worst.name, 20),
        (worst["leverage"], worst["cooks_distance"]),
        (-6 if on_right else 6, 0),
        textcoords="offset points",
        ha="right" if on_right else "left",
        va="center",
        fontsize=9,
    )
    largest = check.vif.nlargest(7).rename(lambda name: shortened(name, 18))
    label = "VIF per df" if len(check.vif) <= 7 else "VIF per df (largest 7)"
    bars(
        largest if len(largest) else pd.Series({"none": 1.0}),
        title="",
        x=label,
        digits=1,
        axes=grid[5],
    )
    if check.autocorrelation is not None:
        grid[6].bar(check.autocorrelation.index, check.autocorrelation, color=BLUE)
        grid[6].axhspan(*np.array([-2, 2]) / np.sqrt(len(rows)), color="black", alpha=0.12, lw=0)
        grid[6].set(xlabel="lag (grey: expected by chance)", ylabel="residual correlation")
        grid[7].remove()
    for axes, (name, passed) in zip(grid, ok.items(), strict=False):
        heading = f"{str(name).capitalize()}: {'fine' if passed else 'look again'}"
        axes.set_title(fill(heading, 36), color="black" if passed else ORANGE, fontweight="bold")
    return figure
