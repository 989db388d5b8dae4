# %% best_guide right
def best_guide(stations, name):
    target = stations.pop(name)
    return max(stations, key=lambda other: np.corrcoef(stations[other], target)[0, 1] ** 2)


# %% best_guide right
def best_guide(stations, name):
    return helpers.rank_correlations(stations.drop(columns=name), stations[name]).index[0]


# %% best_guide right
def best_guide(stations, name):
    return correlations[name].abs().sort_values().index[-2]


# %% best_guide hint
def best_guide(stations, name):
    r = stations.corr()[name].drop(name)
    strength = r.abs()
    return strength.idxmax()


# %% best_guide wrong: misses a strong negative one
def best_guide(stations, name):
    return stations.corr()[name].drop(name).idxmax()


# %% best_guide wrong: the station itself
def best_guide(stations, name):
    return stations.corr()[name].abs().idxmax()


# %% best_guide wrong: should return a name
def best_guide(stations, name):
    return stations.corr()[name].drop(name).abs().max()


# %% best_guide wrong: same answer whatever it is given
def best_guide(stations, name):
    return "TG588"


# %% test_score right
def test_score(stations):
    from sklearn.model_selection import train_test_split

    train, test = train_test_split(stations, test_size=0.25, random_state=1)
    misses = test.TG596 - np.polyval(np.polyfit(train.TG588, train.TG596, 1), test.TG588)
    return round(1 - (misses**2).mean() / np.var(test.TG596), 3)


# %% test_score right
def test_score(stations):
    X, y = stations[["TG588"]].to_numpy(), stations["TG596"].to_numpy()
    X_fit, X_new, y_fit, y_new = train_test_split(X, y, random_state=1)
    return models["linear"].fit(X_fit, y_fit).score(X_new, y_new)


# %% test_score right
def test_score(stations):
    split = train_test_split(np.arange(len(target)), test_size=test_size, random_state=1)
    return helpers.ablation(LinearRegression(), stations, target, [["TG588"]], cv=[split])["cv_r2"]


# %% test_score hint
def test_score(stations):
    train, test = train_test_split(stations, test_size=0.25, random_state=1)
    model = LinearRegression().fit(train[["TG588"]], train["TG596"])
    return model.score(test[["TG588"]], test["TG596"])


# %% test_score wrong: the training score
def test_score(stations):
    train, _ = train_test_split(stations, test_size=0.25, random_state=1)
    X, y = train[["TG588"]], train["TG596"]
    return LinearRegression().fit(X, y).score(X, y)


# %% test_score wrong: random_state=1
def test_score(stations):
    X = stations[["TG588"]]
    model = LinearRegression().fit(X.iloc[train], target.iloc[train])
    return model.score(X.iloc[test], target.iloc[test])


# %% test_score wrong: Return the fraction
def test_score(stations):
    train, test = train_test_split(stations, test_size=0.25, random_state=1)
    model = LinearRegression().fit(train[["TG588"]], train["TG596"])
    return round(100 * model.score(test[["TG588"]], test["TG596"]), 1)


# %% test_score leak: test rows included
def test_score(stations):
    _, test = train_test_split(stations, test_size=0.25, random_state=1)
    model = LinearRegression().fit(stations[["TG588"]], stations["TG596"])
    return model.score(test[["TG588"]], test["TG596"])


# %% hour_wave right
def hour_wave(hours):
    hours *= 15
    return np.cos(np.radians(hours)), np.sin(np.radians(hours))


# %% hour_wave right
def hour_wave(hours):
    return helpers.cyclical(hours, 24)


# %% hour_wave right
def hour_wave(hours):
    import math

    turns = [hour / 24 * math.tau for hour in hours]
    return pd.DataFrame([{"x": math.cos(turn), "y": math.sin(turn)} for turn in turns]).round(3)


# %% hour_wave right
def hour_wave(hours):
    angle = hours * np.pi / 12
    return pd.DataFrame({"hour": hours, "hour_sin": np.sin(angle), "hour_cos": np.cos(angle)})


# %% hour_wave hint
def hour_wave(hours):
    angle = 2 * np.pi * hours / 24
    return pd.DataFrame({"hour_sin": np.sin(angle), "hour_cos": np.cos(angle)})


# %% hour_wave wrong: A period of 23
def hour_wave(hours):
    return helpers.cyclical(hours, 23)


# %% hour_wave wrong: not the largest value
def hour_wave(hours):
    return helpers.cyclical(hours, hours.max())


# %% hour_wave wrong: missing its 2π
def hour_wave(hours):
    return pd.DataFrame({"sin": np.sin(hours / 24), "cos": np.cos(hours / 24)})


# %% hour_wave wrong: it should have 2
def hour_wave(hours):
    return np.sin(2 * np.pi * hours / 24)


# %% unseen_year right
def unseen_year(stations, year):
    stations["one"] = 1
    test = stations.loc[str(year)]
    train, features = stations.drop(test.index), ["one", "TG588", "TG597"]
    misses = test.TG596 - test[features] @ np.linalg.lstsq(train[features], train.TG596)[0]
    return 1 - (misses**2).mean() / np.var(test.TG596)


# %% unseen_year right
def unseen_year(stations, year):
    held_out = dates.year == year
    line = LinearRegression().fit(features.loc[~held_out, five[:2]], target[~held_out])
    return line.score(features.loc[held_out, five[:2]], target[held_out])


# %% unseen_year right
def unseen_year(stations, year):
    from sklearn.metrics import r2_score
    from sklearn.model_selection import cross_val_predict

    X, y = stations[["TG597", "TG588"]], stations["TG596"]
    both = y.to_frame().assign(guess=cross_val_predict(LinearRegression(), X, y, **by_year))
    return r2_score(*both.loc[str(year)].to_numpy().T)


# %% unseen_year hint
def unseen_year(stations, year):
    rows = stations.index.year == year
    X, y = stations[["TG588", "TG597"]], stations["TG596"]
    return LinearRegression().fit(X[~rows], y[~rows]).score(X[rows], y[rows])


# %% unseen_year wrong: earlier years only
def unseen_year(stations, year):
    years = stations.index.year
    X, y = stations[["TG588", "TG597"]], stations["TG596"]
    model = LinearRegression().fit(X[years < year], y[years < year])
    return model.score(X[years == year], y[years == year])


# %% unseen_year wrong: wrong way round
def unseen_year(stations, year):
    rows = stations.index.year == year
    X, y = stations[["TG588", "TG597"]], stations["TG596"]
    return LinearRegression().fit(X[rows], y[rows]).score(X[~rows], y[~rows])


# %% unseen_year wrong: Return the fraction
def unseen_year(stations, year):
    rows = stations.index.year == year
    X, y = stations[["TG588", "TG597"]], stations["TG596"]
    return 100 * LinearRegression().fit(X[~rows], y[~rows]).score(X[rows], y[rows])


# %% unseen_year leak: fitted on that year too
def unseen_year(stations, year):
    rows = stations.index.year == year
    X, y = stations[["TG588", "TG597"]], stations["TG596"]
    return LinearRegression().fit(X, y).score(X[rows], y[rows])


# %% row_number right
prediction = "up"


# %% best_pair right
from sklearn.linear_model import LinearRegression


def best_pair(stations):
    from sklearn.model_selection import GroupKFold, cross_val_predict

    target, years = stations.pop("TG596"), stations.index.year
    how = {"cv": GroupKFold(years.nunique()), "groups": years}

    def error(pair):
        predicted = cross_val_predict(LinearRegression(), stations[list(pair)], target, **how)
        return ((target - predicted) ** 2).sum()

    return min(((a, b) for a in stations for b in stations if a < b), key=error)


# %% best_pair right
def best_pair(stations):
    names = [name for name in five if name in stations]
    pairs = {f"{a} {b}": [a, b] for a in names for b in names if a < b}
    return pairs[ablate(LinearRegression(), stations, pairs, **by_year)["test"].idxmax()]


# %% best_pair right
def best_pair(stations):
    y, years = stations.pop("TG596").to_numpy(), stations.index.year
    errors = pd.DataFrame(np.inf, stations.columns, stations.columns)
    for a, b in zip(*np.triu_indices(len(errors), 1), strict=True):
        X = np.column_stack([np.ones(len(y)), stations.iloc[:, [a, b]]])
        errors.iloc[a, b] = 0
        for year in set(years):
            out = years == year
            weights = np.linalg.lstsq(X[~out], y[~out])[0]
            errors.iloc[a, b] += np.sum((y[out] - X[out] @ weights) ** 2)
    return np.array(errors.stack().idxmin())


# %% best_pair hint
def best_pair(stations):
    import itertools

    pairs = list(itertools.combinations(stations.columns.drop("TG596"), 2))
    how = {"cv": LeaveOneGroupOut(), "groups": stations.index.year}
    scores = helpers.ablation(LinearRegression(), stations, stations["TG596"], pairs, **how)
    return pairs[scores["cv_r2"].argmax()]


# %% best_pair wrong: you name 'TG588', but the choice is among
def best_pair(stations):
    return ["TG588", "TG597"]


# %% best_pair wrong: two largest correlations
def best_pair(stations):
    return list(stations.corr()["TG596"].drop("TG596").nlargest(2).index)


# %% best_pair wrong: is possible
def best_pair(stations):
    return [name for name in five if name in stations][:2]


# %% best_pair wrong: It takes ranking from the notebook
def best_pair(stations):
    return [name for name in ranking.index if name in stations][:2]


# %% best_pair leak: TG596 is the target
def best_pair(stations):
    return list(stations.corr()["TG596"].nlargest(2).index)
