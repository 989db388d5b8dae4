# %% log_slag right
def log_slag(concrete):
    concrete["slag"] += 1
    return np.log10(concrete["slag"])


# %% log_slag wrong: no finite value
def log_slag(concrete):
    return np.log(concrete["slag"].where(concrete["slag"] > 0))


# %% log_slag leak: learns from the whole table
def log_slag(concrete):
    logs = np.log1p(concrete["slag"])
    return logs - logs.mean()


# %% cement_share right
def cement_share(concrete):
    binder = concrete[["cement", "slag", "fly_ash"]].sum(axis=1)
    return concrete.assign(share=100 * concrete["cement"] / binder)


# %% cement_share leak: own row's target
def cement_share(concrete):
    return concrete["cement"] / concrete["strength"]


# %% age_curve right
def age_curve():
    from sklearn.preprocessing import SplineTransformer

    return SplineTransformer(n_knots=4, knots="quantile", sparse_output=True)


# %% age_curve right
from sklearn.preprocessing import FunctionTransformer


def age_curve():
    return FunctionTransformer(np.log)


# %% age_curve wrong: runs wild
from sklearn.preprocessing import SplineTransformer


def age_curve():
    return SplineTransformer(extrapolation="continue")


# %% age_curve wrong: does not bend enough
from sklearn.preprocessing import PolynomialFeatures


def age_curve():
    return PolynomialFeatures(2)


# %% age_curve leak: learns from the rows that it is applied to
from sklearn.preprocessing import FunctionTransformer


def age_curve():
    return FunctionTransformer(lambda ages: ages.rank(pct=True))


# %% logs_for_trees right
prediction = "same"


# %% three_features right
def three_features(concrete):
    binder = concrete.eval("cement + slag + fly_ash")
    X = np.log(concrete[["age"]])
    return X.assign(water=np.log(binder / concrete["water"]), fly_ash=concrete["fly_ash"] / binder)


# %% three_features wrong: its R² on new mixes
def three_features(concrete):
    return concrete[["age", "cement", "water"]]


# %% three_features leak: own row's target
def three_features(concrete):
    return concrete[["age", "strength"]]


# %% log_slag right
def log_slag(concrete):
    return np.log(X["slag"] + 1)


# %% log_slag wrong: adds the 1 after the log
def log_slag(concrete):
    return np.log(concrete["slag"]) + 1
