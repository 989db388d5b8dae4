"""The book: `sphinx-build -W -c docs . site`, from the root of a clone."""

from pathlib import Path
from typing import Any

import nbformat
from docutils import nodes
from latex2mathml.converter import convert

project = html_title = "feature-lessons"
author = "The feature-lessons developers"
copyright = "2027"
root_doc = "docs/index"
include_patterns = ["docs/*.md", "notebooks/*.ipynb", "data/README.md"]
extensions = ["myst_nb", "sphinx.ext.autodoc"]
default_role = "literal"
autodoc_typehints = "none"
myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 3
nb_execution_mode = "off"
html_theme = "sphinx_book_theme"
html_theme_options = {"use_download_button": False, "navbar_persistent": []}
html_static_path = ["static"]
html_css_files = ["book.css"]
html_math_renderer = "mathml"


def _with_alt_text(app: Any, name: str, source: list[str]) -> None:
    """myst-nb reads alt text from the cell, and the course keeps it with the picture."""
    if not name.startswith("notebooks/"):
        return
    notebook = nbformat.reads(source[0], as_version=4)
    for cell in notebook.cells:
        pictures = [o for o in cell.get("outputs", []) if "image/png" in o.get("data", {})]
        if pictures:
            alt = " ".join(picture.metadata["image/png"]["alt"] for picture in pictures)
            cell.metadata["mystnb"] = {"image": {"alt": alt}}
    source[0] = nbformat.writes(notebook)


def _mathml(writer: Any, node: nodes.Element) -> None:
    """Browsers draw MathML themselves, whereas MathJax would come from the network."""
    is_block = isinstance(node, nodes.math_block)
    formula = convert(node.astext(), display="block" if is_block else "inline")
    writer.body.append(f'<div class="formula">{formula}</div>' if is_block else formula)
    raise nodes.SkipNode


def _front_door(app: Any, error: Exception | None) -> None:
    page = f'<!doctype html><meta http-equiv="refresh" content="0; url={root_doc}.html">'
    (Path(app.outdir) / "index.html").write_text(page, "utf-8")


def setup(app: Any) -> None:
    app.connect("source-read", _with_alt_text)
    app.connect("build-finished", _front_door)
    app.add_html_math_renderer("mathml", (_mathml, None), (_mathml, None))
