# %% day_old_mean right
def day_old_mean(bikes):
    return bikes["bikers"].rolling("1D").mean().shift(freq="1D")


# %% day_old_mean leak: would not be known yet
def day_old_mean(bikes):
    return bikes["bikers"].asfreq("h").rolling("24h").mean().shift(1)


# %% hour_so_far right
def hour_so_far(bikes):
    hour = bikes.groupby(bikes.index.hour)["bikers"]
    return (hour.cumsum() - bikes["bikers"]) / hour.cumcount().replace(0, np.nan)


# %% hour_so_far leak: would not be known yet
def hour_so_far(bikes):
    return bikes.groupby(bikes.index.hour)["bikers"].transform("mean")


# %% stale_weather right
prediction = "same"


# %% six_hours_old right
def six_hours_old(bikes):
    return bikes["bikers"].asof(bikes.index - pd.Timedelta("6h")).to_numpy()


# %% six_hours_old leak: would not be known yet
def six_hours_old(bikes):
    return bikes["bikers"].asfreq("h").bfill().shift(6)


# %% no_model right
def no_model(bikes):
    slots = bikes.groupby([bikes.index.hour, "working_day"])["bikers"]
    return pd.concat([slots.shift(k) for k in range(1, 8)], axis=1).median(axis=1)


# %% no_model wrong: it is off by 47.6
def no_model(bikes):
    return bikes["bikers"].asfreq("h").ffill().shift(168)


# %% no_model leak: would not be known yet
def no_model(bikes):
    return bikes["registered"] * 1.2


# %% hour_so_far right
def hour_so_far(bikes):
    return hires.groupby(hour).transform(lambda own: own.shift().expanding().mean())


# %% six_hours_old right
def six_hours_old(bikes):
    return hires.asfreq("h").ffill().shift(6)


# %% no_model leak: would not be known yet
def no_model(bikes):
    alike = bikes["bikers"].groupby([bikes.index.hour, bikes["working_day"]])
    usual = alike.transform(lambda own: own.shift().ewm(halflife=3).mean())
    return usual * np.where(bikes["weather"].str.contains("rain"), 0.7, 1)
