"""Charts of tidy tables. Each takes a `title` and axis labels, and draws on `axes` if given."""

from collections.abc import Iterable, Mapping
from itertools import cycle
from math import ceil
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ..arguments import aligned, as_frame
from .style import BLUE, GREY, ORANGE, WIDTH, canvas, shortened, styled, titled

MAX_POINTS = 2_000


def _axes_for(axes: Axes | None, title: str, x: str, y: str, height: float = 3.6) -> Axes:
    if axes is None:
        return canvas(title, x, y, height=height)[1]
    axes.set(title=title, xlabel=x, ylabel=y)
    return axes


def _floats(values: Any) -> pd.DataFrame:
    """Matplotlib can't draw pandas' nullable types, such as Int64."""
    return as_frame(values).astype(float)


def _number(value: float, digits: int) -> str:
    return f"{value:z,.{digits}f}".replace("-", "−")


def _finished(axes: Axes, legend: bool = False) -> Figure:
    figure: Any = axes.figure
    if legend:
        handles, labels = axes.get_legend_handles_labels()
        rows = ceil(len(labels) / max(1, 95 // (max(map(len, labels)) + 8)))
        if not figure.legends:  # panels share the first one
            figure.legend(
                handles, labels, loc="outside lower center", ncols=ceil(len(labels) / rows)
            )
    return figure


@styled
def bars(
    values: pd.Series | pd.DataFrame,
    *,
    title: str,
    x: str,
    y: str = "",
    digits: int = 2,
    highlight: Iterable[Any] = (),
    axes: Axes | None = None,
) -> Figure:
    """Labelled horizontal bars: one per row, or a group per row for a DataFrame."""
    table = _floats(values)
    count, chosen = table.shape[1], table.index.isin(list(highlight))
    axes = _axes_for(axes, title, x, y, 1.3 + 0.3 * (count > 1) + len(table) * (0.1 + 0.19 * count))
    for place, (name, column) in enumerate(table.items()):
        drawn = axes.barh(
            np.arange(len(table)) + 0.8 * (place - (count - 1) / 2) / count,
            column.where(np.isfinite(column), 0),
            0.8 / count,
            label=str(name),
            color=np.where(chosen, ORANGE, BLUE) if count == 1 else None,
        )
        labels = [_number(value, digits) for value in column]
        axes.bar_label(drawn, labels, padding=3, fontsize=9)
    axes.set_yticks(range(len(table)), map(shortened, table.index))
    axes.set_ylim(len(table) - 0.45, -0.55)
    axes.margins(x=0.14)
    axes.grid(axis="y", visible=False)
    return _finished(axes, legend=count > 1)


def _positions(index: pd.Index) -> Any:
    dates = index.to_timestamp() if isinstance(index, pd.PeriodIndex) else index
    return dates.tz_localize(None) if isinstance(dates, pd.DatetimeIndex) else dates


@styled
def lines(
    values: pd.Series | pd.DataFrame,
    *,
    title: str,
    x: str,
    y: str,
    observed: pd.Series | None = None,
    band: Mapping[str, tuple[pd.Series, pd.Series]] | None = None,
    log_x: bool = False,
    axes: Axes | None = None,
) -> Figure:
    """A line per column against the index, over `observed` in grey and a named (low, high) band."""
    table, axes = _floats(values), _axes_for(axes, title, x, y)
    if observed is not None:
        marker = "." if len(observed) <= 150 else ""
        axes.plot(
            _positions(observed.index),
            observed.astype(float),
            color=GREY,
            lw=0.8,
            marker=marker,
            label="observed",
        )
    for name, (low, high) in (band or {}).items():
        limits = low.astype(float), high.astype(float)
        axes.fill_between(_positions(low.index), *limits, color=BLUE, alpha=0.2, lw=0, label=name)
    for (name, column), dashes in zip(table.items(), cycle(["-", "--", "-.", ":"]), strict=False):
        look: dict[str, Any] = {
            "marker": "o" if len(table) <= 15 else "",
            "lw": 1.3 if len(table) > 200 else 1.8,
        }
        axes.plot(_positions(table.index), column, ls=dashes, ms=4, label=shortened(name), **look)
    if log_x:
        axes.set_xscale("log")
        axes.xaxis.set_major_formatter("{x:g}")
        axes.minorticks_off()
    elif pd.api.types.is_integer_dtype(table.index):
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    return _finished(axes, legend=table.shape[1] + (observed is not None) + len(band or {}) > 1)


@styled
def scatter(
    across: Any,
    up: Any,
    *,
    title: str,
    x: str,
    y: str,
    line: str | None = None,
    equal: bool = False,
    axes: Axes | None = None,
) -> Figure:
    """Points, with `line` "fit" (least squares), "diagonal" or "zero". Large inputs are sampled."""
    points = pd.DataFrame({"x": pd.Series(across), "y": aligned(up, across, "up")}).dropna()
    points = points.astype(dict.fromkeys(points.select_dtypes(["number", "bool"]), float))
    shown = points
    if len(points) > MAX_POINTS:
        shown, x = (
            points.sample(MAX_POINTS, random_state=0),
            f"{x}\n(sample of {MAX_POINTS:,} rows)",
        )
    axes = _axes_for(axes, title, x, y, 4.6 if equal else 3.6)
    axes.plot(shown["x"], shown["y"], "o", ms=3.5, mew=0, alpha=0.9 if len(shown) < 100 else 0.5)
    if line is not None:
        ends = np.array([points["x"].min(), points["x"].max()])
        if line == "fit":
            heights = np.polynomial.Polynomial.fit(points["x"], points["y"], 1)(ends)
        else:
            heights = ends if line == "diagonal" else np.zeros(2)
        axes.plot(ends, heights, color=ORANGE, lw=1.6)
    if equal:
        axes.set_aspect("equal")
    axes.xaxis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10]))
    return _finished(axes)


@styled
def histograms(
    values: pd.Series | pd.DataFrame,
    *,
    title: str,
    x: str,
    y: str,
    marks: Mapping[str, float] | None = None,
    axes: Axes | None = None,
) -> Figure:
    """A histogram per column on shared bins, and a labelled vertical line per mark."""
    table, axes = _floats(values), _axes_for(axes, title, x, y)
    bins = np.histogram_bin_edges(table.stack().dropna(), 30)
    for name, column in table.items():
        label = str(name) if table.shape[1] > 1 else None
        axes.stairs(np.histogram(column.dropna(), bins)[0], bins, fill=True, alpha=0.6, label=label)
    axes.yaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    for (name, value), dashes in zip((marks or {}).items(), cycle(["-", "--", ":"]), strict=False):
        axes.axvline(value, color="black", ls=dashes, lw=1.5, label=name)
    return _finished(axes, legend=table.shape[1] > 1 or bool(marks))


@styled
def heatmap(matrix: pd.DataFrame, *, title: str, scale: str = "correlation, r") -> Figure:
    """A matrix with its numbers written in, orange below zero and purple above."""
    import seaborn

    matrix = _floats(matrix).rename(index=shortened, columns=shortened)
    figure, axes = canvas(title, "", "", height=2.4 + 0.32 * len(matrix))
    reach = float(np.nanmax(np.abs(matrix)))
    seaborn.heatmap(
        matrix,
        ax=axes,
        cmap="PuOr",
        center=0,
        vmin=-reach if (matrix < 0).any(axis=None) else 0,
        vmax=reach,
        annot=matrix.map(_number, digits=2),
        annot_kws={"size": 9},
        fmt="",
        cbar_kws={"label": scale},
        xticklabels=True,
        yticklabels=True,
    )
    for text, value in zip(axes.texts, matrix.stack().dropna(), strict=True):
        text.set_color("white" if abs(value) > 0.65 * reach else "black")  # seaborn's are faint
    axes.set_xticklabels(matrix.columns, rotation=35, ha="right", rotation_mode="anchor")
    axes.tick_params(axis="y", rotation=0)
    axes.set(xlabel="", ylabel="")
    axes.grid(visible=False)
    return figure


def pair_plot(table: pd.DataFrame, *, title: str) -> Figure:
    """Every pair of numbers as a scatter plot, with each column's histogram on the diagonal."""
    import seaborn
    from matplotlib import pyplot

    # pyplot must start outside our style, or a notebook would lose its later plots with it.
    pyplot.close(pyplot.figure())
    table = _floats(as_frame(table).select_dtypes(["number", "bool"]))
    look = {"plot_kws": {"s": 6, "lw": 0, "alpha": 0.6}, "diag_kws": {"color": GREY, "bins": 12}}
    draw = styled(seaborn.pairplot)
    with pyplot.rc_context({"axes.labelsize": 8, "xtick.labelsize": 8, "ytick.labelsize": 8}):
        figure = draw(table, corner=True, height=WIDTH / table.shape[1], **look).figure
    pyplot.close(figure)
    figure.subplots_adjust(top=0.92)
    return titled(figure, title)
