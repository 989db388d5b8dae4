"""What an exercise is, and how an answer to one is marked."""

from .leaks import reads_ahead, reads_target
from .predictions import UP_DOWN_SAME, Prediction, direction, prediction
from .tasks import Task, Trials, task
from .verdicts import NotYet, Verdict, require

__all__ = [
    "UP_DOWN_SAME",
    "NotYet",
    "Prediction",
    "Task",
    "Trials",
    "Verdict",
    "direction",
    "prediction",
    "reads_ahead",
    "reads_target",
    "require",
    "task",
]
