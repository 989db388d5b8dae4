import pandas as pd
import pytest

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
