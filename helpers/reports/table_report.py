"""A table's results, put into words and code."""

from typing import Any

import pandas as pd

from . import pasted, wording
from .scoring import ALL, MEAN, OURS
from .table import TableResult


class TableReport(TableResult):
    @property
    def findings(self) -> list[str]:
        return wording.findings(self)

    @property
    def decisions(self) -> pd.DataFrame:
        return wording.decisions(self)

    @property
    def pipeline(self) -> str:
        return pasted.table_pipeline(self)

    @property
    def summary(self) -> dict[str, Any]:
        return {
            "file": self.source.path.name,
            "rows": len(self.source.data),
            "rows_used": len(self.y),
            "target": self.target,
            "predicts": self.predicts,
            "kept": self.kept,
            "new_terms": self.recipe.new_terms if self.predicts else [],
            "set_aside": self.set_aside,
            "folds": self.scheme,
            "cv_r2": self.score.r2(OURS),
            "cv_r2_mean_only": self.score.r2(MEAN),
            "cv_r2_all_columns": self.score.r2(ALL),
            "findings": self.findings,
            "notes": self.notes,
            "pipeline": self.pipeline,
        }
