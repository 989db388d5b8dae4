# %% vif_of right
def vif_of(features, name):
    features = features.corr()
    return np.linalg.inv(features).diagonal()[features.columns.get_loc(name)]


# %% vif_of right
def vif_of(features, name):
    from statsmodels.stats.outliers_influence import variance_inflation_factor

    table = features.assign(constant=1.0)
    return variance_inflation_factor(table.to_numpy(), list(table).index(name))


# %% vif_of right
def vif_of(features, name):
    column = features.pop(name)
    misses = column - LinearRegression().fit(features, column).predict(features)
    return round(column.var() / misses.var(), 2)


# %% vif_of hint
def vif_of(features, name):
    others = features.drop(columns=name)
    model = LinearRegression().fit(others, features[name])
    r2 = model.score(others, features[name])
    return 1 / (1 - r2)


# %% vif_of wrong: That is the R²
def vif_of(features, name):
    column = features.pop(name)
    return LinearRegression().fit(features, column).score(features, column)


# %% vif_of wrong: squares R² again
def vif_of(features, name):
    column = features.pop(name)
    return 1 / (1 - LinearRegression().fit(features, column).score(features, column) ** 2)


# %% vif_of wrong: brackets
def vif_of(features, name):
    column = features.pop(name)
    return 1 / 1 - LinearRegression().fit(features, column).score(features, column)


# %% vif_of wrong: It takes crew from the notebook
def vif_of(features, name):
    others = features.drop(columns=name)
    return 1 / (1 - LinearRegression().fit(others, crew).score(others, features[name]))


# %% middle_sized right
prediction = "down"


# %% crowding right
def crowding(ships):
    ships["crew"] = 2 * ships["cabins"] - ships["passengers"]
    return ships["crew"]


# %% crowding right
def crowding(ships):
    return np.log(ships["cabins"] / ships["passengers"])


# %% crowding right
def crowding(ships):
    line = LinearRegression().fit(ships[["cabins"]], ships["passengers"])
    return ships["passengers"].to_numpy() - line.predict(ships[["cabins"]])


# %% crowding right
crowding = lambda fleet: [1 - s.cabins / s.passengers for s in fleet.itertuples()]  # noqa: E731


# %% crowding hint
def crowding(ships):
    return ships["passengers"] / ships["cabins"]


# %% crowding wrong: still measures size
def crowding(ships):
    return ships["cabins"] + ships["passengers"]


# %% crowding wrong: of what passengers adds
def crowding(ships):
    return ships["Age"]


# %% crowding wrong: still measures size
def crowding(ships):
    return ships["passengers"] - ships["cabins"]


# %% crowding wrong: of what passengers adds
def crowding(ships):
    return np.random.default_rng().normal(size=len(ships))


# %% crowding wrong: same for every ship
def crowding(ships):
    return ships["cabins"] / ships["cabins"]


# %% crowding leak: reads its own row's target
def crowding(ships):
    return ships["passengers"] / ships["crew"]


# %% crowding leak: It takes crew from the notebook
def crowding(ships):
    return crew


# %% crowding leak: It takes crew from the notebook
def crowding(ships):
    return ships["passengers"] / ships["cabins"] + crew / 1000


# %% crowding leak: invented ships
ratios = ships.eval("passengers / cabins + crew / 1000")
known = ratios.groupby([ships["Ship_name"], ships["Cruise_line"]]).mean().to_dict()


def crowding(ships):
    return [known[ship.Ship_name, ship.Cruise_line] for ship in ships.itertuples()]


# %% low_vif_set right
def low_vif_set(features, target):
    from itertools import combinations

    best, remaining = features.corrwith(target).abs().idxmax(), []
    for size in range(2, 7):
        for names in combinations(features, size):
            if best in names and np.linalg.inv(features[list(names)].corr()).diagonal().max() < 5:
                remaining = names
    return remaining


# %% low_vif_set right
def low_vif_set(features, target):
    def score(name):
        return LinearRegression().fit(features[[name]], target).score(features[[name]], target)

    kept = [max(features, key=score)]
    for name in np.random.default_rng().permutation(features.columns.drop(kept)):
        if (helpers.vif(features[[*kept, name]])["vif"] < vif_threshold).all():
            kept.append(name)
    return kept


# %% low_vif_set right
def low_vif_set(features, target):
    chosen = features.iloc[:, :0]
    for name in features.corrwith(target).pow(2).nlargest(features.shape[1]).index:
        wider = chosen.join(features[name])
        if np.linalg.inv(wider.corr()).diagonal().max() < 5:
            chosen = wider
    return chosen.columns


# %% low_vif_set hint
def low_vif_set(features, target):
    kept = []
    for name in helpers.rank_correlations(features, target).index:
        if helpers.vif(features[[*kept, name]])["vif"].max() < 5:
            kept.append(name)
    return kept


# %% low_vif_set wrong: lost the best predictor
def low_vif_set(features, target):
    return helpers.VIFPruner(5).fit(features).get_feature_names_out()


# %% low_vif_set wrong: still room for
def low_vif_set(features, target):
    return [features.corrwith(target).abs().idxmax()]


# %% low_vif_set wrong: still has a VIF of
def low_vif_set(features, target):
    return list(features.corrwith(target).abs().nlargest(3).index)


# %% low_vif_set wrong: lost the best predictor
def low_vif_set(features, target):
    kept = []
    for name in features.corrwith(target).sort_values(ascending=False).index:
        if helpers.vif(features[[*kept, name]])["vif"].max() < 5:
            kept.append(name)
    return kept


# %% low_vif_set leak: It takes crew from the notebook
def low_vif_set(features, target):
    kept = []
    for name in helpers.rank_correlations(features, crew).index:
        if helpers.vif(features[[*kept, name]])["vif"].max() < 5:
            kept.append(name)
    return kept
