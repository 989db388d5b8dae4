"""A linear model of a raw table, and what any regressor needs in order to take such a table."""

from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn import pipeline
from sklearn.base import clone
from sklearn.compose import ColumnTransformer
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import LinearRegression
from sklearn.preprocessing import OneHotEncoder, OrdinalEncoder, StandardScaler, TargetEncoder

from ..arguments import aligned, as_frame
from ..fitting.design import Design
from ..fitting.encoder import Encoder
from ..fitting.terms import is_factor, read_term, read_terms

_ENCODERS = (Encoder, ColumnTransformer, OneHotEncoder, OrdinalEncoder, TargetEncoder)


def linear_model(regressor: Any = None) -> "Pipeline":
    """A pipeline that standardises numbers, one-hot encodes factors and fits least squares.

    Use it after a selector, or on any table with labels, gaps or very different units. (On such
    units a bare `LinearRegression` can silently ignore the small columns.) `regressor` takes the
    place of least squares.

    It trains on the complete rows. In a prediction, a gap or an unseen level counts as the average
    training row. Given no columns, it predicts the mean.

    >>> from sklearn.model_selection import cross_val_score
    >>> from sklearn.pipeline import make_pipeline
    >>> stores = helpers.load_dataset("carseats")
    >>> X, y = stores.drop(columns="Sales"), stores["Sales"]
    >>> pipeline = make_pipeline(helpers.StepwiseSelector(), helpers.linear_model())
    >>> print(f"{cross_val_score(pipeline, X, y).mean():.2f}")
    0.86

    A number's coefficient is per standard deviation:

    >>> model = helpers.linear_model().fit(X[["Price", "US"]], y)
    >>> pd.Series(model[-1].coef_, model[:-1].get_feature_names_out()).round(2).to_dict()
    {'Price': -1.29, 'US_No': -0.6, 'US_Yes': 0.6}
    """
    regressor = LinearRegression() if regressor is None else regressor
    return Pipeline(pipeline.make_pipeline(Encoder(standardise=True), regressor).steps)


class Pipeline(pipeline.Pipeline):
    """scikit-learn's pipeline, with `y` matched to `X` by label, and trained on complete rows."""

    def fit(self, X: Any, y: Any = None, **params: Any) -> Self:
        if y is None:
            return super().fit(X, y, **params)
        frame, y = as_frame(X), _matched(y, X)
        targets = [read_term("y", column) for _, column in as_frame(y).items()]
        design = Design([*read_terms(frame), *targets], frame.index)
        design.require_rows(1, "a linear model")
        rows = design.used(np.arange(len(frame)))
        for name in (name for name in params if name.endswith("sample_weight")):
            params[name] = aligned(params[name], X, name).iloc[rows]
        return super().fit(frame.iloc[rows], y.iloc[rows], **params)

    def score(self, X: Any, y: Any = None, sample_weight: Any = None, **params: Any) -> float:
        return super().score(X, _matched(y, X), sample_weight, **params)


def _matched(y: Any, X: Any) -> Any:
    """One target, or a table of several, with a row for each of X's."""
    if np.ndim(y) < 2:
        return aligned(y, X, "y")
    columns = dict(y.items()) if isinstance(y, pd.DataFrame) else dict(enumerate(np.transpose(y)))
    return pd.DataFrame({name: aligned(column, X, "y") for name, column in columns.items()})


def is_plain_least_squares(model: Any) -> bool:
    """Whether the fast least squares of `fitting` can stand in for this model."""
    return type(model) is LinearRegression and model.fit_intercept and not model.positive


def ready_for(model: Any, X: pd.DataFrame) -> Any:
    """A fresh copy of `model` that takes tables like `X`.

    Factors are encoded, unless it has an encoder of its own. A final `LinearRegression` gets
    scaled columns, so that it ignores none.
    """
    if not X.shape[1]:
        return DummyRegressor()
    is_pipeline = isinstance(model, pipeline.Pipeline)
    *steps, (name, last) = clone(model).steps if is_pipeline else [("model", clone(model))]
    if type(last) is LinearRegression:
        steps.append(("_rescale", StandardScaler(with_mean=False)))
    has_encoder = any(isinstance(part, _ENCODERS) for part in model.get_params().values())
    if not has_encoder and any(is_factor(column) for _, column in X.items()):
        steps.insert(0, ("_encode", Encoder()))
    return pipeline.Pipeline([*steps, (name, last)])
