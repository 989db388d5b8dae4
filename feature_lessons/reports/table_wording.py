"""A table report's findings and its reasons for leaving columns out, as sentences."""

import pandas as pd

from .influence import Overlap
from .phrases import as_text, joined, number, percent
from .scoring import BOOSTER, CURVES, LEVEL, LINEAR, MEAN, MEDIAN, OURS
from .splits import Question
from .table import TableResult


def folds(report: TableResult, question: Question) -> str:
    """How rows were held out."""
    return {
        Question.NEW_SUBJECT: f"whole groups of {report.subject} held out",
        Question.LATER_TIME: f"later dates of {report.date} held out",
        Question.SAME_KIND: "shuffled folds",
    }[question]


def whose(report: TableResult, question: Question) -> str:
    """The rows that a score speaks for."""
    known = [f"of a known {report.subject}"] * (report.subject is not None)
    known += ["from the same period"] * (report.date is not None)
    return {
        Question.NEW_SUBJECT: f"a new {report.subject}",
        Question.LATER_TIME: f"later values of {report.date}",
        Question.SAME_KIND: f"more rows {' '.join(known) or 'like these'}",
    }[question]


def verdict(report: TableResult) -> list[str]:
    """How far off a prediction is, and which columns matter."""
    lines = [_on_the_lead(report), *_on_the_model(report)]
    for question, score in list(report.scores.items())[1:]:
        line = (
            f"For {whose(report, question)}, this model is off by {number(score.miss(OURS))} and"
            f" the median by {number(score.miss(MEDIAN))}."
        )
        if question == Question.SAME_KIND and score.miss(OURS) < 0.9 * report.score.miss(OURS):
            line += " That is an easier question."
        lines.append(line)
    for question, score in report.scores.items():
        if score.ranges_fail:
            lines.append(
                f"The {LEVEL:.0%} ranges are too narrow for {whose(report, question)}: they held"
                f" only {percent(score.coverage)} of the held-out values."
            )
    if report.ranked:
        lead = "the columns that matter, in order, are" if report.ranked[1:] else "what matters is"
        if not report.predicts:
            easier = next(q for q, score in report.scores.items() if score.predicts(OURS))
            lead = f"for {whose(report, easier)}, {lead}"
        lines.append(f"{lead[0].upper()}{lead[1:]} {joined(report.ranked, 8)}.")
    if tangled := [name for name in report.ranked[:8] if name in report.overlaps]:
        first, *rest = tangled
        also = f" The same goes for {joined(rest, 8)}." if rest else ""
        lines.append(on_overlap(first, report.overlaps[first]) + also)
    return lines


def _on_the_lead(report: TableResult) -> str:
    score, target, rows = report.score, report.target, whose(report, report.question)
    ours, booster, linear, median = (number(score.miss(m)) for m in (OURS, BOOSTER, LINEAR, MEDIAN))
    why = {
        Question.NEW_SUBJECT: f"Rows repeat by {report.subject}. ",
        Question.LATER_TIME: f"Rows run through time, by {report.date}. ",
        Question.SAME_KIND: "",
    }[report.question]
    rivals = f"{LINEAR} by {linear} and {BOOSTER} by {booster}"
    if report.predicts:
        return (
            f"{why}For {rows}, a prediction of {target} is off by {ours} on average. Always saying"
            f" the median is off by {median}, {rivals}."
        )
    some = score.predicts(BOOSTER) or score.predicts(LINEAR)
    return (
        f"{why}{'This model does not predict' if some else 'Nothing here predicts'} {target}"
        f" clearly better than a constant, for {rows}. Always saying the median is off by {median}"
        f" on average, this model by {ours}, {rivals}."
    )


def _on_the_model(report: TableResult) -> list[str]:
    lines, score = [], report.score
    if report.predicts and not score.clearly_better(OURS, MEDIAN):
        lines.append(
            "So for a single row it is not clearly better than the median. It aims at the average,"
            f" and on squared misses it does beat {MEAN} (R² {score.r2(OURS):z.2f} against"
            f" {score.r2(MEAN):z.2f})."
        )
    elif report.predicts and score.r2(OURS) < 0.1:
        lines.append(f"That beats the median, but explains little: R² is {score.r2(OURS):z.2f}.")
    if report.uses_trees:
        lines.append(
            f"The predictions come from curves and trees together. The curves alone, which are"
            f" drawn, are off by {number(score.miss(CURVES))}: the trees take off"
            f" {percent(1 - score.miss(OURS) / score.miss(CURVES))}, in ways that no picture shows."
        )
    better = [m for m in (BOOSTER, LINEAR) if score.wins(m, OURS, 0.03) and score.predicts(m)]
    if better and score.r2(OURS) < 0.9999:
        best = min(better, key=score.miss)
        gain = percent(1 - score.miss(best) / score.miss(OURS))
        lines.append(f"For prediction alone, use {best}: the average miss is {gain} smaller.")
    return lines


def on_overlap(name: str, overlap: Overlap) -> str:
    alone = f" ({overlap.closest} alone, {percent(overlap.closest_share)})"
    return (
        f"Other columns explain {percent(overlap.share)} of {name}"
        f"{alone if overlap.closest_share > 0.5 else ''}, so the model can't well tell its effect"
        " from theirs."
    )


def cautions(report: TableResult) -> list[str]:
    """What to look at in the data."""
    lines, target = _on_leaks(report), report.target
    for code in report.codes:
        value = as_text(code.value)
        lines.append(
            f"{code.column} is {value} in {code.rows:,} rows, and otherwise at most"
            f" {number(code.next_highest)}. That was taken as a real value. If it is a code for"
            f" a missing one, give {value} as the missing option."
        )
    for cell in report.suspects:
        actual = "" if cell.column == target else f"; it is {report.y[cell.row]:,.12g}"
        far = "" if cell.column == target else ", far from every other"
        lines.append(
            f"Check {cell.column} in row {cell.row}: it is {cell.value:,.12g}{far}. From the"
            f" other rows, the model expects {target} to be {number(cell.expected)} there{actual}."
        )
    if report.copies:
        lines.append(
            f"Copies of an earlier row, in the columns used: {report.copies:,} of the"
            f" {len(report.y):,}. All of them count, and each was held out with its original."
        )
    if report.drift:
        first, last = map(number, report.drift)
        lines.append(
            f"{target} drifts with {report.date}: it averages {first} in the earliest rows and"
            f" {last} in the latest. This model does not continue a trend far. To forecast, give"
            f" {report.date} as the time option."
        )
    if set(report.y.unique()) == {0, 1}:
        lines.append(f"{target} is 0 or 1. A prediction between them is the chance of a 1.")
    return lines + report.source.alerts


def _on_leaks(report: TableResult) -> list[str]:
    lines, target = [], report.target
    if report.summands:
        lines.append(f"{target} adds up from {joined(report.summands)}, so those were set aside.")
    if report.derived:
        lines.append(
            f"{target} can be had from {joined(report.multiplicands)} by multiplying or dividing,"
            f" so the report set aside {joined(report.derived)}."
        )
    if report.leaks:
        copies = joined(report.leaks)
        lines.append(f"{target} is all but copied by {copies}, which the report set aside.")
    if lines:
        lines[-1] += (
            f" That is a likely leak. What is really known before {target} is can be brought back"
            " with the keep option."
        )
    if report.kept and report.score.r2(OURS) > 0.999:
        lines.append(
            f"A fit this close is rare. If {target} is calculated from these columns, that is a"
            " leak: leave them out with the ignore option."
        )
    return lines


def on_the_rest(report: TableResult) -> list[str]:
    """The columns that the model was given, and that are not drawn."""
    lines, alone = [], set(report.clear_terms["columns"])
    if paired := [name for name in report.ranked if (name,) not in alone]:
        lines.append(
            f"These matter in pairs, and are slight or unclear alone: {joined(paired, 60)}."
        )
    if report.kept and (rest := [name for name in report.X if name not in report.kept]):
        lines.append(f"These are in the model, with slight or unclear curves: {joined(rest, 60)}.")
    return lines


def set_aside(report: TableResult) -> pd.DataFrame:
    return pd.Series(report.set_aside, dtype=str).rename_axis("column").to_frame("reason")
