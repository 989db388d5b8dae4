"""The course's plots: one style, a title that states the finding, and your text kept as text.

`bars`, `lines`, `scatter`, `histograms`, `heatmap`, `pair_plot` and `splits` return a Matplotlib
figure, and `canvas` and `panels` start an empty one. In a notebook, `show(figure, alt)`,
`show_table(table)` and `show_note(heading, *paragraphs)` display things.

>>> stores = helpers.load_dataset("carseats")
>>> labels = {"title": "Dearer seats sell less", "x": "price", "y": "sales"}
>>> figure = helpers.plots.scatter(stores["Price"], stores["Sales"], **labels)
>>> figure.savefig("price.png")
"""

from .charts import bars, heatmap, histograms, lines, pair_plot, scatter
from .diagrams import splits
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
    "splits",
]
