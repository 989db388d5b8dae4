"""A row of figures, with the target that they are held to."""

import numpy as np

HEADER = ["Measure", "Settled on", "Set aside", "Target"]


def row(measure: str, values: list[float], low: float = 0, high: float = np.inf) -> list[str]:
    """A figure that misses the target is marked."""
    if low and high < np.inf:
        target = f"{low:g} to {high:g}"
    else:
        target = f"≥ {low:g}" if low else f"≤ {high:g}" if high < np.inf else ""
    cells = (f"{value:.3f}" + ("" if low <= value <= high else " MISSED") for value in values)
    return [measure, *cells, target]
