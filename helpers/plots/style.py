"""One look for every figure, in Okabe and Ito's colours, which suit colour-blind readers."""

from collections.abc import Callable
from functools import wraps
from textwrap import fill
from typing import Any, ParamSpec, TypeVar

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

BLUE, ORANGE, GREY = "#0072B2", "#D55E00", "#999999"
COLOURS = [BLUE, ORANGE, "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000"]
WIDTH = 8.0

_SETTINGS: Any = {
    "axes.prop_cycle": cycler(color=COLOURS),
    "axes.axisbelow": True,
    "axes.facecolor": "white",
    "axes.formatter.limits": (-5, 8),
    "axes.formatter.useoffset": False,
    "axes.grid": True,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 10,
    "date.converter": "concise",
    "figure.constrained_layout.h_pad": 0.07,
    "figure.constrained_layout.w_pad": 0.07,
    "figure.facecolor": "white",
    "font.size": 10,
    "grid.color": "#E8E8E8",
    "legend.frameon": False,
    "svg.fonttype": "none",
    "text.parse_math": False,  # a column named $x^2$ stays text
}
_TITLE: Any = {"x": 0.01, "ha": "left", "fontsize": 12, "fontweight": "bold"}

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def styled(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Apply the style for one call, so that the user's own plots keep theirs."""

    @wraps(function)
    def wrapper(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        with matplotlib.rc_context(_SETTINGS):
            return function(*arguments, **keywords)

    return wrapper


@styled
def titled(figure: Figure, title: str) -> Figure:
    figure.suptitle(fill(title, 76), **_TITLE)
    return figure


@styled
def panels(
    title: str, rows: int = 1, columns: int = 2, *, height: float = 3.6, **sharing: Any
) -> tuple[Figure, list[Axes]]:
    """A titled figure and its grid of axes, as a flat list."""
    figure = titled(Figure((WIDTH, height), layout="constrained"), title)
    return figure, list(figure.subplots(rows, columns, squeeze=False, **sharing).flat)


def canvas(title: str, x: str, y: str, *, height: float = 3.6) -> tuple[Figure, Axes]:
    """A titled figure with one labelled pair of axes."""
    figure, (axes,) = panels(title, 1, 1, height=height)
    axes.set(xlabel=x, ylabel=y)
    return figure, axes


@styled
def add_caveat(figure: Figure, caveat: str) -> Figure:
    figure.suptitle(f"[{caveat}]\n{figure.get_suptitle()}", **_TITLE)
    return figure


def shortened(name: Any, most: int = 40) -> str:
    """Cut in the middle, since long names tend to differ at one end or the other."""
    text = " ".join(str(name).split())
    return text if len(text) <= most else f"{text[: most // 2]}…{text[1 - most // 2 :]}"
