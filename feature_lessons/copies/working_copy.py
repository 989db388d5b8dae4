"""`lessons start`: a copy of the course to work in, and JupyterLab on it."""

import os
from pathlib import Path

from nbformat import NotebookNode

from helpers.arguments import counted
from helpers.files import write_whole

from .. import notebooks
from ..cells import exercise_in, fingerprint, has_tag
from ..files import COURSE, unused
from .carrying import carry_over

EARLIER = "before-update"


def prepared(path: Path, solved: bool) -> NotebookNode:
    """A notebook with no outputs, whose cells are stamped so that later changes can be told."""
    notebook = notebooks.read(path)
    notebook.metadata["course"] = {"release": _release(notebook), "solved": solved}
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = cell.source.replace("](../docs/glossary.md", "](glossary.md")
        else:
            cell.outputs, cell.execution_count = [], None
        if solved and has_tag(cell, "exercise"):
            from ..answers import material

            cell.source = material(int(path.name[:2])).solved_cell(str(exercise_in(cell)))
        cell.metadata["course"] = fingerprint(cell.source)
    return notebook


def _release(notebook: NotebookNode) -> str:
    return fingerprint("".join(cell.source for cell in notebook.cells))


def start(folder: Path | None, launch: bool, solved: bool, update: bool) -> int:
    folder = folder or _usual_folder(solved)
    if folder.resolve() == (COURSE / "notebooks").resolve():
        raise ValueError("That folder is the course itself. Name another one for your copy.")
    outdated = _outdated(folder)
    if outdated and not update:
        print(
            f"The copy in {folder} is from another release of the course, and won't run with this "
            "one, so nothing was opened. Run this again with --update: your answers are carried "
            "over, and your old notebooks are kept."
        )
        return int(launch)
    if outdated:
        _update(folder, outdated, solved)
    _add_missing(folder, solved)
    print(f"The course is in {folder}. Begin with {notebooks.paths()[0].name}.")
    if launch:
        _launch(folder.resolve())
    return 0


def _usual_folder(solved: bool) -> Path:
    """The copy that we are inside, or else a folder here."""
    if solved:
        return Path.cwd() if Path.cwd().name == "solved-lessons" else Path("solved-lessons")
    for folder in [Path.cwd(), *Path.cwd().parents]:
        has_lessons = any((folder / path.name).is_file() for path in notebooks.paths())
        is_archive = folder.name.startswith(EARLIER)
        if has_lessons and (folder / "glossary.md").is_file() and not is_archive:
            return folder
    return Path("my-lessons")


def _outdated(folder: Path) -> dict[Path, NotebookNode]:
    """The learner's notebooks that another release made, by the path of today's."""
    found = {}
    for path in (path for path in notebooks.paths() if (folder / path.name).is_file()):
        try:
            old = notebooks.read(folder / path.name)
        except ValueError as error:
            print(f"{error} It is untouched; move it away to get a fresh one.")
            continue
        if old.metadata.get("course", {}).get("release") != _release(notebooks.read(path)):
            found[path] = old
    return found


def _update(folder: Path, outdated: dict[Path, NotebookNode], solved: bool) -> None:
    archive = unused(folder / EARLIER)
    for name in [*(path.name for path in outdated), "glossary.md"]:
        if (folder / name).is_file():
            write_whole(archive / name, (folder / name).read_bytes())
    for path, old in outdated.items():
        new = prepared(path, solved or old.metadata.get("course", {}).get("solved", False))
        if carried := carry_over(old, new):
            print(f"{path.name}: {counted(carried, 'cell')} of yours carried over")
        notebooks.write(new, folder / path.name)
    _write_glossary(folder)
    print(f"Updated {counted(len(outdated), 'notebook')}. The old ones are in {archive}.")


def _add_missing(folder: Path, solved: bool) -> None:
    for path in notebooks.paths():
        if not os.path.lexists(folder / path.name):
            notebooks.write(prepared(path, solved), folder / path.name)
    if not os.path.lexists(folder / "glossary.md"):
        _write_glossary(folder)


def _write_glossary(folder: Path) -> None:
    write_whole(folder / "glossary.md", (COURSE / "docs" / "glossary.md").read_bytes())


def _launch(folder: Path) -> None:
    from jupyterlab.labapp import LabApp

    if data := os.environ.get("LESSONS_DATA"):  # kernels start in the copy's folder, not this one
        os.environ["LESSONS_DATA"] = str(Path(data).expanduser().resolve())
    os.chdir(folder)
    # The user's own Jupyter settings may name another folder, in any of these.
    roots = ["ServerApp", "ContentsManager", "FileContentsManager", "MappingKernelManager"]
    with notebooks.own_kernel():
        LabApp.launch_instance(
            [
                *(f"--{part}.root_dir={folder}" for part in roots),
                f"--LabApp.default_url=/lab/tree/{notebooks.paths()[0].name}",
                "--LabApp.news_url=None",
                "--LabApp.extension_manager=readonly",
                "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
            ]
        )
