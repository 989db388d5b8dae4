# %% log_slag right
def log_slag(concrete):
    concrete["slag"] += 1
    return np.log10(concrete["slag"])


# %% log_slag right
def log_slag(concrete):
    return np.log(X["slag"] + 1)


# %% log_slag right
def log_slag(mixes):
    return [np.log1p(kilos) for kilos in mixes.slag]


# %% log_slag hint
def log_slag(concrete):
    return np.log(concrete["slag"] + 1)


# %% log_slag wrong: no finite value
def log_slag(concrete):
    return np.log(concrete["slag"].where(concrete["slag"] > 0))


# %% log_slag wrong: adds the 1 after the log
def log_slag(concrete):
    with np.errstate(divide="ignore"):
        return np.log(concrete["slag"]) + 1


# %% log_slag wrong: leaves out the 1
def log_slag(concrete):
    with np.errstate(divide="ignore"):
        return np.log(concrete["slag"])


# %% log_slag wrong: not the log of one more
def log_slag(concrete):
    return np.log(concrete["slag"] + 0.001)


# %% log_slag wrong: one column of numbers
def log_slag(concrete):
    return np.log(concrete["slag"].mean() + 1)


# %% log_slag leak: learns from the whole table
def log_slag(concrete):
    logs = np.log1p(concrete["slag"])
    return logs - logs.mean()


# %% cement_share right
def cement_share(concrete):
    binder = concrete[["cement", "slag", "fly_ash"]].sum(axis=1)
    return concrete.assign(share=100 * concrete["cement"] / binder)


# %% cement_share right
def cement_share(concrete):
    return concrete["cement"] / binder


# %% cement_share right
def cement_share(table):
    cement, slag, ash = table[["cement", "slag", "fly_ash"]].to_numpy().T
    return cement / (cement + slag + ash)


# %% cement_share right
def cement_share(concrete):
    return (concrete["cement"] / concrete.eval("cement + slag + fly_ash")).round(3)


# %% cement_share hint
def cement_share(concrete):
    return concrete["cement"] / sum([concrete["cement"], concrete["slag"], concrete["fly_ash"]])


# %% cement_share wrong: upside down
def cement_share(concrete):
    return binder / concrete["cement"]


# %% cement_share wrong: in brackets
def cement_share(concrete):
    return concrete["cement"] / concrete["cement"] + concrete["slag"] + concrete["fly_ash"]


# %% cement_share wrong: whole mix
def cement_share(concrete):
    return concrete["cement"] / X.drop(columns="age").sum(axis=1)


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


# %% age_curve right
def age_curve():
    return make_pipeline(cap, log, cubic)


# %% age_curve hint
def age_curve():
    return make_pipeline(FunctionTransformer(np.log), SplineTransformer())


# %% age_curve wrong: runs wild
from sklearn.preprocessing import SplineTransformer


def age_curve():
    return SplineTransformer(extrapolation="continue")


# %% age_curve wrong: runs wild
def age_curve():
    return shapes["cubic in log age"]


# %% age_curve wrong: does not bend enough
def age_curve():
    return capped_cubic


# %% age_curve wrong: does not bend enough
from sklearn.preprocessing import PolynomialFeatures


def age_curve():
    return PolynomialFeatures(2)


# %% age_curve wrong: the transformer alone
def age_curve():
    return with_age_as(log)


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


# %% three_features right
def three_features(concrete):
    return built[["age", "ratio"]].assign(share=X["cement"] / binder)


# %% three_features right
def three_features(c):
    glue = c.cement + 0.8 * c.slag + 0.4 * c.fly_ash
    return np.column_stack([np.log(c.age.clip(upper=120)), glue / c.water])


# %% three_features right
def three_features(c):
    glue, days = c.cement + 0.8 * c.slag + 0.5 * c.fly_ash, np.log(c.age.clip(upper=100))
    return [days, np.log(glue / c.water), days * glue / c.water]


# %% three_features hint
def three_features(concrete):
    binder = concrete["cement"] + concrete["slag"] + concrete["fly_ash"]
    two = {"age": np.log(concrete["age"]), "ratio": np.log(concrete["water"] / binder)}
    return pd.DataFrame(two).assign(cement=concrete["cement"] / binder)


# %% three_features wrong: its R² on new mixes
def three_features(concrete):
    return concrete[["age", "cement", "water"]]


# %% three_features wrong: you return 9 columns
def three_features(concrete):
    return built


# %% three_features leak: own row's target
def three_features(concrete):
    return concrete[["age", "strength"]]


# %% three_features leak: strengths beforehand
def three_features(concrete):
    return strength


# %% three_features leak: strengths beforehand
def three_features(concrete):
    return built[["age", "ratio"]].assign(mix=strength.groupby(mixes).transform("mean"))


# %% three_features leak: strengths beforehand
fitted = splines.fit(built, strength)


def three_features(concrete):
    ratio = np.log(concrete["water"] / concrete.eval("cement + slag + fly_ash"))
    return fitted.predict(concrete[list(X)].assign(age=np.log(concrete["age"]), ratio=ratio))
