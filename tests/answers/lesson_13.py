# %% room_size right
def room_size(houses):
    houses["area"] = houses["area"] / 10.764
    return houses.eval("area / rooms")


# %% room_size leak: own row's target
def room_size(houses):
    return houses["price"] / houses["rooms"]


# %% without_area right
prediction = "same"


# %% three_questions right
def three_questions():
    import helpers

    return helpers.StepwiseSelector(n_features=3)


# %% three_questions wrong: depends on the units
from sklearn.linear_model import LinearRegression
from sklearn.feature_selection import RFE


def three_questions():
    return RFE(LinearRegression(), n_features_to_select=3)


# %% three_questions leak: learns from the rows that it is applied to
from sklearn.preprocessing import FunctionTransformer


def three_questions():
    return FunctionTransformer(lambda X: (X / X.std()).iloc[:, :3])


# %% mean_prediction right
def mean_prediction(model, X, column, value):
    X[column] = value
    return np.mean(model.predict(X))


# %% better_columns right
def better_columns():
    from sklearn.compose import make_column_selector, make_column_transformer
    from sklearn.impute import SimpleImputer
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import OneHotEncoder, SplineTransformer

    curves = make_pipeline(SimpleImputer(), SplineTransformer())
    labels = (OneHotEncoder(handle_unknown="ignore"), make_column_selector(dtype_exclude="number"))
    return make_column_transformer(labels, remainder=curves)


# %% better_columns wrong: cross-validated R² is
from sklearn.preprocessing import SplineTransformer
from sklearn.compose import make_column_transformer


def better_columns():
    return make_column_transformer((SplineTransformer(), ["area"]))


# %% better_columns leak: own row's target
from sklearn.compose import make_column_transformer


def better_columns():
    return make_column_transformer((Uncrossed(target_type="continuous"), ["neighbourhood"]))


# %% better_columns leak: beforehand
from sklearn.preprocessing import FunctionTransformer

means = y.groupby(houses["neighbourhood"]).mean().to_dict()
local = FunctionTransformer(lambda table: table.map(means.get))


def better_columns():
    more = [*numbers, "year_remodelled", "basement_finished"]
    others = [*labels, "sale_condition", "zoning"]
    return make_column_transformer(
        (SplineTransformer(), more), (levels, others), (local, ["neighbourhood"])
    )


# %% better_columns leak: beforehand
from sklearn.preprocessing import FunctionTransformer, TargetEncoder

fitted = TargetEncoder(target_type="continuous").fit(houses[["neighbourhood"]], y)
local = FunctionTransformer(lambda table: fitted.transform(table))


def better_columns():
    more = [*numbers, "year_remodelled", "basement_finished"]
    others = [*labels, "sale_condition", "zoning"]
    return make_column_transformer(
        (SplineTransformer(), more), (levels, others), (local, ["neighbourhood"])
    )


# %% better_columns right
from sklearn.preprocessing import TargetEncoder

local = make_pipeline(TargetEncoder(target_type="continuous"), StandardScaler())


def better_columns():
    more = [*numbers, "year_remodelled", "basement_finished"]
    others = [*labels, "sale_condition", "zoning"]
    return make_column_transformer(
        (SplineTransformer(), more), (levels, others), (local, ["neighbourhood"])
    )
