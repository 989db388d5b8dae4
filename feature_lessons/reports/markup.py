"""A report's small pictures. Most are HTML, so that the browser sets their text at any width."""

from html import escape

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from helpers.plots.display import amount
from helpers.plots.style import BLUE, GREY, ORANGE, shortened, styled

_CELL = "padding:0.15em 0.4em;border:0"


def ranges(effects: pd.DataFrame, heading: str = "") -> str:
    """A bar from zero to each row's `effect`, and a line from `low` to `high` if it has those."""
    start, end = min(effects.min(axis=None), 0), max(effects.max(axis=None), 0)
    largest = effects["effect"].abs().max()

    def strip(a: float, b: float, look: str) -> str:
        left, width = (100 * x / (end - start or 1) for x in (min(a, b) - start, abs(b - a)))
        return f'<div style="position:absolute;left:{left:.1f}%;width:{width:.1f}%;{look}"></div>'

    rows = []
    for name, row in effects.iterrows():
        colour = BLUE if row["effect"] >= 0 else ORANGE
        drawn = strip(0, row["effect"], f"height:100%;background:{colour}99")
        if "low" in row:
            drawn += strip(row["low"], row["high"], "top:45%;border-top:2px solid")
        rows.append(
            f'<tr><td style="{_CELL};text-align:left;width:38%">{escape(str(name))}</td>'
            f'<td style="{_CELL}"><div style="position:relative;height:1.2em">{drawn}</div></td>'
            f'<td style="{_CELL};text-align:right;width:1%;white-space:nowrap">'
            f"{amount(row['effect'], largest)}</td></tr>"
        )
    title = f"<p><strong>{escape(heading)}</strong></p>" if heading else ""
    return (
        f'{title}<table style="width:100%;max-width:36em;table-layout:auto">{"".join(rows)}</table>'
    )


def shaded(grid: pd.DataFrame) -> str:
    """A table of numbers, blue above zero and orange below, the deeper the larger."""
    largest = float(np.abs(grid.to_numpy()).max()) or 1

    def heads(labels: list[object]) -> str:
        return "".join(f'<th style="{_CELL}">{escape(str(label))}</th>' for label in labels)

    def cell(value: float) -> str:
        colour = f"{BLUE if value > 0 else ORANGE}{int(150 * abs(value) / largest):02X}"
        look = f"{_CELL};text-align:right;background:{colour}"
        return f'<td style="{look}">{amount(value, 10 * largest)}</td>'

    top = f'<th colspan="{grid.shape[1]}" style="{_CELL};text-align:center">'
    rows = [
        f"{heads([''])}{top}{escape(str(grid.columns.name))}</th>",
        heads([grid.index.name, *grid.columns]),
        *(heads([name]) + "".join(map(cell, row)) for name, row in grid.iterrows()),
    ]
    body = "".join(f"<tr>{row}</tr>" for row in rows)
    return f'<div style="overflow-x:auto"><table>{body}</table></div>'


@styled
def effect_curve(effects: pd.DataFrame, *, x: str, y: str) -> Figure:
    """A small curve of `effect` in a band from `low` to `high`, for a page that shows many."""
    figure = Figure((4, 2.3))
    axes = figure.add_axes((0.21, 0.22, 0.75, 0.75))  # fixed margins draw in half the time
    axes.fill_between(effects.index, effects["low"], effects["high"], color=BLUE, alpha=0.2, lw=0)
    axes.axhline(0, color=GREY, lw=0.8)
    axes.plot(effects.index, effects["effect"])
    axes.set(xlabel=shortened(x, 36), ylabel=shortened(y, 24))
    axes.yaxis.set_major_locator(MaxNLocator(4))
    if effects.index.dtype.kind != "M":
        axes.xaxis.set_major_locator(MaxNLocator(4, integer=bool((effects.index % 1 == 0).all())))
    axes.tick_params(labelsize=9)
    return figure
