"""The course around the helpers: the `lessons` command, exercises and published figures."""

from typing import Any


def __getattr__(name: str) -> Any:
    if name != "Lesson":
        raise AttributeError(f"module 'helpers.course' has no attribute {name!r}")
    from .lesson import Lesson  # on first use, so that `lessons --help` answers at once

    return Lesson
