"""A report's small pictures. Most are HTML, so that the browser sets their text at any width."""

from html import escape

import numpy as np
import pandas as pd
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from helpers import plots
from helpers.arguments import counted
from helpers.plots.style import BLUE, GREY, ORANGE, shortened, styled

from .phrases import number
from .screening import could_be_years

_CELL = "padding:0.15em 0.4em;border:0"
_ASIDE = "opacity:0.7;white-space:nowrap"


def ranges(effects: pd.DataFrame, heading: str = "") -> str:
    """A bar from zero to each row's `effect`, with `low`, `high` and `rows` if it has those."""
    drawn = effects.drop(columns="rows", errors="ignore")
    start, end = min(drawn.min(axis=None), 0), max(drawn.max(axis=None), 0)
    largest = effects["effect"].abs().max()

    def strip(a: float, b: float, look: str) -> str:
        left, width = (100 * x / (end - start or 1) for x in (min(a, b) - start, abs(b - a)))
        return f'<div style="position:absolute;left:{left:.1f}%;width:{width:.1f}%;{look}"></div>'

    rows = []
    for name, row in effects.iterrows():
        colour = BLUE if row["effect"] >= 0 else ORANGE
        bar, label = (
            strip(0, row["effect"], f"height:100%;background:{colour}99"),
            escape(str(name)),
        )
        if "low" in row:
            bar += strip(row["low"], row["high"], "top:45%;border-top:2px solid")
        if "rows" in row:
            label += f' <small style="{_ASIDE}">{counted(int(row["rows"]), "row")}</small>'
        rows.append(
            f'<tr><td style="{_CELL};text-align:left;width:45%">{label}</td>'
            f'<td style="{_CELL}"><div style="position:relative;height:1.2em">{bar}</div></td>'
            f'<td style="{_CELL};text-align:right;width:1%;white-space:nowrap">'
            f"{number(row['effect'], largest)}</td></tr>"
        )
    title = f"<p><strong>{escape(heading)}</strong></p>" if heading else ""
    return (
        f'{title}<table style="width:100%;max-width:36em;table-layout:auto">{"".join(rows)}</table>'
    )


def shaded(grid: pd.DataFrame) -> str:
    """A table of numbers, blue above zero and orange below, the deeper the larger."""
    largest = float(grid.abs().max(axis=None)) or 1
    tight = "padding:0.2em 0.35em;border:0;text-align:center;vertical-align:middle"

    def head(label: object, span: int = 1, weight: str = "normal") -> str:
        look = f"{tight};font-weight:{weight};overflow-wrap:anywhere;min-width:3.5em"
        return f'<th colspan="{span}" style="{look}">{escape(str(label))}</th>'

    def cell(value: float) -> str:
        if np.isnan(value):
            return f'<td style="{tight}"></td>'
        colour = f"{BLUE if value > 0 else ORANGE}{int(150 * abs(value) / largest):02X}"
        return f'<td style="{tight};background:{colour}">{number(value, largest)}</td>'

    rows = [
        head("") + head(grid.columns.name, grid.shape[1], "bold"),
        head(grid.index.name, 1, "bold") + "".join(map(head, grid.columns)),
        *(head(name) + "".join(map(cell, row)) for name, row in grid.iterrows()),
    ]
    body = "".join(f"<tr>{row}</tr>" for row in rows)
    return f'<table style="width:100%;table-layout:auto;font-size:0.82em">{body}</table>'


@styled
def effect_curve(effects: pd.DataFrame, values: pd.Series, *, x: str, y: str) -> Figure:
    """A small curve of `effect` in a band from `low` to `high`, over a histogram of `values`."""
    figure = Figure((3.7, 2.7))
    # Fixed margins draw in half the time.
    below = figure.add_axes((0.24, 0.18, 0.71, 0.15))
    axes = figure.add_axes((0.24, 0.38, 0.71, 0.6), sharex=below)
    axes.fill_between(effects.index, effects["low"], effects["high"], color=BLUE, alpha=0.2, lw=0)
    axes.axhline(0, color=GREY, lw=0.8)
    axes.plot(effects.index, effects["effect"])
    axes.set_ylabel(shortened(y, 20))
    axes.tick_params(labelbottom=False)
    axes.yaxis.set_major_locator(MaxNLocator(4))
    axes.yaxis.set_major_formatter(lambda value, _: f"{round(value, 10):z,.10g}")
    counts, *_ = below.hist(values.dropna(), 30, histtype="stepfilled", color=GREY)
    below.set(xlabel=shortened(x, 36), ylabel="rows")
    below.set_yticks([np.max(counts)], [f"{np.max(counts):,.0f}"])
    below.grid(False)
    if values.dtype.kind == "M":
        below.xaxis.set_major_locator(locator := AutoDateLocator(minticks=2, maxticks=5))
        below.xaxis.set_major_formatter(ConciseDateFormatter(locator, show_offset=False))
    else:
        below.xaxis.set_major_locator(MaxNLocator(3, integer=bool((effects.index % 1 == 0).all())))
        mark = "" if could_be_years(effects.index) else ","
        below.xaxis.set_major_formatter(lambda value, _: f"{round(value, 10):z{mark}.10g}")
    return figure


@styled
def forecast(past: pd.Series, outlook: pd.DataFrame, title: str, x: str) -> Figure:
    """The `past`, and an outlook inside its range, narrow enough to read on a phone."""
    figure = Figure((4.6, 3.2), layout="constrained")
    figure.suptitle(shortened(title, 44), x=0.01, ha="left", fontsize=11, fontweight="bold")
    axes, band = figure.subplots(), {"90% range": (outlook["low"], outlook["high"])}
    x, y = shortened(x), shortened(past.name, 30)
    plots.lines(outlook[["forecast"]], title="", x=x, y=y, observed=past, band=band, axes=axes)
    axes.yaxis.set_major_formatter(lambda value, _: f"{round(value, 10):z,.10g}")
    if past.index.dtype.kind == "M":
        axes.xaxis.set_major_locator(locator := AutoDateLocator(minticks=3, maxticks=7))
        axes.xaxis.set_major_formatter(ConciseDateFormatter(locator))
    return figure
