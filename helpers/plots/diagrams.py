"""A diagram of which rows train, choose and score in each round of a validation."""

from collections.abc import Mapping
from itertools import groupby

from matplotlib.figure import Figure
from matplotlib.patches import Patch

from .style import BLUE, ORANGE, canvas, styled

_ROLES = {
    "t": Patch(facecolor="#D5D5D5", label="training"),
    "V": Patch(facecolor=BLUE, label="held out, to choose"),
    "H": Patch(facecolor=ORANGE, label="held out, to score"),
}


@styled
def splits(rounds: Mapping[str, str], *, title: str, x: str) -> Figure:
    """A round is a string with a letter per block of rows: t, V, H, or a space if unused."""
    figure, axes = canvas(title, x, "", height=1.5 + 0.33 * len(rounds))
    for row, blocks in enumerate(rounds.values()):
        start = 0
        for role, run in groupby(blocks):
            width = len(list(run))
            if role in _ROLES:
                colour = _ROLES[role].get_facecolor()
                axes.barh(row, width, 0.75, start, color=colour, edgecolor="white", lw=2)
            start += width
    axes.set_yticks(range(len(rounds)), list(rounds))
    axes.set(xticks=[], xlim=(0, start))
    axes.invert_yaxis()
    axes.grid(visible=False)
    axes.spines[:].set_visible(False)
    used = [patch for role, patch in _ROLES.items() if role in "".join(rounds.values())]
    figure.legend(handles=used, loc="outside lower center", ncols=3)
    return figure
