# %% two_day_lag right
def two_day_lag(tunnel):
    tunnel["lag_2"] = tunnel["NumVehicles"].shift(2, freq="D")
    return tunnel["lag_2"]


# %% two_day_lag right
def two_day_lag(tunnel):
    return tunnel["NumVehicles"].shift(2, freq="D")


# %% two_day_lag right
def two_day_lag(tunnel):
    return tunnel.to_period("D").shift(2).dropna()


# %% two_day_lag right
def two_day_lag(tunnel):
    return [None, None, *tunnel["NumVehicles"]][:-2]


# %% two_day_lag leak: your value for row 2003-11-01 went from
def two_day_lag(tunnel):
    return tunnel["NumVehicles"].shift(2).bfill()


# %% two_day_lag wrong: first row that differs is 2003-11-03: yours has a gap
def two_day_lag(tunnel):
    return tunnel["NumVehicles"].shift(3)


# %% last_year right
prediction = 364


# %% last_week right
def last_week(tunnel):
    vehicles = tunnel["NumVehicles"]
    return [vehicles.get(day - pd.Timedelta(weeks=1), np.nan) for day in tunnel.index]


# %% last_week wrong: it should have a gap
def last_week(tunnel):
    return tunnel["NumVehicles"].shift(7, freq="D").reindex(tunnel.index).interpolate()


# %% better_guess right
def better_guess(tunnel):
    vehicles = tunnel.pop("NumVehicles")
    usual = pd.concat([vehicles.shift(7 * k) for k in range(1, 5)], axis=1).median(axis=1)
    return usual + 0.6 * (vehicles - usual).shift()


# %% better_guess leak: would not be known yet
def better_guess(tunnel):
    return tunnel["NumVehicles"].groupby(tunnel.index.day_of_week).transform("mean")


# %% two_day_lag right
def two_day_lag(tunnel):
    return tunnel["NumVehicles"].shift(2).astype("Int64")


# %% better_guess hint
def better_guess(tunnel):
    counts = tunnel["NumVehicles"]
    return counts.shift(7) + (counts.shift(1) - counts.shift(8)) / 2


# %% better_guess leak: from the notebook
def better_guess(tunnel):
    return vehicles.to_timestamp().rolling(3, center=True, min_periods=1).median() * 0.1 + (
        0.9 * vehicles.to_timestamp()
    )
