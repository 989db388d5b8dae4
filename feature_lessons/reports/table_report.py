"""A table's results, put into words, pictures and code."""

from typing import Any

from helpers.arguments import counted
from helpers.plots.display import amount, show_html, show_note, show_table

from . import effect_cards, markup, table_wording
from .delivery import save_csv
from .predictions import OUTSIDE, Predictions
from .scoring import LINEAR, MEAN, OURS
from .source import Source
from .table import TableResult


class TableReport(TableResult):
    def __init__(self, source: Source, target: Any, *, predict: Any = "", **options: Any) -> None:
        super().__init__(source, target, **options)
        self.predictions = Predictions(self, predict) if predict else None
        self.verdict, self.cautions = table_wording.verdict(self), table_wording.cautions(self)
        self.decisions = table_wording.decisions(self)
        if new := self.predictions:
            self.notes += [f"{new.source.path.name}: {note}" for note in new.source.notes]
            saved = save_csv(new.table, "predictions.csv")
            line = f"{saved} has predictions for {counted(len(new.table), 'row')}."
            if new.outside:
                line += f" Trust {new.outside:,} of them less: see its {OUTSIDE} column."
            self.verdict.append(line)
        self.findings = self.verdict + self.cautions

    def show_findings(self) -> None:
        show_note("", *self.verdict, metadata={"summary": self.summary})
        if self.cautions:
            show_note("Look at this in your data", *self.cautions, colour="#D55E00")
        if len(sizes := self.importance[self.importance.index.isin(self.kept)].head(10)):
            heading = f"How far each column moves a prediction of {self.target}, on average"
            text = "\n".join(f"{name}: {amount(size)}" for name, size in sizes.items())
            show_html(markup.ranges(sizes.to_frame("effect"), heading), text)

    def show_effects(self) -> None:
        effect_cards.show_cards(effect_cards.column_cards(self), 8)
        if len(self.kept) > effect_cards.MOST_COLUMNS:
            show_note("", f"The {effect_cards.MOST_COLUMNS} largest of {len(self.kept)} are drawn.")

    def show_pairs(self) -> None:
        effect_cards.show_cards(effect_cards.pair_cards(self), 2)

    def show_scores(self) -> None:
        show_table(self.score.table(), digits=None)
        lines = [
            f"That is on {len(self.score.actual):,} rows, with {self.scheme}. The model's 90%"
            f" intervals held for {self.score.coverage:.0%} of them."
        ]
        if self.model.scale_ != "plain":
            scale = {"root": "square root", "log": "logarithm"}[self.model.scale_]
            lines.append(
                f"The effects are added on the {scale} of {self.target}, so each is larger than"
                f" drawn where {self.target} is high, and smaller where it is low."
            )
        show_note("", *lines)

    @property
    def pipeline(self) -> str:
        coded = {name: "category" for name in self.coded if name in self.X}
        lines = [
            *self.source.imports,
            "",
            f"data = {self.source.code}.dropna(subset=[{self.target!r}])",
            f"X = data[{list(self.X)!r}]" + (f".astype({coded!r})" if coded else ""),
            f"y = data[{self.target!r}]",
            "model = helpers.AdditiveModel().fit(X, y)",
        ]
        if self.predictions:
            lines.append(f"new = {self.predictions.source.code}")
            lines.append("predictions = model.predict_interval(new)")
            lines.append('predictions["prediction"] = model.predict(new)')
        return "\n".join(lines)

    @property
    def summary(self) -> dict[str, Any]:
        return {
            "file": self.source.path.name,
            "rows": len(self.source.data),
            "rows_used": len(self.y),
            "target": self.target,
            "predicts": self.predicts,
            "kept": self.kept,
            "new_terms": [term for term in self.pair_terms.index if term in self.clear_terms.index],
            "set_aside": self.set_aside,
            "folds": self.scheme,
            "cv_r2": self.score.r2(OURS),
            "cv_r2_mean_only": self.score.r2(MEAN),
            "cv_r2_all_columns": self.score.r2(LINEAR),
            "findings": self.findings,
            "notes": self.notes,
            "pipeline": self.pipeline,
        }
