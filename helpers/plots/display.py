"""Put figures, tables and sentences into a notebook, with the user's text kept as text."""

import warnings
from base64 import b64encode
from collections.abc import Iterable
from html import escape
from io import BytesIO
from typing import Any

import numpy as np
import pandas as pd
from IPython.display import display
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.text import Text
from PIL import Image

from .style import styled

DOTS_PER_INCH = 100
# Without these classes, MathJax would typeset a column named $x^2$.
_PLAIN = "tex2jax_ignore mathjax_ignore"


@styled
def png(figure: Figure) -> bytes:
    canvas, buffer = FigureCanvasAgg(figure), BytesIO()
    figure.set_dpi(DOTS_PER_INCH)
    canvas.draw()
    pixels = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
    # A palette makes the file a third of the size.
    pixels.quantize(method=Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE).save(buffer, "png")
    return buffer.getvalue()


@styled
def _svg(figure: Figure) -> bytes:
    buffer = BytesIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        figure.savefig(buffer, format="svg")
    return buffer.getvalue()


def _has_every_letter(figure: Figure) -> bool:
    font = get_font(findfont(FontProperties()))
    letters = {letter for text in figure.findobj(Text) for letter in text.get_text()}
    return all(letter.isascii() or font.get_char_index(ord(letter)) for letter in letters)


def picture(figure: Figure, alt: str) -> dict[str, Any]:
    """The arguments for `display`. JupyterLab keeps alt text only in HTML, so there is that too.

    Text in a script that Matplotlib's font lacks is left, in an SVG, for the browser to draw.
    """
    kind, draw = ("png", png) if _has_every_letter(figure) else ("svg+xml", _svg)
    image, title = b64encode(draw(figure)).decode(), figure.get_suptitle()
    spoken = escape(" ".join(f"{title}. {alt}".split()).removeprefix(". "))
    html = f'<img alt="{spoken}" style="max-width:100%" src="data:image/{kind};base64,{image}">'
    bundle = {"text/html": html, "text/plain": f"Figure: {title}\n{alt}"}
    if kind == "png":
        bundle["image/png"] = image
    return {"obj": bundle, "metadata": {"image/png": {"alt": alt}}}


def show(figure: Figure, alt: str) -> None:
    """Display a figure. `alt` describes it for readers who can't see it."""
    shown = picture(figure, alt)
    display(shown["obj"], raw=True, metadata=shown["metadata"])


def show_html(html: str, text: str, metadata: dict[str, Any] | None = None) -> None:
    bundle = {"text/html": f'<div class="{_PLAIN}">{html}</div>', "text/plain": text}
    display(bundle, raw=True, metadata=metadata or {})


def show_table(
    table: pd.DataFrame, digits: int | None = 3, metadata: dict[str, Any] | None = None
) -> None:
    """Display every row and every word of a table, with numbers rounded and gaps blank.

    With `digits=None`, numbers of any size keep three significant digits.
    """
    if table.empty:
        return show_html("<p><em>None.</em></p>", "None.", metadata)

    flat = table.reset_index(allow_duplicates=True) if any(table.index.names) else table
    rows = [
        list(map(str, flat.columns)),
        *zip(*(_texts(c, digits) for _, c in flat.items()), strict=True),
    ]
    sides = ["right" if dtype.kind in "fiu" else "left" for dtype in flat.dtypes]

    def line(row: Iterable[str], tag: str = "td") -> str:
        cells = zip(sides, map(escape, row), strict=True)
        return (
            "<tr>"
            + "".join(f'<{tag} style="text-align:{s}">{text}</{tag}>' for s, text in cells)
            + "</tr>"
        )

    body = "\n".join(map(line, rows[1:]))
    html = f"<table><thead>{line(rows[0], 'th')}</thead><tbody>\n{body}\n</tbody></table>"
    show_html(html, "\n".join(map(" | ".join, rows)), metadata)


def amount(value: float, beside: float | None = None) -> str:
    """A number to three significant digits; or to as many places as `beside` would get."""
    size = abs(beside or value)
    places = max(0, 2 - int(np.floor(np.log10(size)))) if 0 < size < np.inf else 0
    if places > 10:
        return f"{value:.3g}"
    text = f"{value:z{',' if abs(value) >= 10_000 else ''}.{places}f}"
    return text.rstrip("0").rstrip(".") if places and beside else text


def _texts(column: pd.Series, digits: int | None) -> list[str]:
    if column.dtype.kind == "f" and digits is None:
        return ["" if pd.isna(value) else amount(value) for value in column]
    if column.dtype.kind == "f":
        digits = 0 if column.abs().min() >= 1_000 else digits
        return ["" if pd.isna(value) else f"{value:z,.{digits}f}" for value in column]
    midnight = " 00:00:00" if column.dtype.kind == "M" else ""
    return ["" if pd.isna(value) else str(value).removesuffix(midnight) for value in column]


def show_note(
    heading: str,
    *paragraphs: str,
    colour: str = "#0072B2",
    code: str = "",
    folded: dict[str, str] | None = None,
    metadata: dict[str, Any] | None = None,
) -> None:
    """A boxed message that reads in both the light and the dark theme.

    `folded` maps a line to click on to the text that it unfolds.
    """
    parts = [f"<strong>{escape(heading)}</strong>"] if heading else []
    parts += [f'<p style="margin:0.3em 0">{escape(text)}</p>' for text in paragraphs]
    if code:
        parts.append(f'<pre style="margin:0.4em 0;white-space:pre-wrap">{escape(code)}</pre>')
    for summary, hidden in (folded or {}).items():
        inside = f"<summary>{escape(summary)}</summary><p>{escape(hidden)}</p>"
        parts.append(f"<details>{inside}</details>")
    style = (
        f"border-left:4px solid {colour};background:{colour}1A;padding:0.4em 0.8em;max-width:52em"
    )
    text = "\n".join(filter(None, [heading, *paragraphs, code]))
    show_html(f'<div style="{style}">{"".join(parts)}</div>', text, metadata)
