"""A lesson as a reveal.js deck that needs no network. Its `slideshow` metadata picks the cells."""

import re
import shutil
from html import escape
from importlib.resources import files
from pathlib import Path
from typing import Any

from jinja2 import pass_context
from latex2mathml.converter import convert
from nbconvert import SlidesExporter
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from nbconvert.preprocessors import CoalesceStreamsPreprocessor
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from feature_lessons import notebooks
from feature_lessons.answers import NUMBERS
from feature_lessons.cells import code_before_check, has_tag

HERE = Path(__file__).parent
_REVEAL = ["dist/reveal.css", "dist/reveal.js", "plugin/notes/notes.js", "LICENSE"]


class _Offline(IPythonRenderer):
    """Formulas become MathML, and links lead into the book."""

    def block_math(self, body: str) -> str:
        return convert(body, display="block")

    def inline_math(self, body: str) -> str:
        return convert(body)

    def link(self, text: str, url: str, title: str | None = None) -> str:
        page = re.sub(r"^(.*)\.(?:md|ipynb)\b", r"../notebooks/\1.html", url)
        return super().link(text, page, title)


class _Deck(SlidesExporter):
    @pass_context
    def markdown2html(self, context: Any, source: str) -> Any:
        return MarkdownWithMath(_Offline(escape=False, exclude_anchor_links=True)).render(source)


def _for_the_projector(notebook: NotebookNode) -> NotebookNode:
    """A figure stands without its code, and an exercise without its check."""
    section = ""
    for place, cell in enumerate(notebook.cells):
        if cell.cell_type == "markdown":
            headings = re.findall(r"^##+ (.*)", cell.source, re.M)
            section = headings[-1] if headings else section
            cell.metadata.heading = "" if cell.source.startswith(("#", "> **")) else section
        elif not has_tag(cell, "exercise"):
            is_figure = any("image/png" in output.get("data", {}) for output in cell.outputs)
            cell.metadata.heading = "" if is_figure else section
            cell.metadata.transient = {"remove_source": is_figure}
        elif folded := cell.outputs[0].get("metadata", {}).get("folded"):
            [outcome] = folded.values()
            answer = f'<p class="outcome">{escape(outcome)}</p>'
            notebook.cells[place] = new_markdown_cell(answer, metadata=cell.metadata)
        else:
            cell.source, cell.outputs = code_before_check(cell), []
    notebook.metadata.title = title_of(notebook)
    return notebook


def title_of(notebook: NotebookNode) -> str:
    return notebook.cells[0].source.partition("\n")[0].removeprefix("# ")


def lessons() -> list[Path]:
    return notebooks.paths([str(number) for number in NUMBERS])


def write_decks(folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    for name in _REVEAL:
        shutil.copy(str(files("sphinx_revealjs") / "_static" / "revealjs" / name), folder)
    shutil.copy(HERE / "deck.css", folder)
    exporter = _Deck(template_file=str(HERE / "deck.html.j2"), exclude_input_prompt=True)
    exporter.register_preprocessor(CoalesceStreamsPreprocessor, enabled=True)
    for path in lessons():
        page, _ = exporter.from_notebook_node(_for_the_projector(notebooks.read(path)))
        (folder / f"{path.stem}.html").write_text(page, "utf-8")
