"""Each term of a table's model as a card: a sentence with a number, and a picture."""

import calendar
from dataclasses import dataclass
from html import escape
from typing import Any

import numpy as np
import pandas as pd

from helpers.fitting.terms import is_factor
from helpers.models.additive.bases import BLANK, parts_of
from helpers.plots.display import picture, show_html

from . import markup
from .phrases import as_text, joined, number
from .sampling import thinned
from .screening import could_be_years
from .table import MOST_DRAWN, TableResult
from .table_wording import on_overlap

MOST_LEVELS, DOWN, ACROSS = 12, 6, 4  # four numbers fit across a phone


@dataclass(frozen=True)
class Card:
    title: str
    sentence: str
    picture: str


class _Axis:
    """The values of one column, or of one part of a date, that are worth showing."""

    def __init__(self, report: TableResult, term: str, column: str) -> None:
        self.term, self.part = term, term.removeprefix(column).strip(" ()")
        self.column, self.effects = column, report.curves.effects(term)
        whole, index = report.X[column], self.effects.index
        self.values = whole if self.part == "trend" else parts_of(column, whole)[term]
        if self.part == "trend":
            self.values = whole.dt.tz_localize(None)
        self.has_levels = is_factor(self.values) or self.values.dtype.kind == "b"
        self.is_curve = not self.has_levels and index.notna().sum() > 2 and self.part != "weekday"
        self.usual = index
        if self.has_levels:
            self.values = self.values.astype(object).fillna(BLANK)
        elif self.is_curve:
            low, high = thinned(self.values).quantile([0.02, 0.98], interpolation="nearest")
            inner = index[(low <= index) & (index <= high)].union([low, high])
            self.usual = inner if low < high else index.dropna()

    def label(self, value: Any) -> str:
        if pd.isna(value) or value == BLANK:
            return "blank"
        if self.part in {"weekday", "month"}:
            names = calendar.day_name if self.part == "weekday" else calendar.month_name
            return names[int(value)]
        if self.part == "trend":
            return f"{value:%Y-%m-%d}"
        if self.has_levels:
            return as_text(value)
        if could_be_years(self.usual):
            return f"{value:.6g}"
        span = float(np.ptp(self.usual.dropna()))
        text = number(value, min(abs(value), span))
        return text.rstrip("0").rstrip(".") if "." in text and "e" not in text else text

    def usual_effects(self) -> pd.DataFrame:
        """A curve without its thin tails; or the highest and lowest levels, with their rows."""
        if self.is_curve:
            curve = self.effects[self.effects.index.notna()]
            return curve.reindex(curve.index.union(self.usual)).interpolate("index").loc[self.usual]
        rows = self.values.value_counts(dropna=False).reindex(self.effects.index, fill_value=0)
        levels = self.effects.assign(rows=rows)
        if self.part != "weekday":
            levels = levels.sort_values("effect", ascending=False)
        half = MOST_LEVELS // 2
        return levels.drop(levels.index[half:-half])

    def few(self, most: int) -> tuple[pd.Index, np.ndarray]:
        """Some points for a table, and the place among them of each row (-1 for none)."""
        points = self.effects.index
        if not self.is_curve:
            common = self.values.value_counts(dropna=False).index
            points = points[points.isin(common[common.isin(points)][:most])]
            return points, points.get_indexer(self.values)
        points = points[points.isin(self.usual)]
        points = points if len(points) > 1 else self.effects.index.dropna()
        points = points[np.unique(np.linspace(0, len(points) - 1, most).round().astype(int))]
        places = points.get_indexer(self.values.fillna(points[0]), "nearest")
        return points, np.where(self.values.isna(), -1, places)


def _column_card(report: TableResult, axis: _Axis) -> Card:
    shown, term, target = axis.usual_effects(), axis.term, report.target
    best, worst = (axis.label(shown.index[f(shown["effect"])]) for f in (np.argmax, np.argmin))
    overlap = report.overlaps.get(axis.column) if axis.part in {"", "trend"} else None
    sentence = (
        f"{'In this model' if overlap else 'Other things being equal'}, {target} is"
        f" {number(np.ptp(shown['effect']))} higher where {term} is {best} than where it is"
        f" {worst}."
    )
    pairs = [report.curves.effects(pair).index.names for pair in report.pair_terms.index]
    if partners := [name for pair in pairs if term in pair for name in pair if name != term]:
        sentence += f" That varies with {joined(partners)}: see the pairs."
    if overlap:
        sentence += " " + on_overlap(axis.column, overlap)
    if axis.is_curve:
        curve = axis.effects[axis.effects.index.notna()]
        figure = markup.effect_curve(curve, axis.values, x=term, y=f"effect on {target}")
        alt = f"The effect of {term} in its band, over a histogram of the rows."
        return Card(term, sentence, picture(figure, alt)["obj"]["text/html"])
    if (levels := axis.values.nunique()) > len(shown) == MOST_LEVELS:
        sentence += f" These are the highest and lowest of its {levels:,} levels."
    return Card(term, sentence, markup.ranges(shown.set_axis(list(map(axis.label, shown.index)))))


def _pair_card(report: TableResult, term: str) -> Card:
    effects = report.curves.effects(term)["effect"]
    parts = zip(effects.index.names, report.pair_terms.loc[term, "columns"], strict=True)
    down, across = (_Axis(report, name, column) for name, column in parts)
    grid = pd.DataFrame(
        effects.to_numpy().reshape(len(down.effects), -1), down.effects.index, across.effects.index
    )
    if len(across.effects) > ACROSS and not across.is_curve:  # labels have more room down the side
        down, across, grid = across, down, grid.T
    (rows, in_row), (columns, in_column) = down.few(DOWN), across.few(ACROSS)
    counts = np.zeros((len(rows) + 1, len(columns) + 1))
    np.add.at(counts, (in_row, in_column), 1)
    grid = grid.reindex(index=rows, columns=columns).where(counts[:-1, :-1] > 0)
    grid.index = pd.Index(map(down.label, grid.index), name=down.term)
    grid.columns = pd.Index(map(across.label, grid.columns), name=across.term)
    grid = grid.dropna(how="all").dropna(how="all", axis=1)
    size = number(report.pair_terms.loc[term, "importance"])
    sentence = f"Together they move {report.target} by a further {size} on average."
    return Card(term, sentence, markup.shaded(grid) if grid.size else "")


def column_cards(report: TableResult) -> list[Card]:
    return [
        _column_card(report, _Axis(report, term, column))
        for column in report.ranked[:MOST_DRAWN]
        for term, columns in report.clear_terms["columns"].items()
        if columns == (column,)
    ]


def pair_cards(report: TableResult) -> list[Card]:
    return [_pair_card(report, term) for term in report.pair_terms.index]


def show_cards(cards: list[Card], unfolded: int) -> None:
    """Side by side where there is room. After the first few, they are behind a line to click."""
    if not cards:
        return
    boxes = [
        '<div style="display:inline-block;vertical-align:top;width:24em;max-width:100%;'
        f'margin:0 1.5em 1.2em 0"><strong>{escape(card.title)}</strong>'
        f'<p style="margin:0.2em 0">{escape(card.sentence)}</p>{card.picture}</div>'
        for card in cards
    ]
    html = "".join(boxes[:unfolded])
    if rest := boxes[unfolded:]:
        html += f"<details><summary>{len(rest)} smaller</summary>{''.join(rest)}</details>"
    show_html(html, "\n".join(f"{card.title}: {card.sentence}" for card in cards))
