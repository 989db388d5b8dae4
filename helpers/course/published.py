"""The articles' figures, from published.toml, and the verdict on each."""

import tomllib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

MISSED = "MISSED"


def figures(lesson: int) -> dict[str, dict[str, Any]]:
    text = Path(__file__).with_suffix(".toml").read_text("utf-8")
    return tomllib.loads(text).get(f"{lesson:02d}", {})


def _matches(ours: Any, expected: Any, tolerance: float) -> bool:
    if isinstance(expected, str):
        return bool(ours == expected)
    return np.shape(ours) == np.shape(expected) and np.allclose(ours, expected, 0, tolerance)


def verdict(figure: Mapping[str, Any], ours: Any) -> str:
    published, tolerance = figure["published"], figure["tolerance"]
    if figure.get("bracket"):
        low, high = ours
        return "bracketed" if low - tolerance <= published <= high + tolerance else MISSED
    if "correct" in figure:
        return "article is wrong" if _matches(ours, figure["correct"], tolerance) else MISSED
    return "reproduced" if _matches(ours, published, tolerance) else MISSED


def _written(value: Any, digits: int | None = None) -> str:
    if isinstance(value, str):
        return value
    numbers = np.atleast_1d(value).tolist()
    return ", ".join(f"{n:.10g}" if digits is None else f"{n:.{digits}f}" for n in numbers)


def compare(
    lesson: int, ours: Mapping[str, Any], simulated: bool, changed: Iterable[str]
) -> pd.DataFrame:
    """A row per published figure: `figure`, `published`, `ours`, `verdict`."""
    wanted = figures(lesson)
    if set(ours) != set(wanted):
        raise ValueError(
            f"These figures are missing or unknown: {sorted(set(ours) ^ set(wanted))}."
        )
    rows = []
    for key, figure in wanted.items():
        applies = not simulated and set(changed).isdisjoint(figure.get("depends_on", []))
        shown = _written(ours[key], figure.get("digits", 0))
        rows.append(
            {
                "figure": figure["label"],
                "published": figure.get("wording", _written(figure["published"])),
                "ours": shown.replace(", ", " to ") if figure.get("bracket") else shown,
                "verdict": verdict(figure, ours[key]) if applies else "not checked",
            }
        )
    return pd.DataFrame(rows)
