"""Find the course's notebooks, and run one on this environment's own Python."""

import logging
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock
from typing import Any

import nbformat
from nbformat import NotebookNode

from helpers.files import write_whole

from .files import COURSE

QUIET_KERNEL = ["--HistoryManager.hist_file=:memory:", "--log-level=CRITICAL"]
_KERNEL_ARGUMENTS = [
    *QUIET_KERNEL,
    "--InteractiveShellApp.ignore_cwd=True",  # or a user's own helpers.py would be imported
]
_THREAD_LIMITS = ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"]
_REGISTERING = Lock()


def paths(numbers: Iterable[str] = ()) -> list[Path]:
    """The notebooks with these numbers ("5" or "05"), or all of them."""
    by_number = {path.name[:2]: path for path in sorted((COURSE / "notebooks").glob("*.ipynb"))}
    wanted = [number.zfill(2) for number in numbers]
    if unknown := [number for number in wanted if number not in by_number]:
        raise ValueError(f"There is no lesson {unknown[0]}. There are: {', '.join(by_number)}.")
    return [by_number[number] for number in dict.fromkeys(wanted or by_number)]


def read(path: Path) -> NotebookNode:
    try:
        return nbformat.read(path, as_version=4)
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        raise ValueError(f"{path} is damaged, or is not a notebook.") from error


def write(notebook: NotebookNode, path: Path) -> None:
    write_whole(path, (nbformat.writes(notebook) + "\n").encode())


def typed(texts: Mapping[str, str], defaults: Mapping[str, Any]) -> dict[str, Any]:
    """The texts that have a default, in its type, so that a name such as 007 stays text."""
    values = {}
    for name in filter(defaults.__contains__, texts):
        try:
            values[name] = type(defaults[name])(texts[name])
        except ValueError:
            kind = "a whole number" if isinstance(defaults[name], int) else "a number"
            raise ValueError(f"{name} must be {kind}; got {texts[name]!r}.") from None
    return values


def recorded(notebook: NotebookNode, key: str) -> Iterator[tuple[int, Any]]:
    """(cell's run number, value) for each output that has `key` in its metadata."""
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            if key in output.get("metadata", {}):
                yield cell.execution_count, output.metadata[key]


def failure(notebook: NotebookNode) -> tuple[int, NotebookNode] | None:
    """The run number of the cell that raised, and its error output."""
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            if output.output_type == "error":
                return cell.execution_count, output
    return None


@contextmanager
def own_kernel(threads: int | None = None) -> Iterator[None]:
    """Make the name `python3` mean this Python, whatever else the user has registered.

    An inner call changes nothing, so threads can share an outer one.
    """
    from ipykernel.kernelspec import write_kernel_spec

    if not _REGISTERING.acquire(blocking=False):
        yield
        return
    before = os.environ.get("JUPYTER_PATH", "")
    limits = {"env": dict.fromkeys(_THREAD_LIMITS, str(threads))} if threads else {}
    try:
        with TemporaryDirectory() as folder:
            write_kernel_spec(Path(folder) / "kernels" / "python3", limits)
            os.environ["JUPYTER_PATH"] = os.pathsep.join(filter(None, [folder, before]))
            yield
    finally:
        os.environ["JUPYTER_PATH"] = before
        _REGISTERING.release()


def execute(
    notebook: NotebookNode,
    parameters: Mapping[str, Any] | None = None,
    progress: str = "",
    within: Path | None = None,
) -> NotebookNode:
    """An executed copy. If a cell raises, the copy stops there: see `failure`."""
    import papermill
    from nbclient.exceptions import DeadKernelError

    logging.getLogger("papermill").setLevel(logging.ERROR)
    logging.getLogger("papermill.translators").setLevel(logging.ERROR)
    with own_kernel(), TemporaryDirectory() as folder:
        # papermill hands back a failed run only through a file, and reads braces as a template.
        copy = Path(folder) / "copy.ipynb"
        try:
            papermill.execute_notebook(
                notebook,
                str(copy).replace("{", "{{").replace("}", "}}"),
                dict(parameters or {}),
                kernel_name="python3",
                request_save_on_cell_execute=False,
                progress_bar={"desc": progress, "leave": False, "disable": None}
                if progress
                else False,
                cwd=within,
                extra_arguments=_KERNEL_ARGUMENTS,
            )
        except papermill.PapermillExecutionError:
            pass
        except DeadKernelError as error:
            raise OSError(
                "The kernel stopped part-way: it was interrupted or ran out of memory."
            ) from error
        executed = read(copy)
    executed.metadata.papermill.update(input_path=None, output_path=None)
    return executed
