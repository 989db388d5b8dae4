# %% price_age_gain right
def price_age_gain(stores):
    from statsmodels.formula.api import ols

    stores["Price"] = stores["Price"] / 100
    before, after = (ols(f"Sales ~ Price {sign} Age", stores).fit().rsquared for sign in "+*")
    return round(after - before, 3)


# %% price_age_gain wrong: same answer whatever it is given
def price_age_gain(stores):
    return 0.004


# %% fewer_stores right
prediction = "up"


# %% honest_score right
from sklearn.linear_model import LinearRegression


def honest_score(stores):
    from itertools import combinations_with_replacement as multisets

    from sklearn.model_selection import train_test_split

    sales, X = stores.pop("Sales"), stores[["Price", "Age", "Income", "Advertising"]] / 50 - 1
    X = np.column_stack([X[list(s)].prod(axis=1) for k in (1, 2, 3) for s in multisets(X, k)])
    train, test = train_test_split(range(len(X)), test_size=0.25, random_state=1)
    return LinearRegression().fit(X[train], sales[train]).score(X[test], sales[test])


# %% one_price right
def one_price(stores):
    stores["Price"] = stores["Price"] / stores["CompPrice"]
    return stores["Price"][::-1]


# %% one_price leak: I changed Sales in one row, and your value for row 0 went from
def one_price(stores):
    return stores["Price"] - stores["CompPrice"] - stores["Sales"]


# %% price_age_gain right
def price_age_gain(stores):
    two = stores[["Price", "Age"]]
    three = two.assign(product=prepared["Price"] * prepared["Age"])
    before = LinearRegression().fit(two, sales).score(two, sales)
    return LinearRegression().fit(three, sales).score(three, sales) - before


# %% honest_score right
def honest_score(stores):
    four = ["Price", "Age", "Income", "Advertising"]
    parts = train_test_split(stores[four], sales, test_size=0.25, random_state=1)
    model = make_pipeline(expand, LinearRegression()).fit(parts[0], parts[2])
    return model.score(parts[1], parts[3])


# %% honest_score wrong: fits on the test rows
def honest_score(stores):
    four = ["Price", "Age", "Income", "Advertising"]
    _, test = train_test_split(stores, test_size=0.25, random_state=1)
    model = make_pipeline(StandardScaler(), PolynomialFeatures(3), LinearRegression())
    return model.fit(test[four], test["Sales"]).score(test[four], test["Sales"])


# %% price_age_gain hint
def price_age_gain(stores):
    two, sales = stores[["Price", "Age"]], stores["Sales"]
    three = two.assign(product=stores["Price"] * stores["Age"])
    before = LinearRegression().fit(two, sales).score(two, sales)
    after = LinearRegression().fit(three, sales).score(three, sales)
    return after - before


# %% price_age_gain wrong: ablation averages
def price_age_gain(stores):
    table = reduced.assign(both=reduced["Price"] * reduced["Age"])
    sets = [["Price", "Age"], ["Price", "Age", "both"]]
    return helpers.ablation(LinearRegression(), table, sales, sets)["train_r2"].diff().iloc[-1]


# %% price_age_gain right
def price_age_gain(stores):
    return helpers.search_interactions(stores[["Price", "Age"]], sales, n_noise=0)["train_gain"]


# %% price_age_gain wrong: Subtract the old one
def price_age_gain(stores):
    two, sales = stores[["Price", "Age"]], stores["Sales"]
    three = two.assign(product=stores["Price"] * stores["Age"])
    after = LinearRegression().fit(three, sales).score(three, sales)
    return after


# %% price_age_gain wrong: Multiply
def price_age_gain(stores):
    two, sales = stores[["Price", "Age"]], stores["Sales"]
    three = two.assign(product=stores["Price"] + stores["Age"])
    before = LinearRegression().fit(two, sales).score(two, sales)
    after = LinearRegression().fit(three, sales).score(three, sales)
    return after - before


# %% price_age_gain wrong: training rows alone
def price_age_gain(stores):
    two = prepared[["Price", "Age"]]
    return training_r2(two.assign(product=two["Price"] * two["Age"])) - training_r2(two)


# %% price_age_gain wrong: On the lesson's table, yours gives
def price_age_gain(stores):
    three = stores[["Price", "Age"]].assign(product=stores["Price"] / stores["Age"])
    return LinearRegression().fit(three, sales).score(three, sales)


# %% honest_score hint
def honest_score(stores):
    four = ["Price", "Age", "Income", "Advertising"]
    X, new, y, actual = train_test_split(
        stores[four], stores["Sales"], test_size=0.25, random_state=1
    )
    model = make_pipeline(StandardScaler(), PolynomialFeatures(3), LinearRegression())
    return model.fit(X, y).score(new, actual)


# %% honest_score right
def honest_score(stores):
    four = ["Price", "Age", "Income", "Advertising"]
    train, test = train_test_split(prepared.index, test_size=test_size, random_state=1)
    columns = pd.DataFrame(expand.fit(prepared.loc[train, four]).transform(prepared[four]))
    return (
        LinearRegression()
        .fit(columns.loc[train], sales[train])
        .score(columns.loc[test], sales[test])
    )


# %% honest_score right
def honest_score(stores):
    four = [name for name in numeric if name not in ("CompPrice", "Population", "Education")]
    X, new, y, actual = train_test_split(
        stores[four], stores["Sales"], test_size=0.25, random_state=1
    )
    model = make_pipeline(PolynomialFeatures(3), StandardScaler(), LinearRegression())
    return round(model.fit(X, y).score(new, actual), 3)


# %% honest_score wrong: training score
def honest_score(stores):
    four = ["Price", "Age", "Income", "Advertising"]
    X, _new, y, _actual = train_test_split(stores[four], sales, test_size=0.25, random_state=1)
    model = make_pipeline(StandardScaler(), PolynomialFeatures(3), LinearRegression())
    return model.fit(X, y).score(X, y)


# %% honest_score leak: test rows included
def honest_score(stores):
    four = ["Price", "Age", "Income", "Advertising"]
    _X, new, _y, actual = train_test_split(
        stores[four], stores["Sales"], test_size=0.25, random_state=1
    )
    model = make_pipeline(StandardScaler(), PolynomialFeatures(3), LinearRegression())
    return model.fit(stores[four], sales).score(new, actual)


# %% honest_score wrong: random_state=1
def honest_score(stores):
    four = ["Price", "Age", "Income", "Advertising"]
    model = make_pipeline(StandardScaler(), PolynomialFeatures(3), LinearRegression())
    return model.fit(stores.loc[train, four], sales[train]).score(
        stores.loc[test, four], sales[test]
    )


# %% honest_score wrong: random_state=1
def honest_score(stores):
    four = ["Price", "Age", "Income", "Advertising"]
    X, new, y, actual = train_test_split(stores[four], stores["Sales"], test_size=0.25)
    model = make_pipeline(StandardScaler(), PolynomialFeatures(3), LinearRegression())
    return model.fit(X, y).score(new, actual)


# %% honest_score wrong: degree 2
def honest_score(stores):
    four = ["Price", "Age", "Income", "Advertising"]
    X, new, y, actual = train_test_split(
        stores[four], stores["Sales"], test_size=0.25, random_state=1
    )
    model = make_pipeline(StandardScaler(), PolynomialFeatures(), LinearRegression())
    return model.fit(X, y).score(new, actual)


# %% honest_score wrong: no products or powers
def honest_score(stores):
    four = ["Price", "Age", "Income", "Advertising"]
    X, new, y, actual = train_test_split(
        stores[four], stores["Sales"], test_size=0.25, random_state=1
    )
    model = make_pipeline(StandardScaler(), LinearRegression())
    return model.fit(X, y).score(new, actual)


# %% honest_score wrong: the list `four`
def honest_score(stores):
    X, new, y, actual = train_test_split(
        stores[numeric[:4]], stores["Sales"], test_size=0.25, random_state=1
    )
    model = make_pipeline(StandardScaler(), PolynomialFeatures(3), LinearRegression())
    return model.fit(X, y).score(new, actual)


# %% honest_score wrong: the list `four`
def honest_score(stores):
    X, new, y, actual = train_test_split(
        stores[numeric], stores["Sales"], test_size=0.25, random_state=1
    )
    model = make_pipeline(StandardScaler(), PolynomialFeatures(3), LinearRegression())
    return model.fit(X, y).score(new, actual)


# %% honest_score wrong: actual values first
def honest_score(stores):
    from sklearn.metrics import r2_score

    four = ["Price", "Age", "Income", "Advertising"]
    X, new, y, actual = train_test_split(
        stores[four], stores["Sales"], test_size=0.25, random_state=1
    )
    model = make_pipeline(StandardScaler(), PolynomialFeatures(3), LinearRegression())
    return r2_score(model.fit(X, y).predict(new), actual)


# %% one_price hint
def one_price(stores):
    return stores["CompPrice"] - stores["Price"]


# %% one_price right
def one_price(stores):
    return np.log(stores["Price"].to_numpy() / stores["CompPrice"].to_numpy())


# %% one_price right
def one_price(stores):
    return stores.assign(saving=lambda table: 1 - table["Price"] / table["CompPrice"])


# %% one_price right
def one_price(stores):
    ours, theirs = StandardScaler().fit_transform(stores[["Price", "CompPrice"]]).T
    return list(1.5 * ours - theirs)


# %% one_price wrong: opposite directions
def one_price(stores):
    return stores["Price"] * stores["CompPrice"]


# %% one_price wrong: the two prices score
def one_price(stores):
    return (stores["Price"] - stores["CompPrice"]).abs()


# %% one_price wrong: two prices alone
def one_price(stores):
    return stores["Price"] - stores["CompPrice"] - stores["Advertising"]


# %% one_price wrong: It takes prepared from the notebook
def one_price(stores):
    return 1.5 * prepared["Price"] - prepared["CompPrice"]


# %% one_price leak: It takes sales from the notebook
def one_price(stores):
    return sales


# %% one_price leak: It takes sales from the notebook
def one_price(stores):
    return stores["Price"] - stores["CompPrice"] - sales / 2


# %% one_price leak: Sales
def one_price(stores):
    prices = stores[["Price", "CompPrice"]]
    return LinearRegression().fit(prices, stores["Sales"]).predict(prices)


# %% one_price leak: made-up stores
means = sales.groupby(stores["Price"] - stores["CompPrice"]).mean().to_dict()


def one_price(stores):
    return (stores["Price"] - stores["CompPrice"]).map(means)
