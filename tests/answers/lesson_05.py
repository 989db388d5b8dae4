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


# %% lean_model wrong: using your answer raised ValueError: Input X contains NaN
from sklearn.linear_model import LinearRegression


def lean_model():
    return LinearRegression()


# %% count_pairs hint
def count_pairs(table, threshold):
    strength = table.corr().abs()
    cells_above = (strength > threshold).sum().sum()
    off_diagonal = cells_above - table.shape[1]
    return off_diagonal // 2


# %% count_pairs right
def count_pairs(table, threshold):
    return len(helpers.correlated_pairs(table, threshold))


# %% count_pairs right
def count_pairs(table, threshold):
    return np.triu(abs(np.corrcoef(table.dropna().T)) > threshold, 1).sum()


# %% count_pairs right
def count_pairs(table, threshold):
    return int((every_pair.abs() > threshold).sum())


# %% count_pairs wrong: negative correlations
def count_pairs(table, threshold):
    strength = table.corr()
    cells_above = (strength > threshold).sum().sum()
    off_diagonal = cells_above - table.shape[1]
    return off_diagonal / 2


# %% count_pairs wrong: each pair twice
def count_pairs(table, threshold):
    strength = table.corr().abs()
    cells_above = (strength > threshold).sum().sum()
    off_diagonal = cells_above - table.shape[1]
    return off_diagonal


# %% count_pairs wrong: with itself
def count_pairs(table, threshold):
    strength = table.corr().abs()
    cells_above = (strength > threshold).sum().sum()
    return cells_above / 2


# %% count_pairs wrong: same answer whatever
def count_pairs(table, threshold):
    return len(pairs)


# %% training_fill hint
def training_fill(test, train):
    return test["horsepower"].fillna(train["horsepower"].mean())


# %% training_fill right
def training_fill(test, train):
    from sklearn.impute import KNNImputer

    imputer = KNNImputer().fit(train[["horsepower", "weight"]])
    return imputer.transform(test[["horsepower", "weight"]])[:, 0]


# %% training_fill right
def training_fill(test, train):
    by_origin = train.groupby("origin")["horsepower"].mean().round()
    return test["horsepower"].fillna(test["origin"].map(by_origin)).astype("Int64")


# %% training_fill right
def training_fill(test, train):
    drawn = np.random.default_rng().choice(train["horsepower"].dropna(), 5000)
    return test["horsepower"].fillna(drawn.mean())


# %% training_fill leak: learns from the test rows
def training_fill(test, train):
    return test["horsepower"].fillna(test["horsepower"].mean())


# %% training_fill leak: It takes horsepower from the notebook
def training_fill(test, train):
    return test["horsepower"].fillna(horsepower.mean())


# %% training_fill leak: It takes horsepower from the notebook
def training_fill(test, train):
    return test["horsepower"].fillna(horsepower).fillna(train["horsepower"].mean())


# %% training_fill leak: It takes cars from the notebook
def training_fill(test, train):
    return test["horsepower"].fillna(pd.concat([train, cars])["horsepower"].mean())


# %% training_fill leak: own row's target
def training_fill(test, train):
    line = np.polynomial.Polynomial.fit(*train.dropna()[["mpg", "horsepower"]].to_numpy().T, 1)
    return test["horsepower"].fillna(test["mpg"].map(line))


# %% training_fill leak: It takes mpg from the notebook
def training_fill(test, train):
    line = np.polynomial.Polynomial.fit(*train.dropna()[["mpg", "horsepower"]].to_numpy().T, 1)
    return test["horsepower"].fillna(mpg.map(line))


# %% training_fill wrong: no finite value
def training_fill(test, train):
    return test["horsepower"].fillna(train["horsepower"])


# %% training_fill wrong: does not come from the training rows
def training_fill(test, train):
    return test["horsepower"].fillna(0)


# %% selection_inside hint
def selection_inside(X, y):
    model = make_pipeline(SelectKBest(f_regression, k=5), LinearRegression())
    return cross_val_score(model, X, y, cv=folds).mean()


# %% selection_inside right
def selection_inside(X, y):
    model = make_pipeline(SelectKBest(f_regression, k=5), LinearRegression())
    return helpers.ablation(model, X, y, [list(X)])["cv_r2"].item()


# %% selection_inside right
def selection_inside(X, y):
    model = make_pipeline(SelectKBest(f_regression, k=5), LinearRegression())
    return np.mean(cross_val_score(model, X.to_numpy(), y.to_numpy(), cv=KFold(10, shuffle=True)))


# %% selection_inside leak: have helped to choose
def selection_inside(X, y):
    chosen = SelectKBest(f_regression, k=5).fit_transform(X, y)
    return cross_val_score(LinearRegression(), chosen, y, cv=folds).mean()


# %% selection_inside leak: have helped to choose
def selection_inside(X, y):
    model = make_pipeline(SelectKBest(f_regression, k=5), LinearRegression())
    return model.fit(X, y).score(X, y)


# %% selection_inside wrong: not about
def selection_inside(X, y):
    return cross_val_score(LinearRegression(), X, y, cv=folds).mean()


# %% selection_inside wrong: It takes noise
def selection_inside(X, y):
    model = make_pipeline(SelectKBest(f_regression, k=5), LinearRegression())
    return cross_val_score(model, noise, noise_target, cv=folds).mean()


# %% selection_inside wrong: one number
def selection_inside(X, y):
    model = make_pipeline(SelectKBest(f_regression, k=5), LinearRegression())
    return cross_val_score(model, X, y, cv=folds)


# %% lean_model hint
def lean_model():
    steps = SimpleImputer(), helpers.CorrelationPruner(0.8), SelectKBest(f_regression, k=3)
    return make_pipeline(*steps, LinearRegression())


# %% lean_model right
def lean_model():
    from sklearn.compose import TransformedTargetRegressor

    forward = helpers.StepwiseSelector("forward", "bic", n_features=2)
    inner = make_pipeline(SimpleImputer(), forward, LinearRegression())
    return TransformedTargetRegressor(inner, func=np.log, inverse_func=np.exp)


# %% lean_model right
def lean_model():
    from sklearn.model_selection import GridSearchCV

    steps = SimpleImputer(), helpers.CorrelationPruner(0.8), SelectKBest(f_regression)
    return GridSearchCV(
        make_pipeline(*steps, LinearRegression()), {"selectkbest__k": [2, 3]}, cv=folds
    )


# %% lean_model wrong: cross-validated R² is
def lean_model():
    return make_pipeline(SimpleImputer(), SelectKBest(f_regression, k=3), LinearRegression())


# %% lean_model leak: cross-validated R² is
def lean_model():
    from sklearn.preprocessing import FunctionTransformer

    return make_pipeline(FunctionTransformer(lambda X: mpg[X.index].to_frame()), LinearRegression())


# %% lean_model leak: beforehand
def lean_model():
    from sklearn.preprocessing import FunctionTransformer

    means = mpg.groupby(cars["weight"]).mean()
    return make_pipeline(
        FunctionTransformer(lambda X: X["weight"].map(means).to_frame()), LinearRegression()
    )
