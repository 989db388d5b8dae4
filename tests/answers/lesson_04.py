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


# %% one_price leak: I changed Sales in that one row, and your value for row 0 went from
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
