from collections.abc import Iterator
from typing import Any

import pandas as pd
from sklearn.base import clone
from sklearn.linear_model import Ridge
from sklearn.model_selection import GroupKFold, KFold, cross_val_predict
from sklearn.pipeline import make_pipeline

from . import SEEDS, Trials, claim

CLOSE = 0.01  # in R²
_boosted: dict[tuple[int, bool], float] = {}  # the slow fits, which three claims share


def _shuffled(seed: int) -> KFold:
    return KFold(5, shuffle=True, random_state=seed)


def _by_mix(n: Any, seed: int) -> list[Any]:
    return list(GroupKFold(5, shuffle=True, random_state=seed).split(n.X, groups=n.mixes))


def _scores(n: Any, *entries: tuple[Any, pd.DataFrame]) -> Iterator[list[float]]:
    for seed in SEEDS:
        yield [n.score(model, table, _shuffled(seed)) for model, table in entries]


def _samples(n: Any) -> Iterator[pd.DataFrame]:
    """The rows of four fifths of the mixes."""
    return (n.concrete.iloc[_by_mix(n, seed)[0][0]] for seed in SEEDS)


def _strengths_at(n: Any, days: int, *steps: Any) -> Iterator[list[float]]:
    for rows in _samples(n):
        models = (n.with_age_as(clone(step)).fit(rows[list(n.X)], rows.strength) for step in steps)
        yield [model.predict(n.X.assign(age=days)).mean() for model in models]


def _boosting_on_new_mixes(n: Any, seed: int, *, with_ratio: bool) -> float:
    if (seed, with_ratio) not in _boosted:
        table = n.X.assign(ratio=n.ratio) if with_ratio else n.X
        _boosted[seed, with_ratio] = n.score(n.boosting, table, _by_mix(n, seed))
    return _boosted[seed, with_ratio]


def _boosting_on_one_fold(n: Any, seed: int, table: pd.DataFrame) -> float:
    """Noisier than all five shuffled folds, but much quicker."""
    train, test = next(_shuffled(seed).split(table))
    model = clone(n.boosting).fit(table.iloc[train], n.strength.iloc[train])
    return model.score(table.iloc[test], n.strength.iloc[test])


@claim("The line expects too much of the youngest and the oldest samples", over="splits")
def errors_arch(n: Any) -> Trials:
    for seed in SEEDS:
        errors = n.strength - cross_val_predict(n.linear, n.X, n.strength, cv=_shuffled(seed))
        young, middle, old = errors.groupby(pd.cut(n.X["age"], [0, 7, 180, 365])).median()
        yield max(young, old) < -5 and middle > 0


@claim("A line suits the log of age better than age", over="splits")
def log_age_is_straighter(n: Any) -> Trials:
    scores = _scores(n, (n.linear, n.X[["age"]]), (n.linear, n.logged[["age"]]))
    return (raw < logged for raw, logged in scores)


@claim("One changed column removes about half of it.", over="splits")
def log_halves_the_error(n: Any) -> Trials:
    scores = _scores(n, (n.linear, n.X), (n.linear, n.logged))
    return (0.4 < (1 - logged) / (1 - raw) < 0.6 for raw, logged in scores)


@claim("At 28 days, water per binder tells far more than water", over="samples")
def ratio_tells_more(n: Any) -> Trials:
    for rows in _samples(n):
        month = rows.query("age == 28")["strength"]
        yield month.corr(n.ratio) ** 2 > 2 * month.corr(n.X["water"]) ** 2


@claim("Two well-made columns beat all eight raw ones.", over="splits")
def two_beat_eight(n: Any) -> Trials:
    scores = _scores(n, (n.linear, n.built[["age", "ratio"]]), (n.linear, n.X))
    return (two > eight for two, eight in scores)


@claim("beside the ingredients, the ratio adds next to nothing", over="splits")
def ratio_adds_nothing_to_the_line(n: Any) -> Trials:
    for seed in SEEDS:
        yield all(
            abs(n.score(n.linear, n.built, cv) - n.score(n.linear, n.logged, cv)) < CLOSE / 2
            for cv in (_shuffled(seed), _by_mix(n, seed))
        )


@claim("That gets most of the log's gain", over="splits")
def cubic_gets_most(n: Any) -> Trials:
    scores = _scores(n, (n.linear, n.X), (n.with_age_as(n.cubic), n.X), (n.linear, n.logged))
    return (0.75 < (cubic - raw) / (logged - raw) < 1 for raw, cubic, logged in scores)


@claim(
    "Both are close to the plain log, which was already about the right shape. "
    "They also beat the cubic.",
    over="splits",
)
def bins_and_spline_match_the_log(n: Any) -> Trials:
    curves = [(n.with_age_as(step), n.logged) for step in (n.bins, n.spline)]
    for logged, cubic, *both in _scores(
        n, (n.linear, n.logged), (n.with_age_as(n.cubic), n.X), *curves
    ):
        yield all(abs(score - logged) < CLOSE and score > cubic for score in both)


@claim("the cubic promises more than ten times the strength of any sample", over="samples")
def cubic_runs_wild(n: Any) -> Trials:
    return (old > 10 * n.strength.max() for [old] in _strengths_at(n, 730, n.cubic))


@claim("both curves run wild on raw age, and the spline is the wilder", over="samples")
def raw_age_runs_wild(n: Any) -> Trials:
    answers = _strengths_at(n, 730, n.cubic, n.free_spline)
    return (2 * n.strength.max() < abs(cubic) < abs(spline) for cubic, spline in answers)


@claim("On log age, both give a believable answer", over="samples")
def log_age_is_believable(n: Any) -> Trials:
    answers = _strengths_at(n, 730, n.shapes["cubic in log age"], n.shapes["spline of log age"])
    return (all(30 < old < 90 for old in both) for both in answers)


@claim("their scores are almost the same", over="splits")
def curves_tie_on_log_age(n: Any) -> Trials:
    curves = [(n.with_age_as(step), n.logged) for step in (n.cubic, n.free_spline)]
    return (abs(cubic - spline) < CLOSE / 2 for cubic, spline in _scores(n, *curves))


@claim("the scale mattered more than the kind of curve", over="samples")
def scale_matters_more(n: Any) -> Trials:
    """Mending the scale of the raw cubic gets nearer to a year's strength than changing curve."""
    for _, other_curve, other_scale, _ in _strengths_at(n, 730, *n.shapes.values()):
        year = n.strength[n.X["age"] >= 360].mean()
        yield abs(other_scale - year) < abs(other_curve - year)


@claim("Now the concrete has lost most of its strength", over="samples")
def log_cubic_fades(n: Any) -> Trials:
    step = n.shapes["cubic in log age"]
    answers = zip(_strengths_at(n, 365, step), _strengths_at(n, 3650, step), strict=True)
    return (old < year / 2 for [year], [old] in answers)


@claim("With these columns it loses", over="splits")
def log_target_loses(n: Any) -> Trials:
    """Even with the best smearing factor, since r² doesn't mind a factor."""
    for seed in SEEDS:
        predicted = cross_val_predict(n.on_logs, n.built, n.strength, cv=_shuffled(seed))
        best = n.strength.corr(pd.Series(predicted)) ** 2
        yield best < n.score(n.linear, n.built, _shuffled(seed))


@claim("The line loses little.", over="splits")
def line_holds_on_new_mixes(n: Any) -> Trials:
    for seed in SEEDS:
        shuffled, new = (
            n.score(n.linear, n.built, cv) for cv in (_shuffled(seed), _by_mix(n, seed))
        )
        yield shuffled - new < 2 * CLOSE


@claim("the middle value beats both", over="splits")
def middle_penalty_wins(n: Any) -> Trials:
    humps = n.many_humps
    for seed in SEEDS:
        weak, middle, strong = (
            n.score(make_pipeline(humps, Ridge(alpha)), n.built, _by_mix(n, seed))
            for alpha in (0.001, 1, 100)
        )
        yield middle > max(weak, strong) + 5 * CLOSE


@claim("If we give it to the boosted trees in place of age", over="splits")
def trees_ignore_a_log(n: Any) -> Trials:
    for seed in SEEDS:
        raw, logged = (_boosting_on_one_fold(n, seed, table) for table in (n.X, n.logged))
        yield abs(raw - logged) < 0.002


@claim("Shuffled folds flatter the trees", over="splits")
def shuffling_flatters_trees(n: Any) -> Trials:
    for seed in SEEDS:
        shuffled = _boosting_on_one_fold(n, seed, n.X)
        yield shuffled > _boosting_on_new_mixes(n, seed, with_ratio=False) + 2 * CLOSE


@claim(
    "better columns have closed most of the gap between the line and boosting, "
    "though boosting with the ratio is still ahead",
    over="splits",
)
def splines_close_most_of_the_gap(n: Any) -> Trials:
    for seed in SEEDS:
        line = n.score(n.linear, n.X, _by_mix(n, seed))
        splines = n.score(n.splines, n.built, _by_mix(n, seed))
        trees = _boosting_on_new_mixes(n, seed, with_ratio=True)
        yield 0.75 < (splines - line) / (trees - line) < 1


@claim("On new mixes the ratio helps the trees a little", over="splits")
def ratio_helps_trees(n: Any) -> Trials:
    for seed in SEEDS:
        without = _boosting_on_new_mixes(n, seed, with_ratio=False)
        yield _boosting_on_new_mixes(n, seed, with_ratio=True) > without
