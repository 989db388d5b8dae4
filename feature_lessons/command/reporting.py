"""`lessons report`: run notebook 08 or 09 on a user's file, and write its results."""

import json
import re
from datetime import datetime
from html import escape
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import nbformat
from nbconvert.filters import markdown2html_mistune
from nbformat import NotebookNode

from helpers.files import require_writable

from .. import notebooks
from ..cells import has_tag
from ..files import unused
from ..parameters import parameters_of

_USUAL_FOLDER = Path("reports")
_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #1b1b1b; background: #fff;
       max-width: 52em; margin: 2em auto; padding: 0 1em; overflow-wrap: anywhere; }
h2 { margin-top: 1.8em; border-bottom: 1px solid #ddd; }
img { max-width: 100%; }
.output { margin: 1em 0; overflow-x: auto; }
table { border-collapse: collapse; font-size: 0.88em; overflow-wrap: normal; }
td:first-child { overflow-wrap: anywhere; min-width: 8em; }
summary { cursor: pointer; }
a, summary { color: #005a8c; }
@media (max-width: 30em) { body { margin-top: 1em; } h1 { font-size: 1.4em; } }
th, td { padding: 0.25em 0.5em; border-bottom: 1px solid #e4e4e4; vertical-align: top; }
.anchor-link { display: none; }
"""


def page(notebook: NotebookNode, title: str) -> str:
    """The prose and outputs as one page, with no code, no scripts and nothing to download."""
    parts, prose = [], []
    for cell in notebook.cells:
        if has_tag(cell, "not-in-page"):
            continue
        if cell.cell_type == "markdown":
            prose.append(markdown2html_mistune(cell.source))
            continue
        shown = [output.get("data", {}).get("text/html") for output in cell.outputs]
        if any(shown):  # or else the prose that leads up to this cell goes too
            parts += [*prose, *(f'<div class="output">{html}</div>' for html in shown if html)]
        prose = []
    parts += prose
    body = "\n".join(parts)
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{escape(title)}</title><style>{_STYLE}</style></head>\n"
        f"<body><h1>{escape(title)}</h1>\n{body}</body></html>\n"
    )


def report(out: Path | None, given: dict[str, str]) -> int:
    file = Path(given["file"]).expanduser()
    if not file.is_file():
        raise FileNotFoundError(f"There is no file {given['file']!r}.")
    require_writable(out or _USUAL_FOLDER)
    template = notebooks.read(*notebooks.paths(["09" if "time" in given else "08"]))
    defaults = parameters_of(template)
    for name in given.keys() - defaults.keys():
        fault = "does not go with" if "time" in given else "needs"
        raise ValueError(f"--{name.replace('_', '-')} {fault} --time.")
    paths = {
        k: str(Path(given[k]).expanduser().resolve()) for k in ("file", "predict") if k in given
    }
    parameters = notebooks.typed(given | paths, defaults)
    with TemporaryDirectory() as scratch:
        executed = notebooks.execute(template, parameters, file.name, Path(scratch))
        tables = {path.name: path.read_bytes().decode() for path in Path(scratch).glob("*.csv")}
    if failed := notebooks.failure(executed):
        raise ValueError(_for_the_command_line(" ".join(failed[1].evalue.split()), defaults))

    [(_, summary)] = notebooks.recorded(executed, "summary")
    executed.cells.append(nbformat.v4.new_code_cell(summary["pipeline"]))
    files = {
        **tables,
        "report.html": page(executed, f"{summary['target']} in {file.name}"),
        "report.ipynb": nbformat.writes(executed),
        "summary.json": json.dumps(summary, indent=2, ensure_ascii=False),
    }
    folder = _write_folder(
        files, out, f"{file.stem.replace('.', '-')}-{datetime.now():%Y-%m-%d-%H%M%S}"
    )
    notes = [f"Note: {note}" for note in summary["notes"] if note not in summary["findings"]]
    for line in [*summary["findings"], *notes]:
        print(_for_the_command_line(line, defaults))
    print(f"\nThe report is in {folder / 'report.html'}")
    return 0


def _for_the_command_line(message: str, options: dict[str, Any]) -> str:
    pattern = rf"the ({'|'.join(options)}) option"
    return re.sub(pattern, lambda found: "--" + found[1].replace("_", "-"), message)


def _write_folder(files: dict[str, str], out: Path | None, name: str) -> Path:
    """`out` itself if it is new or empty, or else a new folder inside it."""
    parent = out or _USUAL_FOLDER
    parent.mkdir(parents=True, exist_ok=True)
    folder = out if out and not any(out.iterdir()) else unused(parent / name)
    with TemporaryDirectory(dir=parent, prefix=".partial-") as drafts:
        for file, text in files.items():
            (Path(drafts) / file).write_bytes(text.encode())
        folder.mkdir(exist_ok=folder == out)
        for file in files:  # summary.json last, so that it marks a whole report
            (Path(drafts) / file).rename(folder / file)
    return folder
