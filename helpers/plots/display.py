"""Put figures, tables and sentences into a notebook, with the user's text kept as text."""

from base64 import b64encode
from functools import partial
from html import escape
from io import BytesIO
from typing import Any

import pandas as pd
from IPython.display import display
from matplotlib.figure import Figure

from .style import styled

DOTS_PER_INCH = 100
# Without these classes, MathJax would typeset a column named $x^2$.
_PLAIN = "tex2jax_ignore mathjax_ignore"


@styled
def png(figure: Figure) -> bytes:
    buffer = BytesIO()
    figure.savefig(buffer, format="png", dpi=DOTS_PER_INCH, metadata={"Software": None})
    return buffer.getvalue()


def show_png(image: bytes, title: str, alt: str, extra: dict[str, Any] | None = None) -> None:
    bundle = {"image/png": b64encode(image).decode(), "text/plain": f"Figure: {title}\n{alt}"}
    display(bundle | (extra or {}), raw=True, metadata={"image/png": {"alt": alt}})


def show(figure: Figure, alt: str) -> None:
    """Display a figure. `alt` describes it for readers who can't see it."""
    show_png(png(figure), figure.get_suptitle(), alt)


def show_html(html: str, text: str, metadata: dict[str, Any] | None = None) -> None:
    bundle = {"text/html": f'<div class="{_PLAIN}">{html}</div>', "text/plain": text}
    display(bundle, raw=True, metadata=metadata or {})


def show_table(
    table: pd.DataFrame, digits: int = 3, metadata: dict[str, Any] | None = None
) -> None:
    """Display every row and every word of a table, with numbers rounded and gaps blank."""
    if table.empty:
        return show_html("<p><em>None.</em></p>", "None.", metadata)

    def cell(tag: str, side: str, value: Any) -> str:
        return f'<{tag} style="text-align:{side}">{escape(_as_text(value, digits))}</{tag}>'

    flat = table.reset_index(allow_duplicates=True) if any(table.index.names) else table
    if (flat.select_dtypes(float).abs().stack().dropna() >= 1_000).all():
        digits = 0
    rows = flat.astype(object).to_numpy().tolist()
    sides = ["right" if dtype.kind in "fiu" else "left" for dtype in flat.dtypes]
    head = "".join(map(partial(cell, "th"), sides, flat.columns))
    body = "\n".join(f"<tr>{''.join(map(partial(cell, 'td'), sides, row))}</tr>" for row in rows)
    text = "\n".join(" | ".join(_as_text(v, digits) for v in row) for row in [flat.columns, *rows])
    html = f"<table><thead><tr>{head}</tr></thead><tbody>\n{body}\n</tbody></table>"
    show_html(html, text, metadata)


def _as_text(value: Any, digits: int) -> str:
    if pd.isna(value) is True:
        return ""
    if isinstance(value, pd.Timestamp):
        return str(value).removesuffix(" 00:00:00")
    return f"{value:z,.{digits}f}" if isinstance(value, float) else str(value)


def show_note(
    heading: str,
    *paragraphs: str,
    colour: str = "#0072B2",
    code: str = "",
    metadata: dict[str, Any] | None = None,
) -> None:
    """A boxed message that reads in both the light and the dark theme."""
    parts = [f"<strong>{escape(heading)}</strong>"] if heading else []
    parts += [f'<p style="margin:0.3em 0">{escape(text)}</p>' for text in paragraphs]
    if code:
        parts.append(f'<pre style="margin:0.4em 0;white-space:pre-wrap">{escape(code)}</pre>')
    style = (
        f"border-left:4px solid {colour};background:{colour}1A;padding:0.4em 0.8em;max-width:52em"
    )
    text = "\n".join(filter(None, [heading, *paragraphs, code]))
    show_html(f'<div style="{style}">{"".join(parts)}</div>', text, metadata)
