"""The book: `sphinx-build -W -c docs . site`, from the root of a clone."""

from html import escape
from pathlib import Path
from typing import Any

import nbformat
from docutils import nodes
from latex2mathml.converter import convert

from feature_lessons import notebooks
from feature_lessons.answers import NUMBERS, material
from feature_lessons.cells import code_before_check, exercise_in, has_tag
from feature_lessons.marking import Prediction, SealedTest
from tools import slides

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
html_js_files = ["enlarge.js"]
nb_merge_streams = True
nb_code_prompt_show = "Show the drawing code"
nb_code_prompt_hide = "Hide the drawing code"
html_math_renderer = "mathml"


def _for_reading(app: Any, name: str, source: list[str]) -> None:
    """A book has no kernel, so each exercise unfolds instead."""
    if not name.startswith("notebooks/"):
        return
    notebook = nbformat.reads(source[0], as_version=4)
    number = int(Path(name).name[:2])
    for place, cell in enumerate(notebook.cells):
        if has_tag(cell, "exercise"):
            notebook.cells[place] = nbformat.v4.new_markdown_cell(_exercise(number, cell))
    notebook.cells = [cell for cell in notebook.cells if not has_tag(cell, "not-in-book")]
    if number in NUMBERS:
        notebook.cells[0].source += "\n\n" + _link_to_deck(Path(name), "This lesson as slides")
    source[0] = nbformat.writes(notebook)


def _link_to_deck(lesson: Path, words: str) -> str:
    return f'<a href="../slides/{lesson.stem}.html">{escape(words)}</a>'


def _list_decks(app: Any, name: str, source: list[str]) -> None:
    if name == "docs/instructors":
        titles = {path: slides.title_of(notebooks.read(path)) for path in slides.lessons()}
        links = "".join(f"- {_link_to_deck(path, title)}\n" for path, title in titles.items())
        source[0] = source[0].replace("<!-- The book lists the decks here. -->", links)


def _exercise(number: int, cell: Any) -> str:
    exercise = material(number).exercises[str(exercise_in(cell))]
    hint = _folded("Hint", f"<p>{escape(exercise.hint)}</p>")
    if isinstance(exercise, Prediction):
        [outcome] = cell.outputs[0].metadata["folded"].values()
        return hint + _folded("What happens", f"<p>{escape(outcome)}</p>")
    start = code_before_check(cell)
    if isinstance(exercise, SealedTest) or "lesson.solution(" not in cell.source:
        return f"```python\n{start}\n```\n\n{hint}"
    solution = f"```python\n{exercise.code}\n```\n\n<p>{escape(exercise.why)}</p>"
    return f"```python\n{start}\n```\n\n{hint}{_folded('Solution', solution)}"


def _folded(summary: str, body: str) -> str:
    return f'<details class="answer"><summary>{summary}</summary>\n\n{body}\n\n</details>\n\n'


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
    app.connect("source-read", _for_reading)
    app.connect("source-read", _list_decks)
    app.connect("build-finished", _front_door)
    app.connect("build-finished", lambda app, _: slides.write_decks(Path(app.outdir) / "slides"))
    app.add_html_math_renderer("mathml", (_mathml, None), (_mathml, None))
