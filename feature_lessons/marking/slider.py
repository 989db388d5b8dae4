"""A figure under a slider. Every frame is drawn beforehand, so it needs no kernel to move."""

from collections.abc import Callable, Sequence
from html import escape
from typing import Any

from IPython.display import display
from matplotlib.figure import Figure

from helpers.plots.display import picture

MOST_FRAMES = 10  # each one takes time to draw, and room in the notebook
_SHOW_FRAME = (
    "const box = this.closest('.lesson-slider'), frames = box.querySelectorAll('.frame');"
    "frames.forEach((frame, at) => frame.style.display = at == this.value ? 'block' : 'none');"
    "this.ariaValueText = box.querySelector('output').value = frames[this.value].dataset.value"
)


def show_with_slider(
    draw: Callable[[Any], Figure], label: str, options: Sequence[Any], start: Any, alt: str
) -> None:
    values = sorted({*options, start})
    if len(options) > MOST_FRAMES:
        raise ValueError(f"A slider takes up to {MOST_FRAMES} options; got {len(options)}.")
    frames, titles = [], []
    for value in values:
        figure = draw(value)
        shown = picture(figure, alt if value == start else f"With {label} at {value}.")
        look = f'style="display:{"block" if value == start else "none"}"'
        image = shown["obj"]["text/html"]
        frames.append(f'<div class="frame" data-value="{escape(str(value))}" {look}>{image}</div>')
        titles.append(f"{label} {value}: {' '.join(figure.get_suptitle().split())}")
        if value == start:
            still = shown  # for viewers that show no HTML

    # Without the first data- attribute, JupyterLab would take the arrow keys.
    control = (
        f'<label>{escape(label)} <input type="range" data-lm-suppress-shortcuts="true" min="0" '
        f'max="{len(values) - 1}" value="{values.index(start)}" '
        f'aria-valuetext="{escape(str(start))}" autocomplete="off" oninput="{_SHOW_FRAME}" '
        'style="width:16em;max-width:55%;vertical-align:middle"></label> '
        f"<output>{escape(str(start))}</output>"
    )
    bundle = still["obj"] | {
        "text/html": f'<div class="lesson-slider"><p>{control}</p>{"".join(frames)}</div>',
        "text/plain": "\n".join([still["obj"]["text/plain"], *titles]),
    }
    display(bundle, raw=True, metadata=still["metadata"])
