"""New rows, read as the training file was, and the model's predictions for them."""

from pathlib import Path
from typing import Any

import pandas as pd

from helpers.arguments import listed
from helpers.fitting.terms import is_factor
from helpers.reading import read_table

from .source import Source
from .table import TableResult

AMOUNTS, OUTSIDE = ["prediction", "low", "high"], "outside_training"


class Predictions:
    """`table` is the new file, with a prediction, an interval and any unfamiliar columns."""

    def __init__(self, result: TableResult, file: Any, sheet: Any) -> None:
        path, training = Path(str(file)).expanduser(), result.source
        try:
            self.source = _read_like(training, path, str(sheet) if sheet else None, list(result.X))
            rows = self.source.data
            found = result.model.predict_interval(rows)
        except ValueError as error:
            message = str(error).replace("the sheet option", "the predict_sheet option")
            raise ValueError(f"In {path.name}: {message}") from error
        found.insert(0, "prediction", result.model.predict(rows))
        outside = pd.Series("", rows.index)
        for name, known in result.X.items():
            outside += _is_outside(rows[name], known).map({True: f"{name}; ", False: ""})
        found[OUTSIDE] = outside.str.removesuffix("; ")
        self.table = rows.rename(columns={name: f"{name} (yours)" for name in found}).join(found)
        self.outside = int((outside != "").sum())


def _read_like(training: Source, path: Path, sheet: str | None, used: list[str]) -> Source:
    shared = ["missing", "codes", "decimal", "date_order", "encoding"]
    options = training.settled | {k: v for k, v in training.options.items() if k in shared}
    options["missing"] = [
        *training.settled.get("missing", []),
        *training.options.get("missing", []),
    ]
    names = read_table(path, text=True, sheet=sheet, encoding=options.get("encoding")).columns
    if absent := [name for name in used if name not in names]:
        raise ValueError(f"there is no column {listed(absent)}, which the model needs.")
    text = [name for name in names if name not in used or is_factor(training.data[name])]
    return Source(path, text=text, sheet=sheet, **options)


def _is_outside(new: pd.Series, known: pd.Series) -> pd.Series:
    """A value past the training range, a label never seen, or a gap where there were none."""
    if new.isna().all() or known.dtype.kind == "b":
        is_familiar = new.isin(known.unique())
    elif isinstance(known.dtype, pd.CategoricalDtype):
        is_familiar = new.isin(known.cat.categories)
    elif is_factor(known):
        is_familiar = new.str.casefold().isin(known.drop_duplicates().str.casefold())
    else:
        is_familiar = new.between(known.min(), known.max())
    return ~is_familiar.mask(new.isna(), known.hasnans).astype(bool)
