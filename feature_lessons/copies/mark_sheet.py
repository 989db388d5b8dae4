"""`lessons progress --csv`: a row for each learner and exercise."""

import re
from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from ..reports.delivery import save_csv
from .marks import Work, exercises

_MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
# What a spreadsheet would take for a number, a date or a truth value. `save_csv` sees to formulas.
_VALUE = re.compile(rf"[\s+\-.,($€£]*\d|({_MONTHS})[a-z]*[\W\d]*\d$|(true|false)$", re.IGNORECASE)


def save_marks(room: Mapping[Path, Work], path: Path) -> Path:
    rows = []
    for folder, work in room.items():
        learner = f"'{folder}" if _VALUE.match(str(folder)) else str(folder)
        for lesson, names in exercises().items():
            for name in names:
                verdict, why = work.mark(lesson, name)
                made = sorted(one.words for one in work.made if one[:2] == (lesson, name))
                row = learner, lesson, name, verdict, " | ".join(filter(None, [why, *made]))
                rows.append([text.encode(errors="backslashreplace").decode() for text in row])
    columns = ["learner", "lesson", "exercise", "verdict", "mistake"]
    return save_csv(pd.DataFrame(rows, columns=columns), str(path))
