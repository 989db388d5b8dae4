"""Each term of a table's model as a card: a sentence with a number, and a picture."""

import calendar
from dataclasses import dataclass
from html import escape
from typing import Any

import numpy as np
import pandas as pd

from helpers.fitting.terms import is_factor
from helpers.models.additive.bases import BLANK, parts_of
from helpers.plots.display import amount, picture, show_html

from . import markup
from .phrases import joined
from .table import TableResult

MOST_COLUMNS, MOST_LEVELS, GRID = 40, 12, 5


@dataclass(frozen=True)
class Card:
    title: str
    sentence: str
    picture: str


class _Axis:
    """The values of one column, or of one part of a date, that are worth showing."""

    def __init__(self, report: TableResult, term: str, column: str) -> None:
        self.term, self.part = term, term.removeprefix(column).strip(" ()")
        self.column, self.effects = column, report.model.effects(term)
        whole = report.X[column].iloc[:: len(report.X) // 20_000 + 1]
        values = whole if self.part == "trend" else parts_of(column, whole)[term]
        index = self.effects.index
        has_levels = is_factor(values) or values.dtype.kind == "b"
        self.is_curve = not has_levels and index.notna().sum() > 2 and self.part != "weekday"
        self.ends = index[:0]
        self.levels = report.X[column].nunique(dropna=False) if has_levels else 0
        if has_levels:
            common = values.astype(object).fillna(BLANK).value_counts().index
            self.usual = common[common.isin(index)][:MOST_LEVELS]
        elif self.is_curve:
            low, high = values.quantile([0.02, 0.98], interpolation="nearest")
            inner = index[(low <= index) & (index <= high)]
            self.usual = inner if len(inner) > 1 else index.dropna()
            self.ends = pd.Index([low, high] if low < high else [], dtype=index.dtype)
        else:
            self.usual = index
        is_number = index.dtype.kind == "f"
        self.span = float(np.ptp(self.usual.dropna())) if is_number else 0.0

    def label(self, value: Any) -> str:
        if pd.isna(value) or value == BLANK:
            return "blank"
        if self.part in {"weekday", "month"}:
            return (calendar.day_name if self.part == "weekday" else calendar.month_name)[
                int(value)
            ]
        if self.part == "trend":
            return f"{value:%Y-%m-%d}"
        if not isinstance(value, float):
            return str(value)
        text = amount(value, self.span or value or 1)
        return amount(value, value) if value and text == "0" else text

    def usual_effects(self) -> pd.DataFrame:
        """A curve's points can be far apart in its tails, so the usual range's ends are added."""
        if not len(self.ends):
            return self.effects.reindex(self.usual)
        curve = self.effects[self.effects.index.notna()]
        filled = curve.reindex(curve.index.union(self.ends)).interpolate("index")
        return filled.loc[self.usual.union(self.ends)]

    def few(self) -> pd.Index:
        if not self.is_curve:
            return self.usual[: GRID + 2]
        places = np.linspace(0, len(self.usual) - 1, GRID).round().astype(int)
        return self.usual[np.unique(places)]


def _column_card(report: TableResult, axis: _Axis) -> Card:
    shown, term, target = axis.usual_effects(), axis.term, report.target
    best, worst = (axis.label(shown.index[f(shown["effect"])]) for f in (np.argmax, np.argmin))
    sentence = (
        f"Other things being equal, {target} is {amount(np.ptp(shown['effect']))} higher where"
        f" {term} is {best} than where it is {worst}."
    )
    if term not in report.clear_terms.index:
        sentence = (
            f"It has no clear effect by itself. With its pairs below, it moves {target} by"
            f" {amount(report.importance[axis.column])} on average."
        )
    twins = report.near_copies.query("(first == @term or second == @term) and abs(r) > 0.9")
    if others := [name for name in twins[["first", "second"]].to_numpy().flat if name != term]:
        sentence += f" It nearly copies {joined(others, 3)}, so this is a share of a joint effect."
    if axis.is_curve:
        curve = axis.effects[axis.effects.index.notna()]
        figure = markup.effect_curve(curve, x=term, y=f"effect on {target}")
        drawn = picture(figure, f"The effect of {term}, with its band.")["obj"]["text/html"]
        return Card(term, sentence, drawn)
    if not shown["effect"].any():
        return Card(term, sentence, "")
    if axis.levels > len(shown):
        sentence += f" These are the {len(shown)} commonest of its {axis.levels:,} levels."
    if axis.part != "weekday":
        shown = shown.sort_values("effect", ascending=False)
    return Card(term, sentence, markup.ranges(shown.set_axis(list(map(axis.label, shown.index)))))


def _pair_card(report: TableResult, term: str) -> Card:
    effects = report.model.effects(term)["effect"]
    parts = zip(effects.index.names, report.pair_terms.loc[term, "columns"], strict=True)
    down, across = (_Axis(report, name, column) for name, column in parts)
    grid = pd.DataFrame(
        effects.to_numpy().reshape(len(down.effects), -1), down.effects.index, across.effects.index
    ).reindex(index=down.few(), columns=across.few())
    grid.index = pd.Index(map(down.label, grid.index), name=down.term)
    grid.columns = pd.Index(map(across.label, grid.columns), name=across.term)
    size = amount(report.pair_terms.loc[term, "importance"])
    sentence = f"Together they move {report.target} by a further {size} on average."
    if term not in report.clear_terms.index:
        sentence += " This could be chance."
    return Card(term, sentence, markup.shaded(grid))


def column_cards(report: TableResult) -> list[Card]:
    cards, terms = [], report.model.terms_
    for column in [name for name in report.importance.index if name in report.kept][:MOST_COLUMNS]:
        own = [term for term, columns in terms["columns"].items() if columns == (column,)]
        clear = [term for term in own if term in report.clear_terms.index]
        cards += [_column_card(report, _Axis(report, term, column)) for term in clear or own[:1]]
    return cards


def pair_cards(report: TableResult) -> list[Card]:
    return [_pair_card(report, term) for term in report.pair_terms.index]


def show_cards(cards: list[Card], unfolded: int) -> None:
    """Side by side where there is room. After the first few, they are behind a line to click."""
    boxes = [
        '<div style="display:inline-block;vertical-align:top;width:24em;max-width:100%;'
        f'margin:0 1.5em 1.2em 0"><strong>{escape(card.title)}</strong>'
        f'<p style="margin:0.2em 0">{escape(card.sentence)}</p>{card.picture}</div>'
        for card in cards
    ]
    html = "".join(boxes[:unfolded]) or "<p><em>None.</em></p>"
    if rest := boxes[unfolded:]:
        html += f"<details><summary>{len(rest)} smaller</summary>{''.join(rest)}</details>"
    show_html(html, "\n".join(f"{card.title}: {card.sentence}" for card in cards) or "None.")
