# %% half_year_wave right
def half_year_wave(dates):
    days = (dates - pd.Timestamp("2000-02-15")).days
    return np.column_stack([np.cos(days / 29.065), np.sin(days / 29.065)])


# %% half_year_wave wrong: first pair
def half_year_wave(dates):
    return helpers.calendar_cycle(dates, "year")


# %% bridge_days right
def bridge_days(dates, holidays):
    steps = {3: pd.Timedelta("1D"), 1: pd.Timedelta("-1D")}
    days = [day + steps[day.day_of_week] for day in holidays if day.day_of_week in steps]
    return dates.isin(days)


# %% neighbours_forecast right
prediction = "flat"


# %% ten_days_ahead right
def ten_days_ahead(tunnel):
    tunnel.index = tunnel.index + pd.Timedelta(weeks=2)
    return tunnel


# %% ten_days_ahead leak: would not be known yet
def ten_days_ahead(tunnel):
    return tunnel["NumVehicles"].shift(7)


# %% best_lags right
from sklearn.linear_model import LinearRegression


def best_lags(series, candidates):
    def error(lags):
        X = pd.concat([series.shift(k).rename(k) for k in lags], axis=1).dropna()
        model = LinearRegression().fit(X[:-60], series[X.index][:-60])
        return ((model.predict(X[-60:]) - series[-60:]) ** 2).mean()

    candidates.sort(key=error)
    return candidates[0]


# %% best_lags leak: always fit the training days best
from sklearn.linear_model import LinearRegression


def best_lags(series, candidates):
    def r2(lags):
        X = pd.concat([series.shift(k).rename(k) for k in lags], axis=1).dropna()
        return LinearRegression().fit(X, series[X.index]).score(X, series[X.index])

    return max(candidates, key=r2)


# %% half_year_wave hint
def half_year_wave(dates):
    fraction = dates.day_of_year / 365.25
    angle = 2 * (2 * np.pi * fraction)
    return pd.DataFrame({"sin": np.sin(angle), "cos": np.cos(angle)}, index=dates)


# %% half_year_wave right
def half_year_wave(dates):
    return helpers.fourier_terms(dates, "year", 2).iloc[:, 2:]


# %% half_year_wave right
def half_year_wave(dates):
    angles = [4 * np.pi * (day.day_of_year - 1) / 365 for day in dates]
    return np.sin(angles), np.cos(angles)


# %% half_year_wave wrong: first pair
def half_year_wave(dates):
    fraction = dates.day_of_year / 365.25
    angle = 2 * np.pi * fraction
    return pd.DataFrame({"sin": np.sin(angle), "cos": np.cos(angle)}, index=dates)


# %% half_year_wave wrong: every two years
def half_year_wave(dates):
    fraction = dates.day_of_year / 365.25
    angle = np.pi * fraction
    return pd.DataFrame({"sin": np.sin(angle), "cos": np.cos(angle)}, index=dates)


# %% half_year_wave wrong: not a sine and a cosine
def half_year_wave(dates):
    fraction = dates.day_of_year / 365.25
    angle = 4 * np.pi * fraction
    return pd.DataFrame({"sin": np.sin(angle), "cos": np.sin(angle)}, index=dates)


# %% half_year_wave wrong: 4 columns
def half_year_wave(dates):
    return helpers.fourier_terms(dates, "year", 2)


# %% bridge_days hint
def bridge_days(dates, holidays):
    fridays = (dates.day_name() == "Friday") & (dates - one_day).isin(holidays)
    mondays = (dates.day_name() == "Monday") & (dates + one_day).isin(holidays)
    return fridays | mondays


# %% bridge_days right
def bridge_days(dates, holidays):
    steps = {4: -one_day, 0: one_day}
    return [int(day.weekday() in steps and day + steps[day.weekday()] in holidays) for day in dates]


# %% bridge_days right
def bridge_days(dates, holidays):
    days = dates.to_series()
    after, before = days.isin(holidays.shift(1, "D")), days.isin(holidays.shift(-1, "D"))
    return (after & days.dt.day_of_week.eq(4) | before & days.dt.day_of_week.eq(0)).astype(float)


# %% bridge_days wrong: not the Mondays
def bridge_days(dates, holidays):
    fridays = (dates.day_name() == "Friday") & (dates - one_day).isin(holidays)
    return fridays


# %% bridge_days wrong: Wrong way
def bridge_days(dates, holidays):
    fridays = (dates.day_name() == "Friday") & (dates + one_day).isin(holidays)
    mondays = (dates.day_name() == "Monday") & (dates - one_day).isin(holidays)
    return fridays | mondays


# %% bridge_days wrong: both a Friday and a Monday
def bridge_days(dates, holidays):
    fridays = (dates.day_name() == "Friday") & (dates - one_day).isin(holidays)
    mondays = (dates.day_name() == "Monday") & (dates + one_day).isin(holidays)
    return fridays & mondays


# %% bridge_days wrong: whatever the weekday
def bridge_days(dates, holidays):
    return dates.isin(holidays + one_day) | dates.isin(holidays - one_day)


# %% bridge_days wrong: It takes holiday_dates from the notebook
def bridge_days(dates, holidays):
    fridays = (dates.day_name() == "Friday") & (dates - one_day).isin(holiday_dates)
    mondays = (dates.day_name() == "Monday") & (dates + one_day).isin(holiday_dates)
    return fridays | mondays


# %% ten_days_ahead hint
def ten_days_ahead(tunnel):
    return tunnel["NumVehicles"].shift(14)


# %% ten_days_ahead right
def ten_days_ahead(tunnel):
    return tunnel.groupby(tunnel.index.day_name())["NumVehicles"].shift(2).astype("Int64")


# %% ten_days_ahead right
def ten_days_ahead(tunnel):
    return helpers.add_lags(tunnel, "NumVehicles", [14]).dropna()


# %% ten_days_ahead right
def ten_days_ahead(tunnel):
    return vehicles.shift(14)


# %% ten_days_ahead wrong: another weekday
def ten_days_ahead(tunnel):
    return tunnel["NumVehicles"].shift(10)


# %% ten_days_ahead wrong: a later one was known
def ten_days_ahead(tunnel):
    return tunnel["NumVehicles"].shift(21)


# %% ten_days_ahead leak: would not be known yet
def ten_days_ahead(tunnel):
    return tunnel["NumVehicles"].shift(-14)


# %% ten_days_ahead leak: would not be known yet
def ten_days_ahead(tunnel):
    return vehicles.shift(7)


# %% ten_days_ahead leak: would not be known yet
def ten_days_ahead(tunnel):
    return tunnel["NumVehicles"].shift(14).bfill()


# %% best_lags hint
def best_lags(series, candidates):
    errors = [
        helpers.backtest(LinearRegression(), series, lags=lags).mae["model"] for lags in candidates
    ]
    return candidates[np.argmin(errors)]


# %% best_lags right
def best_lags(series, candidates):
    errors = {
        tuple(lags): helpers.backtest(linear, series, lags=lags, test_size=30, refit_every=30).mae[
            "model"
        ]
        for lags in candidates
    }
    return min(errors, key=errors.get)


# %% best_lags right
def best_lags(series, candidates):
    from sklearn.model_selection import TimeSeriesSplit, cross_val_score

    def score(lags):
        table = helpers.add_lags(series.to_frame("y"), "y", lags).dropna()
        return cross_val_score(
            linear, table.drop(columns="y"), table["y"], cv=TimeSeriesSplit(3)
        ).mean()

    return max(candidates, key=score)


# %% best_lags wrong: forecasts better
def best_lags(series, candidates):
    return max(
        candidates,
        key=lambda lags: helpers.backtest(linear, series, lags=lags, refit_every=30).mae["model"],
    )


# %% best_lags wrong: same answer whatever
def best_lags(series, candidates):
    return [7]


# %% best_lags wrong: forecasts better
def best_lags(series, candidates):
    return min(candidates, key=lambda lags: validated(linear, trend, lags).mae["model"])
