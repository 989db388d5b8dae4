import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils import estimator_checks

import helpers

SELECTORS = [helpers.CorrelationPruner(), helpers.VIFPruner(), helpers.StepwiseSelector()]


@pytest.mark.parametrize(
    "selector", [*SELECTORS, helpers.StepwiseSelector("backward", "cv", n_features=1)], ids=repr
)
def test_estimator_checks(selector):
    results = estimator_checks.check_estimator(selector, on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 40
    for check in (
        estimator_checks.check_dataframe_column_names_consistency,
        estimator_checks.check_transformer_get_feature_names_out,
        estimator_checks.check_transformer_get_feature_names_out_pandas,
    ):
        check(type(selector).__name__, selector)


@pytest.mark.parametrize(
    ("selector", "parameter", "poor", "good"),
    [
        (SELECTORS[0], "threshold", 0.3, 0.9),
        (SELECTORS[1], "threshold", 1.2, 5),
        (SELECTORS[2], "n_features", 0, 7),
    ],
)
def test_grid_search_over_a_pipeline_with_factors(carseats, selector, parameter, poor, good):
    key = f"{type(selector).__name__.lower()}__{parameter}"
    pipeline = make_pipeline(clone(selector), helpers.linear_model())
    search = GridSearchCV(pipeline, {key: [poor, good]}, error_score="raise").fit(*carseats)
    assert search.best_params_ == {key: good}


@pytest.mark.parametrize("selector", SELECTORS, ids=repr)
def test_labels_types_and_input_are_left_alone(carseats, selector):
    X, y = (part[::-1] for part in carseats)
    X = X.rename(columns={"Price": 2020})
    before = X.copy()
    result = clone(selector).fit_transform(X, y)
    assert 2020 in result
    pd.testing.assert_frame_equal(result, before[result.columns])
    pd.testing.assert_frame_equal(X, before)


@pytest.mark.parametrize("selector", SELECTORS, ids=repr)
def test_set_output_names_the_columns_of_an_array(ab, selector):
    selector = clone(selector).set_output(transform="pandas")
    result = selector.fit_transform(ab.to_numpy(), ab.sum(axis=1).to_numpy())
    assert result.columns.tolist() == ["x0", "x1"]


def test_numbered_columns_in_another_order_are_refused(ab):
    X = ab.set_axis([2020, 2021], axis=1)
    with pytest.raises(ValueError, match="same order"):
        helpers.VIFPruner().fit(X).transform(X[[2021, 2020]])
