"""`lessons start`: a copy of the course to work in, and JupyterLab on it."""

import json
import os
from pathlib import Path
from typing import Any, NamedTuple

from nbformat import NotebookNode

from helpers.arguments import counted
from helpers.files import write_whole

from .. import mistakes, notebooks
from ..cells import FINISHED, exercise_in, fingerprint, has_tag, records_in
from ..files import COURSE, unused
from .carrying import Carried, carry_over
from .stamps import FORMAT, Stamp, stamp, stamp_of

EARLIER = "before-update"
SIGNATURE = "\n<!-- as the course wrote it: "


def prepared(path: Path, solved: bool) -> NotebookNode:
    """A notebook with no outputs, stamped so that the learner's changes can be told later."""
    notebook = notebooks.read(path)
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = cell.source.replace("](../docs/glossary.md", "](glossary.md")
        else:
            cell.outputs, cell.execution_count = [], None
        if solved and has_tag(cell, "exercise"):
            cell.source = _material(path.name[:2]).solved_cell(str(exercise_in(cell)))
    stamp(notebook, path.name, solved)
    notebook.metadata.course.release = release_of(path)
    return notebook


def _material(lesson: str) -> Any:
    from ..answers import material  # which takes seconds, and a plain start does not need it

    return material(int(lesson))


def release_of(path: Path) -> str:
    cells = json.loads(path.read_bytes())["cells"]
    return fingerprint("".join(line for cell in cells for line in cell["source"]))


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
    _place_cheat_sheet(folder / "cheat-sheet.md", update)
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


class _Outdated(NamedTuple):
    path: Path
    notebook: NotebookNode
    was: Stamp
    source: Path


def _outdated(folder: Path) -> list[_Outdated]:
    """The copies of lessons that another release made, under whatever names they now have."""
    sources, found = {path.name[:2]: path for path in notebooks.paths()}, []
    for path in sorted(folder.glob("[!.]*.ipynb")):
        try:
            was = stamp_of(old := notebooks.read(path))
        except (ValueError, KeyError, TypeError, OSError):
            print(f"{path} is damaged, and is untouched. A lesson that is moved away comes back.")
            continue
        if was and was.format > FORMAT:
            raise ValueError(f"{path} is from a later release. Install that one to go on.")
        source = sources.get(was.lesson) if was else None
        if was and source and old.metadata.get("course", {}).get("release") != release_of(source):
            found.append(_Outdated(path, old, was, source))
    return found


def _update(folder: Path, outdated: list[_Outdated], solved: bool) -> None:
    archive = unused(folder / EARLIER)
    for path in [*(one.path for one in outdated), folder / "glossary.md"]:
        if path.is_file():
            write_whole(archive / path.name, path.read_bytes())
    for path, old, was, source in outdated:
        new = prepared(source, solved or was.solved)
        exercises = _material(was.lesson).exercises if any(map(exercise_in, new.cells)) else {}
        mistakes.log(folder, mistakes.saved_in(old, was.lesson))
        carried = carry_over(old, was, new, {name: e.version for name, e in exercises.items()})
        notebooks.write(new, path)
        if path.name == was.file and not os.path.lexists(folder / source.name):
            path = path.rename(folder / source.name)  # the course renamed it, and links to that
        _tell(path, carried, _finished(old) - _finished(new))
    _write_glossary(folder)
    print(f"Updated {counted(len(outdated), 'notebook')}. The old ones are in {archive}.")


def _finished(notebook: NotebookNode) -> set[str]:
    records = [record for cell in notebook.cells for record in records_in(cell)]
    return {str(record["name"]) for record in records if record["exercise"] in FINISHED}


def _tell(path: Path, carried: Carried, undone: set[str]) -> None:
    parts = [f"{counted(carried.cells, 'cell')} of yours carried over"] if carried.cells else []
    if carried.commented_out:
        parts.append(f"{carried.commented_out} commented out, each with the reason")
    if undone:
        parts.append(f"to check again: {', '.join(sorted(undone))}")
    if parts:
        print(f"{path.name}: {'; '.join(parts)}")


def _add_missing(folder: Path, solved: bool) -> None:
    for path in notebooks.paths():
        if not os.path.lexists(folder / path.name):
            notebooks.write(prepared(path, solved), folder / path.name)
    if not os.path.lexists(folder / "glossary.md"):
        _write_glossary(folder)


def _write_glossary(folder: Path) -> None:
    write_whole(folder / "glossary.md", (COURSE / "docs" / "glossary.md").read_bytes())


def _place_cheat_sheet(path: Path, update: bool) -> None:
    """Add the sheet if it is missing. An update renews it too, unless the learner has edited it."""
    if not os.path.lexists(path) or (update and _is_unedited(path)):
        text = (COURSE / "docs" / path.name).read_text("utf-8").replace("](../notebooks/", "](")
        write_whole(path, _signed(text).encode())


def _signed(text: str) -> str:
    return f"{text}{SIGNATURE}{fingerprint(text)} -->\n"


def _is_unedited(path: Path) -> bool:
    text = path.read_text("utf-8", errors="replace") if path.is_file() else ""
    return text == _signed(text.rpartition(SIGNATURE)[0])


def _launch(folder: Path) -> None:
    from jupyterlab.labapp import LabApp

    if data := os.environ.get("LESSONS_DATA"):  # kernels start in the copy's folder, not this one
        os.environ["LESSONS_DATA"] = str(Path(data).expanduser().resolve())
    # This folder's labconfig/ turns off the prompt about Jupyter's news.
    settings = [str(Path(__file__).with_name("jupyter")), os.environ.get("JUPYTER_CONFIG_PATH")]
    os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, settings))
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
