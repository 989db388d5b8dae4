# %% count_pairs right
def count_pairs(table, threshold):
    table = table.corr()
    return sum(abs(table.loc[a, b]) > threshold for a in table for b in table if a < b)


# %% lower_threshold right
prediction = "none"


# %% training_fill right
def training_fill(test, train):
    test["horsepower"] = test["horsepower"].fillna(train["horsepower"].median())
    return test


# %% training_fill right
def training_fill(test, train):
    train.dropna(inplace=True)
    line = np.polynomial.Polynomial.fit(train["weight"], train["horsepower"], 1)
    return test["horsepower"].fillna(test["weight"].map(line))


# %% training_fill leak: learns from the test rows
def training_fill(test, train):
    return test["horsepower"].fillna(pd.concat([test, train])["horsepower"].mean())


# %% training_fill wrong: does not come from the training rows
def training_fill(test, train):
    return test["horsepower"].fillna(104.5)


# %% selection_inside right
from sklearn.linear_model import LinearRegression


def selection_inside(X, y):
    predicted, folds = np.zeros(len(y)), np.arange(len(y)) % 4
    for fold in range(4):
        train, test = folds != fold, folds == fold
        kept = X[train].corrwith(y[train]).abs().nlargest(5).index
        predicted[test] = LinearRegression().fit(X[train][kept], y[train]).predict(X[test][kept])
    return 1 - ((y - predicted) ** 2).mean() / np.var(y)


# %% selection_inside leak: have helped to choose
from sklearn.linear_model import LinearRegression


def selection_inside(X, y):
    kept = X.corrwith(y).abs().nlargest(5).index
    return helpers.ablation(LinearRegression(), X, y, [kept])["cv_r2"]


# %% lean_model right
from sklearn.linear_model import LinearRegression


def lean_model():
    from sklearn.compose import make_column_transformer
    from sklearn.pipeline import make_pipeline

    two = make_column_transformer(("passthrough", ["weight", "model year"]))
    return make_pipeline(two, LinearRegression())


# %% lean_model wrong: uses 7 features
def lean_model():
    return helpers.linear_model()


# %% lean_model wrong: Using your answer raised ValueError: Input X contains NaN
from sklearn.linear_model import LinearRegression


def lean_model():
    return LinearRegression()
