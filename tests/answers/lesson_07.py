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


# %% best_lags wrong: always fit the training days best
from sklearn.linear_model import LinearRegression


def best_lags(series, candidates):
    def r2(lags):
        X = pd.concat([series.shift(k).rename(k) for k in lags], axis=1).dropna()
        return LinearRegression().fit(X, series[X.index]).score(X, series[X.index])

    return max(candidates, key=r2)
