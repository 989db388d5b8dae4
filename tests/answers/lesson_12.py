# %% day_old_mean right
def day_old_mean(bikes):
    return bikes["bikers"].rolling("1D").mean().shift(freq="1D")


# %% day_old_mean right
def day_old_mean(bikes):
    return hires.asfreq("h").shift(24).rolling(24, min_periods=1).mean()


# %% day_old_mean right
def day_old_mean(table):
    return table.bikers.resample("h").mean().rolling("1D").mean().shift(24).to_frame()


# %% day_old_mean hint
def day_old_mean(bikes):
    every_hour = bikes["bikers"].asfreq("h")
    return every_hour.rolling("24h").mean().shift(24)


# %% day_old_mean wrong: Ask for "24h"
def day_old_mean(bikes):
    return bikes["bikers"].asfreq("h").rolling(24).mean().shift(24)


# %% day_old_mean wrong: counts rows
def day_old_mean(bikes):
    return bikes["bikers"].rolling(24).mean().shift(24)


# %% day_old_mean wrong: mean of the logs
def day_old_mean(bikes):
    return np.log(every_hour).rolling("24h").mean().shift(24)


# %% day_old_mean leak: would not be known yet
def day_old_mean(bikes):
    return bikes["bikers"].asfreq("h").rolling("24h").mean().shift(1)


# %% hour_so_far right
def hour_so_far(bikes):
    hour = bikes.groupby(bikes.index.hour)["bikers"]
    return (hour.cumsum() - bikes["bikers"]) / hour.cumcount().replace(0, np.nan)


# %% hour_so_far right
def hour_so_far(bikes):
    return hires.groupby(table["hour"]).transform(lambda own: own.shift().expanding().mean())


# %% hour_so_far right
def hour_so_far(bikes):
    parts = [own.expanding().mean().shift() for _, own in bikes["bikers"].groupby(table["hour"])]
    return pd.concat(parts)


# %% hour_so_far hint
def hour_so_far(bikes):
    by_hour = bikes.groupby(bikes.index.hour)["bikers"]
    return by_hour.transform(lambda own: own.shift(1).expanding().mean())


# %% hour_so_far wrong: runs over all hours
def hour_so_far(bikes):
    return bikes.groupby(bikes.index.hour)["bikers"].shift().expanding().mean()


# %% hour_so_far leak: would not be known yet
def hour_so_far(bikes):
    return bikes.groupby(bikes.index.hour)["bikers"].transform("mean")


# %% hour_so_far leak: would not be known yet
def hour_so_far(bikes):
    return bikes["bikers"].groupby(table["hour"]).transform(lambda own: own.expanding().mean())


# %% hour_so_far leak: It takes hires
def hour_so_far(bikes):
    return hires.groupby(table["hour"]).transform("mean")


# %% hour_alone right
prediction = "last week"


# %% six_hours_old right
def six_hours_old(bikes):
    return bikes["bikers"].asof(bikes.index - pd.Timedelta("6h")).to_numpy()


# %% six_hours_old right
def six_hours_old(bikes):
    return hires.asfreq("h").ffill().shift(6)


# %% six_hours_old right
def six_hours_old(bikes):
    return bikes["bikers"].shift(freq="6h").reindex(bikes.index, method="ffill").astype("Int64")


# %% six_hours_old hint
def six_hours_old(bikes):
    return bikes["bikers"].asfreq("h").ffill().shift(6)


# %% six_hours_old wrong: counts rows
def six_hours_old(bikes):
    return hires.shift(6)


# %% six_hours_old wrong: take the one before
def six_hours_old(bikes):
    return bikes["bikers"].asfreq("h").shift(6)


# %% six_hours_old leak: would not be known yet
def six_hours_old(bikes):
    return bikes["bikers"].asfreq("h").bfill().shift(6)


# %% no_model right
def no_model(bikes):
    alike = bikes["bikers"].groupby([bikes.index.hour, bikes.index.day_of_week])
    return pd.concat([alike.shift(weeks) for weeks in range(1, 5)], axis=1).mean(axis=1)


# %% no_model right
def no_model(bikes):
    alike = bikes["bikers"].groupby(table["slot"])
    return alike.transform(mean_of_last_ten).asfreq("h").ffill().shift(7 * 24)


# %% no_model right
def no_model(bikes):
    slots = bikes.groupby([bikes.index.hour, "working_day"])["bikers"]
    return pd.concat([slots.shift(k) for k in range(7, 14)], axis=1).median(axis=1)


# %% no_model right
def no_model(bikes):
    counts = bikes["bikers"].asfreq("h").ffill()
    wet_last_week = bikes["weather"].str.contains("rain").astype(int).asfreq("h").ffill().shift(168)
    return sum(counts.shift(168 * k) for k in [1, 2, 3]) / 3 * (1 + 0.1 * wet_last_week)


# %% no_model hint
def no_model(bikes):
    counts = bikes["bikers"].asfreq("h").ffill()
    return (counts.shift(168) + counts.shift(2 * 168)) / 2


# %% no_model wrong: it is off by 45.9
def no_model(bikes):
    return bikes["bikers"].asfreq("h").ffill().shift(168)


# %% no_model wrong: has no finite value
def no_model(bikes):
    counts = bikes["bikers"].asfreq("h")
    return (counts.shift(168) + counts.shift(2 * 168)) / 2


# %% no_model leak: would not be known yet
def no_model(bikes):
    return bikes["bikers"].groupby(table["slot"]).transform(mean_of_last_ten)


# %% no_model leak: would not be known yet
def no_model(bikes):
    return bikes["registered"] * 1.2


# %% no_model leak: would not be known yet
def no_model(bikes):
    counts = bikes["bikers"].asfreq("h").ffill()
    mean = (counts.shift(168) + counts.shift(2 * 168)) / 2
    return mean * (1 - 0.3 * bikes["weather"].str.contains("rain"))


# %% no_model leak: It takes table
def no_model(bikes):
    return table["usual"]


# %% no_model leak: beforehand
means = hires.groupby([table["slot"], hires.index.month]).transform("mean").to_dict()


def no_model(bikes):
    return [means[time] for time in bikes.index]


# %% no_model leak: beforehand
def no_model(bikes):
    return (hires + bikes["bikers"].asfreq("h").ffill().shift(168)) / 2


# %% no_model leak: it really rained
def no_model(bikes):
    counts = bikes["bikers"].asfreq("h").ffill()
    return (counts.shift(168) + counts.shift(2 * 168)) / 2 * (1 - 0.4 * table["wet"])
