"""What an exercise is, and how an answer to one is marked."""

from .leaks import as_table, reads_ahead, reads_other_rows, reads_target, require_no_leak
from .predictions import UP_DOWN_SAME, Prediction, direction, prediction
from .sealed import SealedTest
from .tasks import Task, Trials, task
from .verdicts import NotYet, Verdict, require

Exercise = Task | Prediction | SealedTest

__all__ = [
    "UP_DOWN_SAME",
    "Exercise",
    "NotYet",
    "Prediction",
    "SealedTest",
    "Task",
    "Trials",
    "Verdict",
    "as_table",
    "direction",
    "prediction",
    "reads_ahead",
    "reads_other_rows",
    "reads_target",
    "require",
    "require_no_leak",
    "task",
]
