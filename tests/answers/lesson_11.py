# %% label_encoder right
def label_encoder():
    from sklearn.preprocessing import OneHotEncoder

    pool = {"min_frequency": 20, "handle_unknown": "infrequent_if_exist"}
    return OneHotEncoder(sparse_output=False, **pool).set_output(transform="pandas")


# %% label_encoder wrong: do not share one pool
from sklearn.preprocessing import OneHotEncoder


def label_encoder():
    return OneHotEncoder(min_frequency=20, handle_unknown="ignore")


# %% label_encoder wrong: unknown categories
from sklearn.preprocessing import OneHotEncoder


def label_encoder():
    return OneHotEncoder(min_frequency=20)


# %% label_encoder leak: learns from the rows that it is applied to
from sklearn.preprocessing import FunctionTransformer


def label_encoder():
    return FunctionTransformer(pd.get_dummies)


# %% basement_steps right
def basement_steps(houses):
    houses["steps"] = pd.Index(["Po", "Fa", "TA", "Gd", "Ex"]).get_indexer(houses.basement_quality)
    return houses


# %% basement_steps leak: own row's target
def basement_steps(houses):
    return houses.groupby("basement_quality", dropna=False)["price"].transform("mean")


# %% random_codes right
prediction = "nearly half"


# %% local_price right
def local_price(houses):
    y, half = np.log(houses["price"]), houses.index % 2
    means = y.groupby([houses["neighbourhood"], 1 - half]).mean()
    return means.reindex(zip(houses["neighbourhood"], half, strict=True)).fillna(12).to_numpy()


# %% local_price leak: own row's target
def local_price(houses):
    return np.log(houses["price"]).groupby(houses["neighbourhood"]).transform("mean")


# %% local_price wrong: mirrors its price
def local_price(houses):
    y = np.log(houses["price"])
    groups = y.groupby(houses["neighbourhood"])
    return ((groups.transform("sum") - y) / (groups.transform("size") - 1)).fillna(12)


# %% is_wagon right
def is_wagon(cars):
    return [bool({"(sw)", "wagon"} & set(name.split())) for name in cars["car name"]]


# %% is_wagon leak: own row's target
def is_wagon(cars):
    return cars["mpg"] < 20


# %% local_price leak: beforehand
means = log_price.groupby(houses["neighbourhood"]).mean().to_dict()


def local_price(houses):
    return houses["neighbourhood"].map(means)


# %% local_price leak: beforehand
encoder = TargetEncoder(target_type="continuous").fit(houses[["neighbourhood"]], log_price)


def local_price(houses):
    return encoder.transform(houses[["neighbourhood"]])


# %% local_price wrong: in dollars
def local_price(houses):
    encoder = TargetEncoder(target_type="continuous", cv=folds)
    return encoder.fit_transform(houses[["neighbourhood"]], houses["price"])


# %% local_price right
def local_price(houses):
    fold = np.random.default_rng().integers(5, size=len(houses))
    logs, result = np.log(houses["price"]), pd.Series(np.nan, houses.index)
    for k in range(5):
        means = logs[fold != k].groupby(houses["neighbourhood"]).mean()
        result[fold == k] = houses["neighbourhood"].map(means).fillna(logs[fold != k].mean())
    return result
