# %% mean_error right
def mean_error(flights, month):
    by_month = flights.groupby(flights["scheduled"].dt.month)["delay"]
    guess = by_month.sum().loc[: month - 1].sum() / by_month.size().loc[: month - 1].sum()
    return by_month.get_group(month).sub(guess).pow(2).mean() ** 0.5


# %% mean_error right
def mean_error(table, month):
    from sklearn.dummy import DummyRegressor
    from sklearn.metrics import root_mean_squared_error

    past, test = (
        table.query("scheduled.dt.month < @month"),
        table.query("scheduled.dt.month == @month"),
    )
    guess = DummyRegressor().fit(past, past["delay"]).predict(test)
    return round(root_mean_squared_error(test["delay"], guess), 2)


# %% mean_error right
def mean_error(_, month):
    number = flights["scheduled"].dt.month.to_numpy()
    minutes = flights["delay"].to_numpy()
    return np.sqrt(np.mean((minutes[number == month] - minutes[number < month].mean()) ** 2))


# %% mean_error hint
def mean_error(flights, month):
    past = flights["scheduled"].dt.month < month
    misses = (
        flights.loc[flights["scheduled"].dt.month == month, "delay"] - flights["delay"][past].mean()
    )
    return np.sqrt((misses**2).mean())


# %% mean_error leak: the month's own mean
def mean_error(flights, month):
    return flights["delay"][flights["scheduled"].dt.month == month].std(ddof=0)


# %% mean_error leak: of every month
def mean_error(flights, month):
    misses = flights["delay"] - flights["delay"].mean()
    return np.sqrt((misses[flights["scheduled"].dt.month == month] ** 2).mean())


# %% mean_error wrong: same answer whatever
def mean_error(flights, month):
    return 52.7


# %% known_temperature right
def known_temperature(flights, weather):
    ended = weather.shift(freq="1h").reset_index()
    asked = pd.DataFrame({"hour": flights["scheduled"] - pd.Timedelta("1h")})
    return pd.merge_asof(asked, ended, on="hour")["temperature"]


# %% known_temperature right
def known_temperature(flights, weather):
    return (flights["scheduled"].dt.floor("h") - pd.Timedelta("2h")).map(weather["temperature"])


# %% known_temperature right
def known_temperature(flights, weather):
    hourly = weather["temperature"].asfreq("h").ffill().shift(2)
    return hourly[flights["scheduled"].dt.floor("h")].tolist()


# %% known_temperature hint
def known_temperature(flights, weather):
    latest_start = flights["scheduled"] - pd.Timedelta(hours=2)
    return weather["temperature"].reindex(latest_start, method="ffill").set_axis(flights.index)


# %% known_temperature leak: changed the weather of the hours that had not ended
def known_temperature(flights, weather):
    return weather["temperature"].reindex(flights["scheduled"], method="ffill").to_numpy()


# %% known_temperature leak: an hour that has not ended
def known_temperature(flights, weather):
    latest_start = flights["scheduled"] - pd.Timedelta(hours=1)
    return weather["temperature"].reindex(latest_start, method="ffill").set_axis(flights.index)


# %% known_temperature wrong: so was the hour after it
def known_temperature(flights, weather):
    latest_start = flights["scheduled"] - pd.Timedelta(hours=3)
    return weather["temperature"].reindex(latest_start, method="ffill").set_axis(flights.index)


# %% airport_delay right
def airport_delay(flights):
    gone = flights.set_index(flights["scheduled"] + pd.to_timedelta(flights["delay"], unit="min"))
    minutes = gone["delay"].resample("min").agg(["sum", "count"]).rolling("2h").sum()
    means = minutes["sum"] / minutes["count"]
    return means.reindex(flights["scheduled"] - pd.Timedelta("1h")).to_numpy()


# %% airport_delay right
def airport_delay(flights):
    gone = (flights["scheduled"] + pd.to_timedelta(flights["delay"], unit="min")).to_numpy()
    minutes, hour, means = flights["delay"].to_numpy(), np.timedelta64(1, "h"), {}
    for when in np.unique(flights["scheduled"].to_numpy()):
        inside = minutes[(gone < when - hour) & (gone >= when - 3 * hour)]
        means[pd.Timestamp(when)] = inside.mean() if len(inside) else 0
    return flights["scheduled"].map(means)


# %% airport_delay right
def airport_delay(flights):
    means = news.sort_values("time").rolling("2h", on="time")["its_delay"].mean()
    return pd.merge_asof(asked, news.assign(mean=means).sort_values("time"), on="time")["mean"]


# %% airport_delay hint
def airport_delay(flights):
    flights["left"] = flights["scheduled"] + pd.to_timedelta(flights["delay"], unit="min")
    flights["asked"] = flights["scheduled"] - pd.Timedelta(hours=1)
    gone = flights.sort_values("left")
    gone["mean"] = gone.rolling("2h", on="left")["delay"].mean()
    return pd.merge_asof(flights, gone[["left", "mean"]], left_on="asked", right_on="left")["mean"]


# %% airport_delay leak: flights that have not left yet
def airport_delay(flights):
    means = flights.rolling("2h", on="scheduled")[["scheduled", "delay"]].mean()
    earlier = pd.DataFrame({"scheduled": flights["scheduled"] - pd.Timedelta(hours=1)})
    return pd.merge_asof(earlier, means, on="scheduled")["delay"]


# %% airport_delay leak: its own flight's delay
def airport_delay(flights):
    return flights.rolling("2h", on="scheduled")["delay"].mean()


# %% airport_delay leak: It takes delay and due from the notebook
def airport_delay(flights):
    return delay.set_axis(due).rolling("2h").mean().reset_index(drop=True).shift(20)


# %% airport_delay wrong: close to that window's mean for only
def airport_delay(flights):
    gone = flights.assign(time=flights["scheduled"] + pd.to_timedelta(flights["delay"], unit="min"))
    earlier = pd.DataFrame({"time": flights["scheduled"] - pd.Timedelta(hours=1)})
    return pd.merge_asof(earlier, gone.sort_values("time"), on="time")["delay"]


# %% carrier_delay right
def carrier_delay(flights):
    parts = []
    for _, own in flights.groupby("carrier"):
        gone = own["delay"].set_axis(own["scheduled"] + pd.to_timedelta(own["delay"], unit="min"))
        means = gone.sort_index().rolling("6h").mean().groupby(level=0).last()
        found = means.reindex(own["scheduled"] - pd.Timedelta("1h"), method="ffill")
        parts.append(found.set_axis(own.index))
    return pd.concat(parts)


# %% carrier_delay right
def carrier_delay(flights):
    when = flights["scheduled"] + pd.to_timedelta(flights["delay"], unit="min")
    wide = flights.groupby([when, "carrier"])["delay"].agg(["sum", "size"]).unstack(fill_value=0)
    totals = wide.cumsum()
    moment = flights["scheduled"] - pd.Timedelta("1h")
    end, start = (
        totals.reindex(at, method="ffill").fillna(0).reset_index(drop=True)
        for at in (moment, moment - pd.Timedelta("6h"))
    )
    means = (end - start)["sum"] / (end - start)["size"]
    return means.to_numpy()[np.arange(len(means)), means.columns.get_indexer(flights["carrier"])]


# %% carrier_delay right
def carrier_delay(flights):
    gone = news.assign(carrier=plain["carrier"]).sort_values("time")
    gone["mean"] = gone.groupby("carrier", group_keys=False)[["time", "its_delay"]].apply(
        lambda own: own.rolling("6h", on="time")["its_delay"].mean()
    )
    return pd.merge_asof(asked.join(plain["carrier"]), gone, on="time", by="carrier")["mean"]


# %% carrier_delay hint
def carrier_delay(flights):
    gone = flights.assign(time=flights["scheduled"] + pd.to_timedelta(flights["delay"], unit="min"))
    rolled = gone.sort_values("time").groupby("carrier").rolling("6h", on="time")["delay"].mean()
    earlier = flights[["carrier"]].assign(time=flights["scheduled"] - pd.Timedelta(hours=1))
    rolled = rolled.reset_index().sort_values("time")
    return pd.merge_asof(earlier, rolled, on="time", by="carrier")["delay"]


# %% carrier_delay leak: Your feature reads
def carrier_delay(flights):
    return flights.groupby("carrier")["delay"].transform("mean")


# %% carrier_delay leak: flights that have not left yet
def carrier_delay(flights):
    return flights.groupby("carrier")["delay"].transform(lambda own: own.shift().rolling(20).mean())


# %% carrier_delay wrong: close to that window's mean for only
def carrier_delay(flights):
    gone = flights.assign(time=flights["scheduled"] + pd.to_timedelta(flights["delay"], unit="min"))
    means = gone.sort_values("time").rolling("6h", on="time")[["time", "delay"]].mean()
    earlier = pd.DataFrame({"time": flights["scheduled"] - pd.Timedelta(hours=1)})
    return pd.merge_asof(earlier, means, on="time")["delay"]


# %% delay_model right
def flight_features(flights, weather):
    due = flights["scheduled"]
    gone = due + pd.to_timedelta(flights["delay"].clip(lower=0), unit="min")
    moment = due - pd.Timedelta("1h")
    overdue = np.searchsorted(due, moment, "right") - np.searchsorted(
        np.sort(gone), moment, "right"
    )
    return pd.DataFrame({"overdue": overdue, "hour": due.dt.hour})


def delay_model():
    from sklearn.impute import SimpleImputer
    from sklearn.linear_model import Ridge
    from sklearn.pipeline import make_pipeline

    return flight_features, make_pipeline(SimpleImputer(), Ridge())


# %% delay_model right
def flight_features(flights, weather):
    return flights[["carrier", "distance"]].assign(day=flights["scheduled"].dt.day_name())


def delay_model():
    return flight_features, helpers.linear_model()


# %% delay_model right
def flight_features(flights, weather):
    gone = flights["scheduled"] + pd.to_timedelta(flights["delay"], unit="min")
    rows = flights.assign(time=gone).sort_values("time")
    rows = rows.assign(last_twenty=rows["delay"].rolling(20).mean())[["time", "last_twenty"]]
    landed = flights[["arrival_delay"]].assign(time=gone + pd.Timedelta("6h")).sort_values("time")
    table = pd.DataFrame({"time": flights["scheduled"] - pd.Timedelta("1h")})
    table = pd.merge_asof(pd.merge_asof(table, rows, on="time"), landed, on="time")
    return table.drop(columns="time").to_numpy()


def delay_model():
    from sklearn.impute import SimpleImputer
    from sklearn.linear_model import Ridge
    from sklearn.pipeline import make_pipeline

    return flight_features, make_pipeline(SimpleImputer(), Ridge())


# %% delay_model hint
def flight_features(flights, weather):
    from feature_lessons.answers import lesson_15 as solved

    return pd.DataFrame(
        {
            "temperature": solved.known_temperature.solve(flights, weather),
            "airport": solved.airport_delay.solve(flights),
            "carrier": solved.carrier_delay.solve(flights),
            "time": flights["scheduled"].dt.hour,
        }
    )


def delay_model():
    from sklearn.impute import SimpleImputer
    from sklearn.linear_model import Ridge
    from sklearn.pipeline import make_pipeline

    return flight_features, make_pipeline(SimpleImputer(), Ridge())


# %% delay_model leak: arrival delay before the flight has landed
def flight_features(flights, weather):
    return flights[["distance", "arrival_delay"]]


def delay_model():
    from sklearn.impute import SimpleImputer
    from sklearn.linear_model import Ridge
    from sklearn.pipeline import make_pipeline

    return flight_features, make_pipeline(SimpleImputer(), Ridge())


# %% delay_model leak: had not ended, and your column 'temperature' for that flight moved
def flight_features(flights, weather):
    return weather.reindex(flights["scheduled"].dt.floor("h")).set_axis(flights.index)


def delay_model():
    from sklearn.impute import SimpleImputer
    from sklearn.linear_model import Ridge
    from sklearn.pipeline import make_pipeline

    return flight_features, make_pipeline(SimpleImputer(), Ridge())


# %% delay_model leak: had not left, and your column 'window' for that flight moved
def flight_features(flights, weather):
    means = flights["delay"].clip(upper=120).set_axis(flights["scheduled"]).rolling("2h").mean()
    means = means.groupby(level=0).last()
    window = means.reindex(flights["scheduled"] - pd.Timedelta("1h"), method="ffill")
    return flights[["distance"]].assign(window=window.to_numpy())


def delay_model():
    from sklearn.impute import SimpleImputer
    from sklearn.linear_model import Ridge
    from sklearn.pipeline import make_pipeline

    return flight_features, make_pipeline(SimpleImputer(), Ridge())


# %% delay_model leak: Your feature reads
def flight_features(flights, weather):
    summer = flights[flights["scheduled"].dt.month.isin([6, 7])]
    usual = flights["carrier"].map(summer.groupby("carrier")["delay"].mean())
    return flights[["distance"]].assign(usual=usual)


def delay_model():
    from sklearn.impute import SimpleImputer
    from sklearn.linear_model import Ridge
    from sklearn.pipeline import make_pipeline

    return flight_features, make_pipeline(SimpleImputer(), Ridge())


# %% delay_model leak: learns from the rows that it is applied to
def flight_features(flights, weather):
    return flights[["distance"]]


def delay_model():
    from sklearn.linear_model import Ridge
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import FunctionTransformer

    later = FunctionTransformer(lambda X: X.shift(-1).fillna(0))
    return flight_features, make_pipeline(later, Ridge())


# %% delay_model leak: from the function's own two arguments
def flight_features(flights, weather):
    return flights[["distance"]].assign(late=delay)


def delay_model():
    from sklearn.impute import SimpleImputer
    from sklearn.linear_model import Ridge
    from sklearn.pipeline import make_pipeline

    return flight_features, make_pipeline(SimpleImputer(), Ridge())


# %% delay_model wrong: Return two things
def flight_features(flights, weather):
    return flights[["distance"]]


def delay_model():
    return helpers.AdditiveModel()
