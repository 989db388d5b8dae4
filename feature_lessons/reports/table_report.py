"""A table's results, put into words, pictures and code."""

from typing import Any

from helpers.arguments import counted
from helpers.plots.display import show_html, show_note

from . import effect_cards, markup, page, table_wording
from .delivery import save_csv
from .phrases import number, percent
from .predictions import AMOUNTS, OUTSIDE, Predictions
from .scoring import LEVEL, LINEAR, MEAN, MEDIAN, OURS
from .source import Source
from .table import MOST_DRAWN, TableResult


class TableReport(TableResult):
    def __init__(
        self,
        source: Source,
        target: Any,
        *,
        predict: Any = "",
        predict_sheet: Any = "",
        **options: Any,
    ) -> None:
        if predict_sheet and not predict:
            raise ValueError("A sheet of new rows needs its workbook, as the predict option.")
        super().__init__(source, target, **options)
        self.predictions = Predictions(self, predict, predict_sheet) if predict else None
        self.verdict, self.cautions = table_wording.verdict(self), table_wording.cautions(self)
        self.notes += [f"{name!r} was taken to hold labels, not amounts." for name in self.coded]
        self.findings = self.verdict + self.cautions
        if new := self.predictions:
            self.notes += [f"{new.source.path.name}: {note}" for note in new.source.notes]
            self._saved = save_csv(new.table, "predictions.csv")
            self._holds = f"has predictions for {counted(len(new.table), 'row')}."
            if new.outside:
                self._holds += f" Trust {new.outside:,} of them less: see its {OUTSIDE} column."
            self.findings.insert(len(self.verdict), f"{self._saved} {self._holds}")

    def show_findings(self) -> None:
        page.show_findings(self.verdict, self.cautions, self.summary)
        if new := self.predictions:
            about = [name for name in new.source.data if name in new.table][:1]
            columns = [*about, *AMOUNTS, *([OUTSIDE] if new.outside else [])]
            page.show_file(self._saved, self._holds, new.table[columns], AMOUNTS)
        if len(sizes := self.importance[self.ranked[:10]]) > 1:
            heading = f"How far each column moves a prediction of {self.target}, on average"
            text = "\n".join(f"{name}: {number(size)}" for name, size in sizes.items())
            show_html(markup.ranges(sizes.to_frame("effect"), heading), text)

    def show_effects(self) -> None:
        effect_cards.show_cards(effect_cards.column_cards(self), 8)
        lines = table_wording.on_the_rest(self)
        if len(self.kept) > MOST_DRAWN:
            lines.append(f"The {MOST_DRAWN} largest of {len(self.kept):,} are drawn.")
        if self.kept and self.curves.scale_ != "plain":
            scale = {"root": "square root", "log": "logarithm"}[self.curves.scale_]
            lines.append(
                f"The effects are added on the {scale} of {self.target}, so each is larger than"
                f" drawn where {self.target} is high, and smaller where it is low."
            )
        if lines:
            show_note("", *lines)

    def show_pairs(self) -> None:
        effect_cards.show_cards(effect_cards.pair_cards(self), 2)

    def show_scores(self) -> None:
        table = self.score.table()
        table["average miss"] = table["average miss"].map(number)
        page.show_rows(table.assign(**{"R²": table["R²"].map("{:z.2f}".format)}))
        lines = [
            f"For {table_wording.whose(self, question)} ({table_wording.folds(self, question)},"
            f" {len(score.actual):,} rows scored), R² is {score.r2(OURS):z.2f} and the {LEVEL:.0%}"
            f" ranges held {percent(score.coverage)} of the values."
            for question, score in self.scores.items()
        ]
        if len(lines) > 1:
            lines[0] += " The table is for these rows."
        show_note("", *lines)

    def show_near_copies(self) -> None:
        pairs = self.near_copies.query("first in @self.kept or second in @self.kept").head(10)
        page.show_rows(pairs[["first", "second"]].assign(r=pairs["r"].map("{:z.2f}".format)))

    def show_set_aside(self) -> None:
        page.show_rows(table_wording.set_aside(self))

    @property
    def pipeline(self) -> str:
        coded = {name: "category" for name in self.coded if name in self.X}
        lines = [
            *self.source.imports,
            "",
            f"data = {self.source.code}.dropna(subset=[{self.target!r}])",
            f"X = data[{list(self.X)!r}]" + (f".astype({coded!r})" if coded else ""),
            f"y = data[{self.target!r}]",
            f"model = helpers.{type(self.model).__name__}().fit(X, y)",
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
            "new_terms": list(self.pair_terms.index),
            "set_aside": self.set_aside,
            "model": type(self.model).__name__,
            "folds": table_wording.folds(self, self.question),
            "cv_r2": self.score.r2(OURS),
            "cv_r2_mean_only": self.score.r2(MEAN),
            "cv_r2_all_columns": self.score.r2(LINEAR),
            "scores": [
                {
                    "folds": table_wording.folds(self, question),
                    "r2": score.r2(OURS),
                    "average_miss": score.miss(OURS),
                    "average_miss_of_median": score.miss(MEDIAN),
                    "ranges_held": score.coverage,
                }
                for question, score in self.scores.items()
            ],
            "findings": self.findings,
            "notes": self.notes,
            "pipeline": self.pipeline,
        }
