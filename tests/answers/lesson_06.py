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


# %% tuned_lasso wrong: choose alpha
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


# %% tested_margin leak: Training errors are smaller
from sklearn.linear_model import LinearRegression


def tested_margin(X, y):
    return (y - LinearRegression().fit(X, y).predict(X)).abs().quantile(0.8)


# %% tested_margin wrong: sizes of the errors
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


# %% adjusted_r2 hint
def adjusted_r2(X, y):
    r2 = ols(X, y).rsquared
    n, k = X.shape
    return 1 - (1 - r2) * (n - 1) / (n - k - 1)


# %% adjusted_r2 right
def adjusted_r2(X, y):
    design = np.column_stack([X, np.ones(len(X))])
    [squares] = np.linalg.lstsq(design, y)[1]
    return 1 - squares / (len(y) - design.shape[1]) / y.var()


# %% adjusted_r2 right
def adjusted_r2(X, y):
    return ols(features, crew).rsquared_adj


# %% adjusted_r2 right
def adjusted_r2(X, y):
    r2 = ols(X, crew).rsquared
    n, k = X.shape
    return 1 - (1 - r2) * (n - 1) / (n - k - 1)


# %% adjusted_r2 wrong: subtract it from 1
def adjusted_r2(X, y):
    r2 = ols(X, y).rsquared
    n, k = X.shape
    return (1 - r2) * (n - 1) / (n - k - 1)


# %% adjusted_r2 wrong: unexplained share
def adjusted_r2(X, y):
    r2 = ols(X, y).rsquared
    n, k = X.shape
    return 1 - r2 * (n - 1) / (n - k - 1)


# %% adjusted_r2 wrong: upside down
def adjusted_r2(X, y):
    r2 = ols(X, y).rsquared
    n, k = X.shape
    return 1 - (1 - r2) * (n - k - 1) / (n - 1)


# %% adjusted_r2 wrong: brackets
def adjusted_r2(X, y):
    r2 = ols(X, y).rsquared
    n, k = X.shape
    return 1 - (1 - r2) * (n - 1) / n - k - 1


# %% adjusted_r2 wrong: brackets
def adjusted_r2(X, y):
    r2 = ols(X, y).rsquared
    n, k = X.shape
    return 1 - (1 - r2) * n - 1 / n - k - 1


# %% adjusted_r2 wrong: not n - k
def adjusted_r2(X, y):
    r2 = ols(X, y).rsquared
    n, k = X.shape
    return 1 - (1 - r2) * (n - 1) / (n - k)


# %% adjusted_r2 wrong: no intercept
def adjusted_r2(X, y):
    r2 = OLS(y, X).fit().rsquared
    n, k = X.shape
    return 1 - (1 - r2) * (n - 1) / (n - k - 1)


# %% adjusted_r2 wrong: adjusted twice
def adjusted_r2(X, y):
    r2 = ols(X, y).rsquared_adj
    n, k = X.shape
    return 1 - (1 - r2) * (n - 1) / (n - k - 1)


# %% tuned_lasso hint
def tuned_lasso():
    return GridSearchCV(
        make_pipeline(StandardScaler(), Lasso()), {"lasso__alpha": [0.001, 0.01, 0.1, 1, 10]}
    )


# %% tuned_lasso right
def tuned_lasso():
    return GridSearchCV(lasso, {"lasso__alpha": np.logspace(-3, 1, 5)}, cv=folds)


# %% tuned_lasso right
def tuned_lasso():
    search = GridSearchCV(Lasso(), {"alpha": [0.001, 0.01, 0.1, 1, 10]}, cv=KFold(4, shuffle=True))
    return make_pipeline(StandardScaler(), search)


# %% tuned_lasso wrong: does not standardise
def tuned_lasso():
    from sklearn.linear_model import LassoCV

    return LassoCV(alphas=[0.001, 0.01, 0.1, 1, 10])


# %% tuned_lasso wrong: choose alpha
def tuned_lasso():
    return make_pipeline(StandardScaler(), Lasso(0.01))


# %% tuned_lasso leak: choose alpha
def tuned_lasso():
    return tuned.best_estimator_


# %% tuned_lasso wrong: Invalid parameter 'alpha'
def tuned_lasso():
    return GridSearchCV(lasso, {"alpha": [0.001, 0.01, 0.1, 1, 10]})


# %% upper_limit hint
def upper_limit(ships, cabins):
    fit = ols(ships[["cabins"]], ships["crew"])
    return fit.get_prediction([cabins, 1]).summary_frame(alpha=0.1)["obs_ci_upper"]


# %% upper_limit right
def upper_limit(ships, cabins):
    fit = ols(features[["cabins"]], crew)
    return fit.get_prediction([cabins, 1]).summary_frame(alpha=1 - level)["obs_ci_upper"]


# %% upper_limit right
def upper_limit(ships, cabins):
    fit = ols(numbers[["cabins"]], numbers["crew"])
    return fit.get_prediction([cabins, 1]).conf_int(obs=True, alpha=1 - level)[0, 1]


# %% upper_limit wrong: confidence interval
def upper_limit(ships, cabins):
    fit = ols(ships[["cabins"]], crew)
    return fit.get_prediction([cabins, 1]).summary_frame(alpha=0.1)["mean_ci_upper"]


# %% upper_limit wrong: 95% interval
def upper_limit(ships, cabins):
    fit = ols(ships[["cabins"]], ships["crew"])
    return fit.get_prediction([cabins, 1]).summary_frame()["obs_ci_upper"]


# %% upper_limit wrong: share left outside
def upper_limit(ships, cabins):
    fit = ols(ships[["cabins"]], ships["crew"])
    return fit.get_prediction([cabins, 1]).summary_frame(alpha=level)["obs_ci_upper"]


# %% upper_limit wrong: lower end
def upper_limit(ships, cabins):
    fit = ols(ships[["cabins"]], ships["crew"])
    return fit.get_prediction([cabins, 1]).summary_frame(alpha=0.1)["obs_ci_lower"]


# %% upper_limit wrong: at 4 hundred
def upper_limit(ships, cabins):
    fit = ols(features[["cabins"]], crew)
    return fit.get_prediction([10, 1]).summary_frame(alpha=0.1)["obs_ci_upper"]


# %% tested_margin hint
def tested_margin(X, y):
    errors = y - cross_val_predict(LinearRegression(), X, y, cv=folds)
    return errors.abs().quantile(0.8)


# %% tested_margin right
def tested_margin(X, y):
    errors = []
    for known, new in folds.split(X):
        fit = ols(X.iloc[known], y.iloc[known])
        errors += list(abs(y.iloc[new] - fit.predict(X.iloc[new].assign(intercept=1.0))))
    return sorted(errors)[int(0.8 * len(errors))]


# %% tested_margin wrong: 0.8 quantile
def tested_margin(X, y):
    errors = y - cross_val_predict(LinearRegression(), X, y, cv=10)
    return errors.abs().quantile(level)


# %% tested_margin wrong: 0.8 quantile
def tested_margin(X, y):
    errors = y - cross_val_predict(LinearRegression(), X, y, cv=folds)
    return errors.abs().quantile(0.2)


# %% tested_margin wrong: mean error
def tested_margin(X, y):
    errors = y - cross_val_predict(LinearRegression(), X, y, cv=5)
    return errors.abs().mean()


# %% tested_margin wrong: normal curve
def tested_margin(X, y):
    errors = y - cross_val_predict(LinearRegression(), X, y, cv=folds)
    return 1.28 * errors.std()


# %% tested_margin wrong: whole width
def tested_margin(X, y):
    errors = y - cross_val_predict(LinearRegression(), X, y, cv=folds)
    return 2 * errors.abs().quantile(0.8)


# %% tested_margin wrong: np.percentile
def tested_margin(X, y):
    errors = y - cross_val_predict(LinearRegression(), X, y, cv=folds)
    return np.percentile(errors.abs(), 0.8)


# %% tested_margin wrong: covers
def tested_margin(X, y):
    errors = y - cross_val_predict(LinearRegression(), X, y, cv=folds)
    return (errors**2).quantile(0.8)


# %% tested_margin leak: Training errors
def tested_margin(X, y):
    return ols(X, y).resid.abs().quantile(0.8)


# %% tested_margin wrong: It takes crew and features
def tested_margin(X, y):
    return (crew - cross_val_predict(LinearRegression(), features, crew)).abs().quantile(0.8)
