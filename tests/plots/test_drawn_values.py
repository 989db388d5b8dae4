"""What a figure draws is what the numbers say."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import helpers


@pytest.mark.parametrize(
    ("line", "heights"), [("fit", [12, 18]), ("diagonal", [1, 4]), ("zero", [0, 0])]
)
def test_a_scatter_plots_line(line, heights):
    x = np.array([1, 2, 3, 4])
    y = 10 + 2 * x + np.array([1, -1, -1, 1])  # these errors leave the fitted line where it is
    _, drawn = helpers.plots.scatter(x, y, title="", x="", y="", line=line).axes[0].lines
    assert drawn.get_xydata() == approx(np.column_stack([[1, 4], heights]))


def test_the_influence_plot_names_the_row_that_moves_the_fit_most():
    X = pd.DataFrame({"x": [*range(20), 40]}, [*(f"row {i}" for i in range(20)), "far but in line"])
    y = X["x"] + np.random.default_rng(0).normal(0, 0.1, len(X))
    y["row 0"] += 10
    [label] = helpers.check_model(X, y).figure("influence").axes[0].texts
    assert label.get_text() == "row 0"
