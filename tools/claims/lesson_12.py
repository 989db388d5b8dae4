"""The lesson's months begin on the 1st. These trials begin on the 15th, in the same year."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from . import Trials, claim

_OVER = "origins"
_STRETCHES = [
    slice(origin, origin + pd.DateOffset(months=1, hours=-1))
    for origin in pd.date_range("2011-02-15", periods=10, freq=pd.DateOffset(months=1))
]
_MODELS: dict[str, Callable[[Any], tuple[Any, pd.DataFrame]]] = {
    "hours": lambda n: (n.line, pd.get_dummies(n.table["hour"])),
    "slots": lambda n: (n.line, n.slots),
    "three rows": lambda n: (n.line, n.slots.join(n.table["three_rows"])),
    "slots on logs": lambda n: (n.on_logs, n.slots),
    "slots and level": lambda n: (n.on_logs, n.slots_and_level),
    "line with means": lambda n: (n.on_logs, n.log_means),
    "line with slots too": lambda n: (n.on_logs, n.log_means.join(n.slots)),
    "trees": lambda n: (n.trees, n.table[["hour", "working_day"]]),
    "trees with means": lambda n: (n.trees, n.with_means),
    "wet_day_before": lambda n: (n.on_logs, n.log_means.join(n.table["wet_day_before"])),
    "1 hour": lambda n: (n.on_logs, n.log_means.assign(news=np.log(n.latest_ratio(1)))),
    "6 hours": lambda n: (n.on_logs, n.log_means.assign(news=np.log(n.latest_ratio(6)))),
}
_fitted: dict[str, np.ndarray] = {}


def _errors_of(n: Any, forecast: pd.Series) -> np.ndarray:
    return np.array([(n.hires - forecast)[stretch].abs().mean() for stretch in _STRETCHES])


def _errors(n: Any, name: str) -> np.ndarray:
    """Of one of the models, or of a column of the lesson's table taken as a forecast."""
    if name not in _MODELS:
        return _errors_of(n, n.table[name])
    if name not in _fitted:
        model, X = _MODELS[name](n)
        forecasts = []
        for stretch in _STRETCHES:
            past, future = X[: stretch.start - pd.Timedelta("24h")].dropna(), X[stretch]
            predicted = clone(model).fit(past, n.hires[past.index]).predict(future)
            forecasts.append(pd.Series(predicted, future.index))
        _fitted[name] = _errors_of(n, pd.concat(forecasts))
    return _fitted[name]


def _ratio(n: Any, new: str, old: str) -> np.ndarray:
    return _errors(n, new) / _errors(n, old)


def _median_ratios(n: Any, column: str) -> np.ndarray:
    return np.array([n.table[s].query(f"{column} == 1")["ratio"].median() for s in _STRETCHES])


@claim("The interaction pays.", over=_OVER)
def slots_beat_hours(n: Any) -> Trials:
    return _ratio(n, "slots", "hours") < 1


@claim("It looks like a triumph", over=_OVER)
def the_leak_flatters(n: Any) -> Trials:
    return _ratio(n, "three rows", "last_week") < 0.8


@claim("The logs alone are no help.", over=_OVER)
def logs_alone_do_not_help(n: Any) -> Trials:
    return _ratio(n, "slots on logs", "slots") > 0.98


@claim("The level is what helps", over=_OVER)
def the_level_helps(n: Any) -> Trials:
    return _errors(n, "slots and level") < np.minimum(
        _errors(n, "slots"), _errors(n, "slots on logs")
    )


@claim("with it the line beats the naive forecast in most months", over=_OVER)
def the_level_beats_last_week(n: Any) -> Trials:
    return _ratio(n, "slots and level", "last_week") < 1


@claim("With nothing fitted at all, the group mean beats both.", over=_OVER)
def the_group_mean_beats_both(n: Any) -> Trials:
    return (_ratio(n, "usual", "last_week") < 1) & (_ratio(n, "usual", "slots and level") < 1)


@claim("The two are close, so we keep the one that is easier to explain.", over=_OVER)
def the_exponential_mean_is_close(n: Any) -> Trials:
    return abs(_errors_of(n, n.fading) / _errors(n, "usual") - 1) < 0.05


@claim("Which forecast would have the smaller error", over=_OVER)
def last_week_beats_a_mean_by_hour_alone(n: Any) -> Trials:
    by_hour = n.hires.groupby(n.table["hour"]).transform(n.mean_of_last_ten)
    return _errors(n, "last_week") < _errors_of(n, by_hour)


@claim("It can do without the 48 columns now", over=_OVER)
def the_slots_are_not_missed(n: Any) -> Trials:
    return _ratio(n, "line with means", "line with slots too") < 1.05


@claim("The line and the group mean are close.", over=_OVER)
def the_line_is_close(n: Any) -> Trials:
    return abs(_ratio(n, "line with means", "usual") - 1) < 0.05


@claim("The means help the trees in most months", over=_OVER)
def means_help_the_trees(n: Any) -> Trials:
    return _ratio(n, "trees with means", "trees") < 1


@claim("Neither model, as we have set it up, is clearly better than the group mean.", over=_OVER)
def no_model_is_clearly_better(n: Any) -> Trials:
    best = np.minimum(_errors(n, "line with means"), _errors(n, "trees with means"))
    return best > 0.95 * _errors(n, "usual")


@claim("A wet hour has far fewer hires than usual.", over=_OVER)
def rain_keeps_people_away(n: Any) -> Trials:
    return _median_ratios(n, "wet") < 0.8


@claim("Rain on the day before says much less.", over=_OVER)
def old_rain_says_less(n: Any) -> Trials:
    return abs(1 - _median_ratios(n, "wet_day_before")) < abs(1 - _median_ratios(n, "wet")) / 2


@claim("The rain that we would have known adds next to nothing.", over=_OVER)
def old_rain_adds_nothing(n: Any) -> Trials:
    return _ratio(n, "wet_day_before", "line with means") > 0.98


@claim("An unusually quiet hour tends to follow another", over=_OVER)
def ratios_persist(n: Any) -> Trials:
    return (n.table["ratio"][s].corr(n.latest_ratio(1)[s]) > 0.3 for s in _STRETCHES)


@claim("an hour ahead, it is far better than the group mean", over=_OVER)
def fresh_news_helps(n: Any) -> Trials:
    return _ratio(n, "1 hour", "usual") < 0.8


@claim("most of the gain is gone in six hours", over=_OVER)
def news_goes_stale(n: Any) -> Trials:
    return 1 - _ratio(n, "6 hours", "usual") < (1 - _ratio(n, "1 hour", "usual")) / 2
