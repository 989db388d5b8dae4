# %% years_since_work right
def years_since_work(houses):
    return houses.eval("year_sold - year_remodelled")


# %% years_since_work right
def years_since_work(houses):
    return houses["year_sold"].to_numpy() - houses["year_remodelled"].to_numpy()


# %% years_since_work right
def years_since_work(houses):
    return [
        sold - work for sold, work in zip(houses.year_sold, houses.year_remodelled, strict=True)
    ]


# %% years_since_work hint
def years_since_work(houses):
    return houses["year_sold"] - houses["year_remodelled"]


# %% years_since_work wrong: the age of the house
def years_since_work(houses):
    return houses["year_sold"] - houses["year_built"]


# %% years_since_work wrong: wrong way round
def years_since_work(houses):
    return houses["year_remodelled"] - houses["year_sold"]


# %% years_since_work wrong: from 2010
def years_since_work(houses):
    return 2010 - houses["year_remodelled"]


# %% years_since_work leak: I changed the other rows
def years_since_work(houses):
    return houses["year_sold"].mean() - houses["year_remodelled"]


# %% ridge_and_units right
prediction = "lower"


# %% within_a_tenth right
def within_a_tenth(actual, predicted):
    return (predicted / actual).between(0.9, 1.1).mean()


# %% within_a_tenth right
def within_a_tenth(actual, predicted):
    return np.mean(np.abs(predicted / actual - 1) < 0.1)


# %% within_a_tenth right
def within_a_tenth(actual, predicted):
    return sum(abs(a - p) <= 0.1 * a for a, p in zip(actual, predicted, strict=True)) / len(actual)


# %% within_a_tenth hint
def within_a_tenth(actual, predicted):
    return ((actual - predicted).abs() < actual / 10).mean()


# %% within_a_tenth wrong: size of the miss
def within_a_tenth(actual, predicted):
    return (actual - predicted < 0.1 * actual).mean()


# %% within_a_tenth wrong: a count
def within_a_tenth(actual, predicted):
    return ((actual - predicted).abs() < actual / 10).sum()


# %% within_a_tenth wrong: tenth of the prediction
def within_a_tenth(actual, predicted):
    return (actual / predicted).between(0.9, 1.1).mean()


# %% price_model right
def price_model():
    from sklearn.compose import TransformedTargetRegressor
    from sklearn.ensemble import HistGradientBoostingRegressor
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import FunctionTransformer

    numbers = FunctionTransformer(lambda X: X[["area", "quality", "year_built", "lot_area"]])
    model = make_pipeline(numbers, HistGradientBoostingRegressor(max_iter=30, learning_rate=0.2))
    return TransformedTargetRegressor(model, func=np.log, inverse_func=np.exp)


# %% price_model right
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression
from sklearn.compose import make_column_transformer
from sklearn.pipeline import make_pipeline


def line(numbers, labels=None):
    pairs = [(numbers, ["area", "quality"]), (labels or "drop", ["building_type"])]
    return make_pipeline(make_column_transformer(*pairs), LinearRegression())


def price_model():
    return line(SimpleImputer())


# %% price_model right
from sklearn.compose import make_column_transformer
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OrdinalEncoder, TargetEncoder


def price_model():
    columns = make_column_transformer(
        (SimpleImputer(), ["PID", "area", "year_built"]),
        (TargetEncoder(target_type="continuous"), ["neighbourhood"]),
        (OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=-1), ["exterior"]),
    )
    return make_pipeline(columns, ExtraTreesRegressor(10, min_samples_leaf=3))


# %% price_model hint
def price_model():
    return model_on([*chosen, "zoning"], curves)


# %% price_model wrong: a gap in area raises
from sklearn.linear_model import LinearRegression
from sklearn.compose import make_column_transformer
from sklearn.pipeline import make_pipeline


def line(numbers, labels=None):
    pairs = [(numbers, ["area", "quality"]), (labels or "drop", ["building_type"])]
    return make_pipeline(make_column_transformer(*pairs), LinearRegression())


def price_model():
    return line("passthrough")


# %% price_model wrong: building_type raises: Found unknown categories
from sklearn.preprocessing import OneHotEncoder
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression
from sklearn.compose import make_column_transformer
from sklearn.pipeline import make_pipeline


def line(numbers, labels=None):
    pairs = [(numbers, ["area", "quality"]), (labels or "drop", ["building_type"])]
    return make_pipeline(make_column_transformer(*pairs), LinearRegression())


def price_model():
    return line(SimpleImputer(), OneHotEncoder())


# %% price_model wrong: a gap in area multiplies
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression
from sklearn.compose import make_column_transformer
from sklearn.pipeline import make_pipeline


def line(numbers, labels=None):
    pairs = [(numbers, ["area", "quality"]), (labels or "drop", ["building_type"])]
    return make_pipeline(make_column_transformer(*pairs), LinearRegression())


def price_model():
    return line(SimpleImputer(strategy="constant", fill_value=-9999))


# %% price_model wrong: does not predict in dollars
from sklearn.compose import TransformedTargetRegressor
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression
from sklearn.compose import make_column_transformer
from sklearn.pipeline import make_pipeline


def line(numbers, labels=None):
    pairs = [(numbers, ["area", "quality"]), (labels or "drop", ["building_type"])]
    return make_pipeline(make_column_transformer(*pairs), LinearRegression())


def a_line():
    return line(SimpleImputer())


def price_model():
    return TransformedTargetRegressor(
        a_line(), func=np.log, inverse_func=lambda y: y, check_inverse=False
    )


# %% price_model wrong: does not end in a regressor
from sklearn.impute import SimpleImputer


def price_model():
    return SimpleImputer()


# %% price_model leak: looks the prices up
from sklearn.preprocessing import FunctionTransformer
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline


def price_model():
    prices = helpers.load_dataset("ames").set_index("PID")[["price"]]
    return make_pipeline(FunctionTransformer(lambda X: prices.loc[X["PID"]]), LinearRegression())


# %% price_model leak: learns from the rows that it is applied to
from sklearn.preprocessing import FunctionTransformer
from sklearn.linear_model import LinearRegression
from sklearn.compose import make_column_transformer
from sklearn.pipeline import make_pipeline


def line(numbers, labels=None):
    pairs = [(numbers, ["area", "quality"]), (labels or "drop", ["building_type"])]
    return make_pipeline(make_column_transformer(*pairs), LinearRegression())


def price_model():
    return line(FunctionTransformer(lambda X: (X - X.mean()).fillna(0)))


# %% price_model leak: beforehand
means = price.groupby(X["neighbourhood"]).mean().to_dict()


def price_model():
    from sklearn.impute import SimpleImputer
    from sklearn.linear_model import LinearRegression
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import FunctionTransformer

    def built(houses):
        return houses[["area", "quality"]].assign(local=houses["neighbourhood"].map(means))

    return make_pipeline(FunctionTransformer(built), SimpleImputer(), LinearRegression())


# %% price_model leak: beforehand
from sklearn.preprocessing import TargetEncoder

blocks = TargetEncoder(target_type="continuous").fit(X[["PID"]] // 1000, price)


def price_model():
    from sklearn.impute import SimpleImputer
    from sklearn.linear_model import LinearRegression
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import FunctionTransformer

    def built(houses):
        return houses[["area", "quality"]].assign(
            local=blocks.transform(houses[["PID"]] // 1000)[:, 0]
        )

    return make_pipeline(FunctionTransformer(built), SimpleImputer(), LinearRegression())


# %% price_model leak: beforehand
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

means = price.groupby(X["neighbourhood"]).median()


def price_model():
    def built(houses):
        return houses.select_dtypes("number").assign(local=houses["neighbourhood"].map(means))

    return make_pipeline(FunctionTransformer(built), HistGradientBoostingRegressor(max_iter=30))


# %% price_model leak: beforehand
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

means = price.groupby(X["PID"] // 1000).mean()


def price_model():
    def built(houses):
        return houses[["PID", "area", "quality"]].assign(local=(houses["PID"] // 1000).map(means))

    return make_pipeline(FunctionTransformer(built), HistGradientBoostingRegressor(max_iter=30))
