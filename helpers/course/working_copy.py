"""`lessons start`: a copy of the course to work in, and JupyterLab on it."""

import os
from pathlib import Path

from nbformat import NotebookNode

from ..files import COURSE, write_whole
from . import notebooks


def prepared(path: Path, solved: bool) -> NotebookNode:
    """A notebook with no outputs and, if `solved`, with each solution in place of its blank."""
    notebook = notebooks.read(path)
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = cell.source.replace("](../docs/glossary.md", "](glossary.md")
            continue
        cell.outputs, cell.execution_count = [], None
        if "reveal" in cell.metadata.get("tags", []) and not solved:
            cell.metadata["jupyter"] = {"source_hidden": True}  # its figure title gives the answer
        if solved and "exercise" in cell.metadata.get("tags", []):
            from .lessons import solved_cell

            cell.source = solved_cell(int(path.name[:2]), cell.source)
    return notebook


def start(folder: Path | None, launch: bool, solved: bool) -> int:
    folder = folder or Path("solved-lessons" if solved else "my-lessons")
    kept = [path.name for path in notebooks.paths() if os.path.lexists(folder / path.name)]
    for path in notebooks.paths():
        if path.name not in kept:
            notebooks.write(prepared(path, solved), folder / path.name)
    if not os.path.lexists(folder / "glossary.md"):
        write_whole(folder / "glossary.md", (COURSE / "docs" / "glossary.md").read_bytes())
    print(f"The course is in {folder}. Begin with {notebooks.paths()[0].name}.")
    if kept:
        print(
            f"{len(kept)} notebooks were already there and are untouched. For fresh ones, name a"
            " new folder."
        )
    if launch:
        _launch(folder.resolve())
    return 0


def _launch(folder: Path) -> None:
    from jupyterlab.labapp import LabApp

    if data := os.environ.get("LESSONS_DATA"):  # kernels start in the copy's folder, not this one
        os.environ["LESSONS_DATA"] = str(Path(data).expanduser().resolve())
    os.chdir(folder)
    with notebooks.own_kernel():
        LabApp.launch_instance(
            [
                f"--LabApp.default_url=/lab/tree/{notebooks.paths()[0].name}",
                "--LabApp.news_url=None",
                "--LabApp.extension_manager=readonly",
                "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
            ]
        )
