import numpy as np
import pandas as pd
from pytest import approx
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.linear_model import LinearRegression

from tools.claims import Claim
from tools.claims.lesson_07 import COUNTS, HOLIDAYS, RESIDUALS, WAVES, error

from ..answers import marking_tests
from .running import comparison_tests, run, setting_tests


def test_features():
    n = run("07")
    assert n.by_weekday.agg(["idxmax", "idxmin"]).tolist() == ["Friday", "Sunday"]
    assert n.by_year[2004].idxmin() == n.by_year[2005].idxmin() == 1
    assert (n.by_year.loc[7] < n.by_year.loc[[6, 8]].min()).sum() == 2
    assert n.spectrum.nlargest(2).index.tolist() == approx([7, 3.5], abs=0.02)
    assert n.spectrum[n.spectrum.index < 3].idxmax() == approx(7 / 3, abs=0.02)
    assert n.added.abs().nlargest(5).index.tolist() == [7, 1, 6, 8, 14]
    assert n.replay.forecasts["model"].tolist() == approx(n.by_hand)
    assert n.replay.misses()["model"].tolist() == approx(-n.scores)
    assert {pd.Timestamp("2004-12-25"), pd.Timestamp("2005-03-27")} <= set(n.days[-270:])
    assert n.weekly_errors[:4].is_monotonic_decreasing
    assert n.weekly_errors["3 pairs"] == approx(n.weekly_errors["indicators"])
    assert (n.deepest["holiday"] != "").mean() > 0.5
    assert n.onwards["boosted trees"].nunique() == 1
    assert n.onwards["straight line"][-90:].mean() > n.history[-90:].mean() + 5_000
    assert n.hybrid.predict(n.calendar) == approx(n.summed)


def test_the_hybrids():
    n = run("07")
    assert np.sign(n.meaning["residual"]).tolist() == [1, -1]
    errors, biases = pd.DataFrame(n.three_ways).to_numpy()
    assert errors[2] < errors[0] < errors[1]
    assert 0 < biases[2] < biases[0] < biases[1]
    before, counts = n.calendar.iloc[:-270], n.history.iloc[:-270]
    alone, together = (
        LinearRegression().fit(X, counts).coef_[0] for X in (before[["time"]], before)
    )
    assert alone > 1.5 * together


def test_the_fair_hybrid_scores_as_one_with_shifted_residuals():
    n = run("07")
    counts, misses = n.history, []
    for start in range(len(counts) - 270, len(counts), 30):
        steps = np.arange(len(counts))
        residuals = counts - np.polyval(np.polyfit(steps[7:start], counts[7:start], 1), steps)
        X = n.others.assign(yesterday=residuals.shift(1), last_week=residuals.shift(7))
        trees = GradientBoostingRegressor(random_state=0).fit(X[7:start], residuals[7:start])
        misses.extend(trees.predict(X[start : start + 30]) - residuals[start : start + 30])
    # The columns come in another order, which breaks the trees' ties another way.
    assert n.validation[RESIDUALS] == approx(np.abs(misses).mean(), rel=0.02)


def well_behind(hybrid):
    return Claim(
        "the hybrid is well behind", "origins", lambda n: error(n, hybrid) > 1.1 * error(n, WAVES)
    )


def test_the_rule_refuses_a_claim_that_needs_a_handicapped_rival():
    assert well_behind(COUNTS).tried(7).holds
    fairly = well_behind(RESIDUALS).tried(7)
    assert fairly.trials == 10
    assert not fairly.holds


def test_none_of_the_best_three_is_reliably_ahead_of_another():
    n = run("07")
    assert set(n.leaders) == set(n.by_round.idxmin(axis=1)) == {HOLIDAYS, WAVES, RESIDUALS}
    assert np.ptp(n.by_round.mean(axis=1)) > 3 * np.ptp(n.by_round, axis=1).max()
    for one, other in [(HOLIDAYS, WAVES), (HOLIDAYS, RESIDUALS), (WAVES, RESIDUALS)]:
        assert 2 < (error(n, one) < error(n, other)).sum() < 8


def test_choosing():
    n = run("07")
    assert n.winner == WAVES
    assert 0.97 < n.validation[WAVES] / n.validation[HOLIDAYS] < 1
    chosen, yesterday, last_week, simple = n.final
    assert (yesterday, last_week, simple) == approx((9363, 3214, 1988), abs=0.5)
    assert max(simple, n.post_mortem[HOLIDAYS]) < chosen < last_week
    assert n.post_mortem[HOLIDAYS] == approx(simple, rel=0.01)
    assert not n.vehicles.index[-90:].isin(n.holiday_dates).any()


def test_weeks_ahead():
    n = run("07")
    validation, test = n.long_range["validation days"], n.long_range["test days"]
    assert validation["model"] < validation["linear, no waves"] < validation["seasonal_naive"]
    assert test["linear, no waves"] < test["seasonal_naive"] < test["model"]
    assert test["model"] == approx(validation["model"], rel=0.05)
    assert test["seasonal_naive"] == approx(3575, abs=0.5)
    assert test["seasonal_naive"] < 0.6 * validation["seasonal_naive"]
    assert 0.9 < n.held.mean() < 0.95
    assert len(n.outlook) == 28


def test_christmas_and_easter_are_the_hard_days():
    replay = run("07").chosen["validation days"]
    dates, misses = replay.forecasts["date"], replay.misses()
    christmas = dates.between("2004-12-24", "2005-01-02")
    easter = dates.between("2005-03-25", "2005-03-28")
    for days in christmas, easter:
        assert misses["seasonal_naive"][days].mean() > 2 * misses["seasonal_naive"].median()
    assert misses["model"][christmas].mean() > 2 * misses["model"].median()


test_a_comparison_holds_elsewhere = comparison_tests(7)
test_it_runs_at_the_ends_of_each_range = setting_tests(7)
test_an_answer_is_marked_rightly = marking_tests(7)
