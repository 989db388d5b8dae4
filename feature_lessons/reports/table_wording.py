"""A table report's findings and keep/drop reasons, as sentences."""

import pandas as pd

from helpers.plots.display import amount

from .phrases import decision_table, joined
from .scoring import BOOSTER, LINEAR, MEAN, OURS
from .table import SHUFFLED, TableResult


def verdict(report: TableResult) -> list[str]:
    """How far off a prediction is, and which columns matter."""
    score, target = report.score, report.target
    ours, booster, linear, mean = (amount(score.miss(m)) for m in (OURS, BOOSTER, LINEAR, MEAN))
    rivals = f"a plain linear model by {linear} and boosted trees by {booster}"
    better = [m for m in (BOOSTER, LINEAR) if score.clearly_better(m, OURS, 0.03)]
    better = [method for method in better if score.predicts(method)]
    if not report.predicts:
        who = "This model does not predict" if better else "Nothing here predicts"
        when = "" if report.scheme == SHUFFLED else f", with {report.scheme}"
        lines = [
            f"{who} {target} clearly better than its mean{when}. On held-out rows the mean is off"
            f" by {mean} on average, this model by {ours}, {rivals}."
        ]
    else:
        when = "on held-out rows" if report.scheme == SHUFFLED else f"with {report.scheme}"
        lines = [
            f"A prediction of {target} is off by {ours} on average, {when}. The mean is off by"
            f" {mean}, {rivals}."
        ]
        if score.r2(OURS) < 0.1:
            lines.append("That beats the mean, but leaves nearly all the variation unexplained.")
    if better and score.r2(OURS) < 0.9999:
        best = min(better, key=score.miss)
        gain = 1 - score.miss(best) / score.miss(OURS)
        lines.append(
            f"For prediction alone, use {best}: the misses are clearly smaller, by {gain:.0%}."
        )
    if ranked := [name for name in report.importance.index if name in report.kept]:
        lead = "The columns that matter, in order, are" if ranked[1:] else "What matters is"
        lines.append(f"{lead} {joined(ranked, 8)}.")
    return lines


def cautions(report: TableResult) -> list[str]:
    """What to look at in the data."""
    lines, score, target = [], report.score, report.target
    if report.summands:
        lines.append(f"{target} adds up from {joined(report.summands)}, so those were set aside.")
    if report.leaks:
        lines.append(f"{target} is all but copied by {joined(report.leaks)}, which was set aside.")
    if lines:
        lines[-1] += (
            f" That is a likely leak. What is really known before {target} is can be brought back"
            " with the keep option."
        )
    if report.kept and score.r2(OURS) > 0.999:
        lines.append(
            f"A fit this close is rare. If {target} is calculated from these columns, that is a"
            " leak: leave them out with the ignore option."
        )
    if report.copies:
        lines.append(
            f"Copies of an earlier row: {report.copies:,} of the {len(report.y):,}. A row and its"
            " copies shared a fold."
        )
    if report.drift:
        first, last = map(amount, report.drift)
        lines.append(
            f"{target} drifts with {report.date}: it averages {first} in the earliest fifth of the"
            f" rows and {last} in the latest. This model does not continue a trend far. To"
            f" forecast, give {report.date} as the time option."
        )
    for scheme, other in list(report.scores.items())[1:]:
        flatters = scheme == SHUFFLED and other.miss(OURS) < 0.9 * score.miss(OURS)
        remark = ", which flatters the model" if flatters else ""
        lines.append(f"With {scheme} the average miss is {amount(other.miss(OURS))}{remark}.")
    if report.y.nunique() == 2:
        lines.append(f"{target} has two values. A prediction between them says how likely each is.")
    return lines + report.source.alerts


def decisions(report: TableResult) -> pd.DataFrame:
    """A row per column of the file other than the target: `decision` and `reason`."""
    closest: dict[str, str] = {}
    for pair in report.near_copies.itertuples():
        for name, other in [(pair.first, pair.second), (pair.second, pair.first)]:
            if other in report.kept:
                closest.setdefault(name, f"; it largely repeats {other}")
    rows = {}
    for name, size in report.importance.items():
        if name in report.kept:
            rows[name] = "keep", f"moves a prediction by {amount(size)} on average"
        elif report.predicts:
            rows[name] = "drop", f"no clear effect beside the others{closest.get(name, '')}"
        else:
            rows[name] = "drop", "the model did not clearly beat the mean"
    rows = dict(sorted(rows.items(), key=lambda row: row[1][0] != "keep"))
    return decision_table(
        rows | {name: ("set aside", why) for name, why in report.set_aside.items()}
    )
