# %% best_guide right
def best_guide(stations, name):
    target = stations.pop(name)
    return max(stations, key=lambda other: np.corrcoef(stations[other], target)[0, 1] ** 2)


# %% test_score right
def test_score(stations):
    from sklearn.model_selection import train_test_split

    train, test = train_test_split(stations, test_size=0.25, random_state=1)
    misses = test.TG596 - np.polyval(np.polyfit(train.TG588, train.TG596, 1), test.TG588)
    return round(1 - (misses**2).mean() / np.var(test.TG596), 3)


# %% hour_wave right
def hour_wave(hours):
    hours *= 15
    return np.cos(np.radians(hours)), np.sin(np.radians(hours))


# %% hour_wave right
def hour_wave(hours):
    return helpers.cyclical(hours, 24)


# %% unseen_year right
def unseen_year(stations, year):
    stations["one"] = 1
    test = stations.loc[str(year)]
    train, features = stations.drop(test.index), ["one", "TG588", "TG597"]
    misses = test.TG596 - test[features] @ np.linalg.lstsq(train[features], train.TG596)[0]
    return 1 - (misses**2).mean() / np.var(test.TG596)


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


# %% best_pair wrong: you name 'TG588', but the choice is among
def best_pair(stations):
    return ["TG588", "TG597"]


# %% best_pair wrong: two largest correlations
def best_pair(stations):
    return list(stations.corr()["TG596"].drop("TG596").nlargest(2).index)
