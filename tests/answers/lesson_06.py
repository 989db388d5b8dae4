# %% adjusted_r2 right
def adjusted_r2(X, y):
    from statsmodels.regression.linear_model import OLS

    X["crew"] = 1
    return round(OLS(y, X).fit().rsquared_adj, 2)


# %% twin_column right
prediction = "above"


# %% tuned_lasso right
def tuned_lasso():
    from sklearn.linear_model import LassoCV

    return helpers.linear_model(LassoCV(alphas=[0.001, 0.01, 0.1, 1, 10], max_iter=10_000))


# %% tuned_lasso wrong: nested R²
def tuned_lasso():
    from sklearn.linear_model import Lasso

    return helpers.linear_model(Lasso(0.1, max_iter=10_000))


# %% upper_limit right
def upper_limit(ships, cabins):
    from scipy.stats import t

    x, crew, n = ships.pop("cabins"), ships.pop("crew"), len(ships)
    line = np.polynomial.Polynomial.fit(x, crew, 1)
    variance = ((crew - line(x)) ** 2).sum() / (n - 2)
    variance *= 1 + 1 / n + (cabins - x.mean()) ** 2 / (n * np.var(x))
    return line(cabins) + t.ppf(0.95, n - 2) * np.sqrt(variance)


# %% tested_margin right
from sklearn.linear_model import LinearRegression


def tested_margin(X, y):
    from sklearn.model_selection import train_test_split

    X, new, y, crew = train_test_split(X, y)
    return np.percentile(abs(crew - LinearRegression().fit(X, y).predict(new)), 80)


# %% tested_margin right
from sklearn.linear_model import LinearRegression


def tested_margin(X, y):
    from sklearn.model_selection import cross_val_predict

    return np.quantile(abs(y - cross_val_predict(LinearRegression(), X, y, cv=10)), 0.8)


# %% tested_margin wrong: Training errors are smaller
from sklearn.linear_model import LinearRegression


def tested_margin(X, y):
    return (y - LinearRegression().fit(X, y).predict(X)).abs().quantile(0.8)


# %% tested_margin wrong: covers
from sklearn.linear_model import LinearRegression


def tested_margin(X, y):
    return (y - LinearRegression().fit(X, y).predict(X)).quantile(0.8)


# %% adjusted_r2 wrong: unexplained share
def adjusted_r2(X, y):
    r2 = ols(X, y).rsquared
    n, k = X.shape
    return r2 * (n - 1) / (n - k - 1)


# %% tuned_lasso wrong: does not standardise
def tuned_lasso():
    return GridSearchCV(Lasso(max_iter=10_000), {"alpha": [0.001, 0.01, 0.1, 1, 10]})


# %% upper_limit right
def upper_limit(ships, cabins):
    frame = ols(ships[["cabins"]], crew).get_prediction([cabins, 1]).summary_frame(alpha=0.1)
    return frame["obs_ci_upper"].iloc[0]


# %% tested_margin wrong: sizes of the errors
def tested_margin(X, y):
    return np.quantile(y - cross_val_predict(LinearRegression(), X, y, cv=folds), 0.8)
