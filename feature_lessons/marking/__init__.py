"""What an exercise is, and how an answer to one is marked."""

from .forms import as_table
from .leaks import reads_ahead, reads_other_rows, reads_target
from .model_leaks import require_no_leak, require_nothing_known
from .predictions import UP_DOWN_SAME, Prediction, direction, prediction
from .sealed import SealedTest
from .tasks import Task, Trials, some_rows, task, whole_table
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
    "require_nothing_known",
    "some_rows",
    "task",
    "whole_table",
]
