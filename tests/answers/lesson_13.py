# %% room_size right
def room_size(houses):
    houses["area"] = houses["area"] / 10.764
    return houses.eval("area / rooms")


# %% room_size right
def room_size(houses):
    return X["area"] / X["rooms"]


# %% room_size right
def room_size(table):
    return [area / rooms for area, rooms in zip(table.area, table.rooms, strict=False)]


# %% room_size hint
def room_size(houses):
    return houses["area"] / houses["rooms"]


# %% room_size wrong: upside down
def room_size(houses):
    return houses["rooms"] / houses["area"]


# %% room_size wrong: not the area divided
def room_size(houses):
    return houses["lot_area"] / houses["rooms"]


# %% room_size leak: own row's target
def room_size(houses):
    return houses["price"] / houses["rooms"]


# %% shuffled_in_training right
prediction = "down"


# %% three_questions right
def three_questions():
    import helpers

    return helpers.StepwiseSelector(n_features=3)


# %% three_questions right
from sklearn.feature_selection import SelectKBest, f_regression


def three_questions():
    return SelectKBest(f_regression, k=3)


# %% three_questions right
from sklearn.feature_selection import SelectFromModel
from sklearn.tree import DecisionTreeRegressor


def three_questions():
    return SelectFromModel(DecisionTreeRegressor(max_depth=4), max_features=3, threshold=-np.inf)


# %% three_questions hint
def three_questions():
    return make_pipeline(StandardScaler(), RFE(LinearRegression(), n_features_to_select=3))


# %% three_questions wrong: depends on the units
from sklearn.linear_model import LinearRegression
from sklearn.feature_selection import RFE


def three_questions():
    return RFE(LinearRegression(), n_features_to_select=3)


# %% three_questions wrong: keeps 5 columns
def three_questions():
    return make_pipeline(StandardScaler(), RFE(LinearRegression(), n_features_to_select=questions))


# %% three_questions wrong: blends
from sklearn.decomposition import PCA


def three_questions():
    return make_pipeline(StandardScaler(), PCA(3))


# %% three_questions leak: learns from the rows that it is applied to
from sklearn.preprocessing import FunctionTransformer


def three_questions():
    return FunctionTransformer(lambda X: (X / X.std()).iloc[:, :3])


# %% three_questions leak: beforehand
from sklearn.compose import make_column_transformer


def three_questions():
    return make_column_transformer(("passthrough", list(found["splines"].nlargest(3).index)))


# %% mean_prediction right
def mean_prediction(model, X, column, value):
    X[column] = value
    return np.mean(model.predict(X))


# %% mean_prediction right
def mean_prediction(fitted, rows, name, to):
    return sum(fitted.predict(rows.assign(**{name: to}))) / len(rows)


# %% mean_prediction right
from sklearn.inspection import partial_dependence


def mean_prediction(model, X, column, value):
    curve = partial_dependence(model, X.astype(float), [column], custom_values={column: [value]})
    return curve["average"]


# %% mean_prediction hint
def mean_prediction(model, X, column, value):
    return model.predict(X.assign(**{column: value})).mean()


# %% mean_prediction wrong: never sets the column
def mean_prediction(model, X, column, value):
    copy = X.copy()
    copy[column] = value
    return model.predict(X).mean()


# %% mean_prediction wrong: feature names
def mean_prediction(model, X, column, value):
    return model.predict(X.assign(column=value)).mean()


# %% mean_prediction wrong: one number
def mean_prediction(model, X, column, value):
    return model.predict(X.assign(**{column: value}))


# %% better_columns right
def better_columns():
    from sklearn.compose import make_column_selector, make_column_transformer
    from sklearn.impute import SimpleImputer
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import OneHotEncoder, SplineTransformer

    curves = make_pipeline(SimpleImputer(), SplineTransformer())
    labels = (OneHotEncoder(handle_unknown="ignore"), make_column_selector(dtype_exclude="number"))
    return make_column_transformer(labels, remainder=curves)


# %% better_columns right
from sklearn.preprocessing import TargetEncoder

local = make_pipeline(TargetEncoder(target_type="continuous"), StandardScaler())


def better_columns():
    more = [*numbers, "year_remodelled", "basement_finished"]
    others = [*labels, "sale_condition", "zoning"]
    return make_column_transformer(
        (SplineTransformer(), more), (levels, others), (local, ["neighbourhood"])
    )


# %% better_columns right
from sklearn.preprocessing import FunctionTransformer
from sklearn.preprocessing import TargetEncoder

local = make_pipeline(FunctionTransformer(lambda ids: ids // 1000), TargetEncoder())


def better_columns():
    more = [*numbers, "year_remodelled", "basement_finished"]
    others = [*labels, "sale_condition", "zoning"]
    return make_column_transformer((SplineTransformer(), more), (levels, others), (local, ["PID"]))


# %% better_columns right
local = SplineTransformer(n_knots=30, knots="quantile")


def better_columns():
    more = [*numbers, "year_remodelled", "basement_finished"]
    others = [*labels, "sale_condition", "zoning"]
    return make_column_transformer((SplineTransformer(), more), (levels, others), (local, ["PID"]))


# %% better_columns hint
def better_columns():
    curves = SplineTransformer(), [*numbers, "year_remodelled", "basement_finished"]
    return make_column_transformer(curves, (levels, [*labels, "sale_condition", "zoning"]))


# %% better_columns wrong: cross-validated R² is
from sklearn.preprocessing import SplineTransformer
from sklearn.compose import make_column_transformer


def better_columns():
    return make_column_transformer((SplineTransformer(), ["area"]))


# %% better_columns wrong: cross-validated R² is
def better_columns():
    return parts


# %% better_columns leak: own row's target
from sklearn.preprocessing import TargetEncoder


class Uncrossed(TargetEncoder):
    def fit_transform(self, X, y):
        return self.fit(X, y).transform(X)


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


# %% better_columns leak: beforehand
from sklearn.preprocessing import FunctionTransformer

means = y.groupby(houses["exterior"]).mean()
local = FunctionTransformer(lambda table: table.map(means.get))


def better_columns():
    more = [*numbers, "year_remodelled", "basement_finished"]
    others = [*labels, "sale_condition", "zoning"]
    return make_column_transformer(
        (SplineTransformer(), more), (levels, others), (local, ["exterior"])
    )


# %% better_columns leak: beforehand
from sklearn.preprocessing import FunctionTransformer

means = y.groupby(houses["PID"] // 100).mean()
local = FunctionTransformer(lambda table: (table // 100).map(means.get))


def better_columns():
    more = [*numbers, "year_remodelled", "basement_finished"]
    others = [*labels, "sale_condition", "zoning"]
    return make_column_transformer((SplineTransformer(), more), (levels, others), (local, ["PID"]))


# %% better_columns leak: beforehand
from sklearn.preprocessing import FunctionTransformer

means = y.groupby(houses["PID"] // 100_000).median()
local = FunctionTransformer(lambda table: (table // 100_000).map(means.get))


def better_columns():
    more = [*numbers, "year_remodelled", "basement_finished"]
    others = [*labels, "sale_condition", "zoning"]
    return make_column_transformer((SplineTransformer(), more), (levels, others), (local, ["PID"]))


# %% better_columns leak: beforehand
from sklearn.preprocessing import FunctionTransformer

means = y.groupby([houses["neighbourhood"], houses["quality"]]).mean().to_dict()
local = FunctionTransformer(
    lambda table: np.array([[means.get(tuple(pair), 12)] for pair in table.values])
)


def better_columns():
    more = [*numbers, "year_remodelled", "basement_finished"]
    others = [*labels, "sale_condition", "zoning"]
    return make_column_transformer(
        (SplineTransformer(), more), (levels, others), (local, ["neighbourhood", "quality"])
    )


# %% better_columns leak: beforehand
from sklearn.preprocessing import FunctionTransformer

means = y.groupby(houses["year_built"]).mean()
local = FunctionTransformer(lambda table: table.map(means.get))


def better_columns():
    more = [*numbers, "year_remodelled", "basement_finished"]
    others = [*labels, "sale_condition", "zoning"]
    return make_column_transformer(
        (SplineTransformer(), more), (levels, others), (local, ["year_built"])
    )


# %% better_columns leak: beforehand
from sklearn.preprocessing import FunctionTransformer

per_foot = (price / houses["area"]).groupby(houses["neighbourhood"]).median() / 100
local = FunctionTransformer(lambda table: table.map(per_foot.get))


def better_columns():
    more = [*numbers, "year_remodelled", "basement_finished"]
    others = [*labels, "sale_condition", "zoning"]
    return make_column_transformer(
        (SplineTransformer(), more), (levels, others), (local, ["neighbourhood"])
    )
