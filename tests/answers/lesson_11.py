# %% label_encoder right
def label_encoder():
    from sklearn.preprocessing import OneHotEncoder

    pool = {"min_frequency": 20, "handle_unknown": "infrequent_if_exist"}
    return OneHotEncoder(sparse_output=False, **pool).set_output(transform="pandas")


# %% label_encoder right
def label_encoder():
    return encoder.set_params(min_frequency=20)


# %% label_encoder right
def label_encoder():
    pooled = OneHotEncoder(min_frequency=20, handle_unknown="infrequent_if_exist", drop="first")
    return make_column_transformer((pooled, ["neighbourhood"]))


# %% label_encoder hint
def label_encoder():
    return OneHotEncoder(min_frequency=20, handle_unknown="infrequent_if_exist")


# %% label_encoder wrong: do not share one pool
from sklearn.preprocessing import OneHotEncoder


def label_encoder():
    return OneHotEncoder(min_frequency=20, handle_unknown="ignore")


# %% label_encoder wrong: unknown categories
from sklearn.preprocessing import OneHotEncoder


def label_encoder():
    return OneHotEncoder(min_frequency=20)


# %% label_encoder wrong: fewer than 20
def label_encoder():
    return encoder


# %% label_encoder wrong: fewer than 20
def label_encoder():
    return OneHotEncoder(min_frequency=50, handle_unknown="infrequent_if_exist")


# %% label_encoder wrong: do not share one pool
from sklearn.preprocessing import FunctionTransformer


def label_encoder():
    return FunctionTransformer(pd.get_dummies)


# %% label_encoder leak: learns from the rows that it is applied to
from sklearn.preprocessing import FunctionTransformer


def pooled(table):
    names = table["neighbourhood"]
    return pd.get_dummies(names).mul(names.map(names.value_counts()) >= 20, axis=0)


def label_encoder():
    return FunctionTransformer(pooled)


# %% basement_steps right
def basement_steps(houses):
    houses["steps"] = pd.Index(["Po", "Fa", "TA", "Gd", "Ex"]).get_indexer(houses.basement_quality)
    return houses


# %% basement_steps right
def basement_steps(houses):
    return X["basement_quality"].map({"Po": 1, "Fa": 2, "TA": 3, "Gd": 4, "Ex": 5}).fillna(0)


# %% basement_steps right
def basement_steps(houses):
    grades = ["none", "Po", "Fa", "TA", "Gd", "Ex"]
    return OrdinalEncoder(categories=[grades]).fit_transform(
        houses[["basement_quality"]].fillna("none")
    )


# %% basement_steps hint
def basement_steps(houses):
    steps = {"Po": 1, "Fa": 2, "TA": 3, "Gd": 4, "Ex": 5}
    return houses["basement_quality"].map(steps).fillna(0)


# %% basement_steps wrong: a typical one
def basement_steps(houses):
    return houses["basement_quality"].map({"Po": 1, "Fa": 2, "TA": 3, "Gd": 4, "Ex": 5}).fillna(3)


# %% basement_steps wrong: should be numbers
def basement_steps(houses):
    steps = {"Po": 1, "Fa": 2, "TA": 3, "Gd": 4, "Ex": 5}
    return houses["basement_quality"].map(steps).astype(object).fillna("none")


# %% basement_steps wrong: in equal steps
def basement_steps(houses):
    return houses["basement_quality"].astype("category").cat.codes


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


# %% local_price right
def local_price(houses):
    fold = np.random.default_rng().integers(5, size=len(houses))
    logs, result = np.log(houses["price"]), pd.Series(np.nan, houses.index)
    for k in range(5):
        means = logs[fold != k].groupby(houses["neighbourhood"]).mean()
        result[fold == k] = houses["neighbourhood"].map(means).fillna(logs[fold != k].mean())
    return result


# %% local_price right
def local_price(houses):
    logs = np.log(houses["price"])
    earlier = logs.groupby(houses["neighbourhood"]).transform(
        lambda own: own.shift().expanding().mean()
    )
    return earlier.fillna(12)


# %% local_price right
def local_price(sales):
    model = make_pipeline(one_hot, LinearRegression())
    return cross_val_predict(model, sales[["neighbourhood"]], np.log(sales.price), cv=folds)


# %% local_price hint
def local_price(houses):
    return TargetEncoder().fit_transform(houses[["neighbourhood"]], np.log(houses["price"]))


# %% local_price wrong: mirrors its price
def local_price(houses):
    y = np.log(houses["price"])
    groups = y.groupby(houses["neighbourhood"])
    return ((groups.transform("sum") - y) / (groups.transform("size") - 1)).fillna(12)


# %% local_price wrong: in dollars
def local_price(houses):
    encoder = TargetEncoder(target_type="continuous", cv=folds)
    return encoder.fit_transform(houses[["neighbourhood"]], houses["price"])


# %% local_price wrong: It takes log_price from the notebook
def local_price(houses):
    return TargetEncoder(cv=folds).fit_transform(houses[["neighbourhood"]], log_price)


# %% local_price leak: own row's target
def local_price(houses):
    return np.log(houses["price"]).groupby(houses["neighbourhood"]).transform("mean")


# %% local_price leak: beforehand
means = log_price.groupby(houses["neighbourhood"]).mean().to_dict()


def local_price(houses):
    return houses["neighbourhood"].map(means)


# %% local_price leak: beforehand
encoder = TargetEncoder(target_type="continuous").fit(houses[["neighbourhood"]], log_price)


def local_price(houses):
    return encoder.transform(houses[["neighbourhood"]])


# %% local_price leak: own row's target
def local_price(houses):
    labels = houses[["neighbourhood"]]
    return TargetEncoder().fit(labels, np.log(houses["price"])).transform(labels)


# %% local_price leak: does not follow
def local_price(houses):
    return log_price


# %% local_price leak: beforehand
def local_price(houses):
    return log_price.groupby(houses["neighbourhood"]).transform("mean")


# %% is_wagon right
def is_wagon(cars):
    return [bool({"(sw)", "wagon"} & set(name.split())) for name in cars["car name"]]


# %% is_wagon right
def is_wagon(cars):
    return cars["car name"].str.contains(r"\bsw\b|\bwagon").astype(int)


# %% is_wagon right
wagons = cars["car name"].str.contains("wagon") | cars["car name"].str.endswith("(sw)")


def is_wagon(cars):
    return wagons


# %% is_wagon hint
def is_wagon(cars):
    found = cars["car name"].str.contains(r"\(sw\)|wagon")
    print(cars["car name"][found])
    return found


# %% is_wagon wrong: also in "volkswagen"
def is_wagon(cars):
    return cars["car name"].str.contains("sw|wagon")


# %% is_wagon wrong: One wagon has no
def is_wagon(cars):
    return cars["car name"].str.contains("(sw)", regex=False)


# %% is_wagon wrong: Most wagons
def is_wagon(cars):
    return cars["car name"].str.contains("wagon")


# %% is_wagon leak: own row's target
def is_wagon(cars):
    return cars["mpg"] < 20
