"""Whether this installation can work, and how its user types the `lessons` command."""

import os
import sys
from functools import cache
from importlib import metadata

from packaging.requirements import Requirement

_MODULE_OF = {"scikit-learn": "sklearn"}


def command(arguments: str) -> str:
    """After the README's install, `lessons` is on the path only inside `uv run`."""
    start = "python -m uv run lessons" if "UV_RUN_RECURSION_DEPTH" in os.environ else "lessons"
    return f"`{start} {arguments}`"


@cache
def _requirements() -> list[Requirement]:
    return list(map(Requirement, metadata.requires("feature-lessons") or []))


def stale_libraries() -> str:
    """What is loaded but too old, and what to do; or "" if all is well."""
    stale = []
    for needed in _requirements():
        loaded = getattr(
            sys.modules.get(_MODULE_OF.get(needed.name, needed.name)), "__version__", ""
        )
        if loaded and not needed.specifier.contains(loaded, prereleases=True):
            stale.append(f"{needed.name} {loaded} is loaded, and the course needs {needed}.")
    advice = "Restart the kernel (in Colab, the session). If that does not help, install again."
    return " ".join([*stale, advice]) if stale else ""


def require_current_libraries() -> None:
    if problem := stale_libraries():
        raise ImportError(problem)
