"""A table report's findings and keep/drop reasons, as sentences."""

from collections.abc import Iterable

import pandas as pd

from .scoring import ALL, MEAN, NEGLIGIBLE, OURS, PRUNERS, SELECTED
from .table import TableResult


def joined(names: Iterable[str], most: int = 6) -> str:
    items = list(map(str, names))
    if len(items) > most:
        items = [*items[: most - 1], f"{len(items) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def amount(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def findings(report: TableResult) -> list[str]:
    score, target = report.score, report.target
    ours, mean, everything = (f"{score.r2(method):z.3f}" for method in (OURS, MEAN, ALL))
    rival = "ridge regression on all columns" if report.is_wide else "all columns"
    rival_predicts = score.clearly_better(ALL, MEAN)
    if report.predicts:
        misses = score.errors.abs().mean()
        lines = [
            (
                f"A model of {target} from"
                f" {joined(n for n in report.ranking.index if n in report.kept)} has a held-out R²"
                f" of {ours} ({report.scheme}), against {mean} for the mean alone and {everything}"
                f" for {rival}."
            ),
            (
                f"A prediction is off by {amount(misses[OURS])} on average, and the mean by"
                f" {amount(misses[MEAN])}."
            ),
        ]
        if score.r2(OURS) < 0.1:
            lines.append(
                "That is better than the mean, but it leaves nearly all the variation unexplained."
            )
    elif rival_predicts:
        lines = [
            f"No small set of columns predicts {target} (held-out R² {ours}, {report.scheme})."
        ]
    else:
        lines = [
            f"Nothing here predicts {target} clearly better than its mean: the held-out R² is"
            f" {ours} ({report.scheme}), against {mean} for the mean alone and {everything} for"
            f" {rival}."
        ]
    if rival_predicts and (score.clearly_better(ALL, OURS) or not report.predicts):
        lines.append(
            f"For prediction alone, use {rival} (R² {everything}): the model above loses accuracy."
        )
    if report.predicts:
        lines += _on_new_terms(report) + _on_pruning(report)
    if report.kept and score.r2(OURS) > 0.999:
        lines.insert(
            1,
            f"A fit this close is rare. If {target} is calculated from those columns, that is a"
            " leak: leave them out with the ignore option.",
        )
    for scheme, other in list(report.scores.items())[1:]:
        flatters = scheme == "shuffled folds" and other.r2(OURS) > score.r2(OURS) + 0.02
        remark = ", which flatters the model" if flatters else ""
        lines.append(f"With {scheme} the R² is {other.r2(OURS):z.3f}{remark}.")
    if leaks := list(report.leaks):
        lines.append(
            f"Set aside as a likely leak: {joined(leaks)}. If that is really known before {target} "
            "is, bring it back with the keep option."
        )
    if report.y.nunique() == 2:
        lines.append(f"{target} has only two values, so a classifier may suit it better.")
    return lines + report.source.alerts


def _on_new_terms(report: TableResult) -> list[str]:
    if report.recipe.new_terms:
        gain = report.score.gain(OURS, SELECTED)[0]
        return [
            f"The model includes {joined(report.recipe.new_terms)}. Such terms add {gain:.3f} to"
            " the held-out R²."
        ]
    if report.terms_failed:
        return [
            "Some products or powers passed the noise test but did not help on held-out rows, so"
            f" they are left out. Without such terms the R² is {report.score.r2(SELECTED):z.3f}."
        ]
    searched = len(report.recipe.pair_search) + len(report.recipe.power_search)
    return ["No product or power of the columns was worth adding."] if searched else []


def _on_pruning(report: TableResult) -> list[str]:
    costs = {
        name: -report.score.gain(name, ALL)[0] for name in PRUNERS if name in report.score.errors
    }
    if costly := [f"{name} loses {cost:.3f}" for name, cost in costs.items() if cost > NEGLIGIBLE]:
        is_clear = any(report.score.clearly_better(ALL, name) for name in costs)
        return [
            f"Pruning {'costs' if is_clear else 'may cost'} accuracy here ({joined(costly)} of R²),"
            " so it is not recommended for prediction."
        ]
    if costs and len(report.pairs):
        return ["Some columns repeat each other. Pruning them costs next to no accuracy."]
    return []


def decisions(report: TableResult) -> pd.DataFrame:
    """A row per column of the file other than the target: `decision` and `reason`."""
    closest: dict[str, str] = {}
    for pair in report.pairs.itertuples():
        for name, other in [(pair.first, pair.second), (pair.second, pair.first)]:
            if other in report.kept:
                closest.setdefault(name, f"largely repeats {other} (r = {pair.r:.2f})")
    rows = {}
    for name, r in report.ranking["r"].items():
        steady = f"chosen in {report.score.times_chosen[name]} of {report.score.folds} folds"
        if name in report.kept:
            role = (
                "adds to what the other kept columns know"
                if name in report.recipe.selected
                else "is part of a new term"
            )
            rows[name] = "keep", f"{role}; {steady}"
        elif not report.predicts:
            rows[name] = "drop", "no selection of columns clearly beat the mean"
        else:
            rows[name] = (
                "drop",
                closest.get(
                    name, f"adds too little to the kept columns (r with the target {r:z.2f})"
                ),
            )
    rows = dict(sorted(rows.items(), key=lambda row: row[1][0] != "keep"))
    rows |= {name: ("set aside", reason) for name, reason in report.set_aside.items()}
    return pd.DataFrame.from_dict(rows, "index", columns=["decision", "reason"]).rename_axis(
        "column"
    )
