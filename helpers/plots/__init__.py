"""The course's plots. Each function returns a figure; `show` displays it with alt text."""

from .charts import bars, heatmap, histograms, lines, pair_plot, scatter
from .display import show, show_note, show_table
from .style import canvas, panels

__all__ = [
    "bars",
    "canvas",
    "heatmap",
    "histograms",
    "lines",
    "pair_plot",
    "panels",
    "scatter",
    "show",
    "show_note",
    "show_table",
]
