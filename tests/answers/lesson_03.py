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


# %% two_day_lag right
def two_day_lag(tunnel):
    return tunnel["NumVehicles"].shift(2).astype("Int64")


# %% two_day_lag hint
def two_day_lag(tunnel):
    return tunnel["NumVehicles"].shift(2)


# %% two_day_lag wrong: first row that differs is 2003-11-03: yours has a gap
def two_day_lag(tunnel):
    return tunnel["NumVehicles"].shift(3)


# %% two_day_lag wrong: That is lag 1
def two_day_lag(tunnel):
    return tunnel["NumVehicles"].shift()


# %% two_day_lag wrong: Zeros invent
def two_day_lag(tunnel):
    return tunnel["NumVehicles"].shift(2, fill_value=0)


# %% two_day_lag leak: your value for row 2003-11-01 went from
def two_day_lag(tunnel):
    return tunnel["NumVehicles"].shift(2).bfill()


# %% two_day_lag leak: would not be known yet
def two_day_lag(tunnel):
    return tunnel["NumVehicles"].shift(-2)


# %% last_year right
prediction = 364


# %% last_week right
def last_week(tunnel):
    vehicles = tunnel["NumVehicles"]
    return [vehicles.get(day - pd.Timedelta(weeks=1), np.nan) for day in tunnel.index]


# %% last_week right
def last_week(tunnel):
    return tunnel.asfreq("D")["NumVehicles"].astype("Int64").shift(7)


# %% last_week right
def last_week(tunnel):
    return tunnel.reindex(tunnel.index - pd.DateOffset(days=7)).to_numpy()


# %% last_week right
def last_week(tunnel):
    return helpers.add_lags(tunnel, "NumVehicles", [7])


# %% last_week hint
def last_week(tunnel):
    return helpers.add_lags(tunnel, "NumVehicles", [7])["NumVehicles_lag_7"]


# %% last_week hint
def last_week(tunnel):
    return tunnel["NumVehicles"].shift(7, freq="D")


# %% last_week wrong: it should have a gap
def last_week(tunnel):
    return tunnel["NumVehicles"].shift(7, freq="D").reindex(tunnel.index).interpolate()


# %% last_week wrong: seven rows back
def last_week(tunnel):
    return tunnel["NumVehicles"].shift(7)


# %% last_week wrong: It takes vehicles from the notebook
def last_week(tunnel):
    return vehicles.shift(7)


# %% last_week leak: would not be known yet
def last_week(tunnel):
    return helpers.add_lags(tunnel, "NumVehicles", [7])["NumVehicles_lag_7"].bfill()


# %% better_guess right
def better_guess(tunnel):
    vehicles = tunnel.pop("NumVehicles")
    usual = pd.concat([vehicles.shift(7 * k) for k in range(1, 5)], axis=1).median(axis=1)
    return usual + 0.6 * (vehicles - usual).shift()


# %% better_guess right
def better_guess(tunnel):
    counts, guesses = tunnel["NumVehicles"].tolist(), [None] * 8
    for day in range(8, len(counts)):
        guesses.append(counts[day - 7] * (counts[day - 1] / counts[day - 8]) ** 0.5)
    return guesses


# %% better_guess right
def better_guess(tunnel):
    lags = helpers.add_lags(tunnel, "NumVehicles", [1, 7, 8]).astype("Int64")
    return lags.NumVehicles_lag_7 + (lags.NumVehicles_lag_1 - lags.NumVehicles_lag_8) // 3


# %% better_guess right
def better_guess(tunnel):
    counts = tunnel["NumVehicles"]
    is_midweek = tunnel.index.day_name().isin(["Wednesday", "Thursday"])
    return np.where(is_midweek, counts.shift(1), counts.shift(7))


# %% better_guess right
def better_guess(tunnel):
    counts = tunnel["NumVehicles"]
    usual = sum(counts.shift(7 * weeks) for weeks in range(1, 5)) / 4
    return usual + (counts - usual).shift(1)


# %% better_guess hint
def better_guess(tunnel):
    counts = tunnel["NumVehicles"]
    return counts.shift(7) + (counts.shift(1) - counts.shift(8)) / 2


# %% better_guess wrong: last week's value itself
def better_guess(tunnel):
    return tunnel["NumVehicles"].shift(7)


# %% better_guess wrong: Try a part of it
def better_guess(tunnel):
    counts = tunnel["NumVehicles"]
    return counts.shift(7) + counts.shift(1) - counts.shift(8)


# %% better_guess wrong: Older weeks
def better_guess(tunnel):
    counts = tunnel["NumVehicles"]
    return (counts.shift(7) + counts.shift(14) + counts.shift(21)) / 3


# %% better_guess wrong: lost the weekday
def better_guess(tunnel):
    return tunnel["NumVehicles"].shift(1).rolling(7).mean()


# %% better_guess leak: would not be known yet
def better_guess(tunnel):
    return tunnel["NumVehicles"].groupby(tunnel.index.day_of_week).transform("mean")


# %% better_guess leak: from the notebook
def better_guess(tunnel):
    return vehicles.to_timestamp().rolling(3, center=True, min_periods=1).median() * 0.1 + (
        0.9 * vehicles.to_timestamp()
    )


# %% better_guess leak: would not be known yet
def better_guess(tunnel):
    counts = tunnel["NumVehicles"]
    return counts.shift(7) + counts.diff(7) / 2


# %% better_guess leak: It takes vehicles from the notebook
def better_guess(tunnel):
    return vehicles


# %% better_guess leak: another tunnel
known = tunnel["NumVehicles"].diff(7).to_dict()


def better_guess(tunnel):
    return tunnel["NumVehicles"].shift(7) + tunnel.index.map(known)


# %% better_guess leak: another tunnel
means = tunnel["NumVehicles"].groupby(tunnel.index.day_of_week).mean().to_dict()


def better_guess(tunnel):
    usual = tunnel.index.day_of_week.map(means).to_numpy()
    return usual * (tunnel["NumVehicles"] / usual).shift(1)


# %% better_guess leak: another tunnel
changes = tunnel["NumVehicles"].diff(7)


def better_guess(tunnel):
    return tunnel["NumVehicles"].shift(7) + changes / 10
