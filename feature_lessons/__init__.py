"""What runs the course: the `lessons` command, working copies, answers, marking and reports."""

from typing import Any


def __getattr__(name: str) -> Any:
    if name != "open_lesson":
        raise AttributeError(f"module 'feature_lessons' has no attribute {name!r}")
    from .answers import open_lesson  # on first use, so that `lessons --help` answers at once

    return open_lesson
