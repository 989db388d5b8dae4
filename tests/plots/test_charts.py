import nbformat
import pandas as pd
import pytest
from matplotlib import pyplot
from nbclient import NotebookClient

from helpers import plots

LABELS = {"title": "t", "x": "x", "y": "y"}
CHARTS = {
    "heatmap": lambda t: plots.heatmap(t, title="t"),
    "pair_plot": lambda t: plots.pair_plot(t, title="t"),
    "bars": lambda t: plots.bars(t, **LABELS),
    "lines": lambda t: plots.lines(t, observed=t["a"], band={"b": (t["a"], t["b"])}, **LABELS),
    "histograms": lambda t: plots.histograms(t, **LABELS),
    "scatter": lambda t: plots.scatter(t["a"], t["b"], line="fit", **LABELS),
}


@pytest.mark.parametrize("chart", CHARTS)
def test_nullable_numbers_draw_as_plain_ones(chart):
    plain = pd.DataFrame({"a": [1, 2, None, 4], "b": [2, 1, 3, 5]}, dtype=float)
    first, second = (plots.display.png(CHARTS[chart](t)) for t in (plain, plain.astype("Int64")))
    assert first == second


def test_scatter_pairs_two_series_by_label():
    x = pd.Series([1.0, 2, 3])
    [points] = plots.scatter(x, 10 * x[::-1], **LABELS).axes[0].lines
    assert points.get_xydata().tolist() == [[1, 10], [2, 20], [3, 30]]


def test_a_pair_plot_draws_the_numbers_under_their_own_names_and_is_not_left_open():
    table = pd.DataFrame({"$E^U{$": [1, 2, 4], 7: [5, 3, 9], "label": list("abc")})
    open_before = pyplot.get_fignums()
    figure = plots.pair_plot(table, title="$a^b^c$")
    plots.display.png(figure)  # as mathematics, the name and the title would not parse
    [pair] = [axes for axes in figure.axes if axes.collections]
    assert (pair.get_xlabel(), pair.get_ylabel()) == ("$E^U{$", "7")
    assert pair.collections[0].get_offsets().tolist() == [[1, 5], [2, 3], [4, 9]]
    assert pyplot.get_fignums() == open_before


def test_a_notebook_still_shows_its_own_plots_after_seaborn_has_drawn_ours():
    ours = """
        from helpers import plots
        from pandas import DataFrame
        table = DataFrame({"a": [1, 2], "b": [2, 1]})
        figures = plots.heatmap(table, title="t"), plots.pair_plot(table, title="t")
    """
    cells = [nbformat.v4.new_code_cell(code) for code in (ours, "axes = table.plot()")]
    first, second = NotebookClient(nbformat.v4.new_notebook(cells=cells)).execute().cells
    assert not first.outputs
    assert ["image/png" in output.data for output in second.outputs] == [True]
