# %% vif_of right
def vif_of(features, name):
    features = features.corr()
    return np.linalg.inv(features).diagonal()[features.columns.get_loc(name)]


# %% middle_sized right
prediction = "down"


# %% crowding right
def crowding(ships):
    ships["crew"] = 2 * ships["cabins"] - ships["passengers"]
    return ships["crew"]


# %% crowding right
def crowding(ships):
    return np.log(ships["cabins"] / ships["passengers"])


# %% crowding wrong: still measures size
def crowding(ships):
    return ships["cabins"] + ships["passengers"]


# %% crowding leak: reads its own row's target
def crowding(ships):
    return ships["passengers"] / ships["crew"]


# %% crowding wrong: of what passengers adds
def crowding(ships):
    return ships["Age"]


# %% low_vif_set right
def low_vif_set(features, target):
    from itertools import combinations

    best, remaining = features.corrwith(target).abs().idxmax(), []
    for size in range(2, 7):
        for names in combinations(features, size):
            if best in names and np.linalg.inv(features[list(names)].corr()).diagonal().max() < 5:
                remaining = names
    return remaining


# %% low_vif_set wrong: lost the best predictor
def low_vif_set(features, target):
    return helpers.VIFPruner(5).fit(features).get_feature_names_out()
