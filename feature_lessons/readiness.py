"""What notebook 00 checks before a learner begins."""

from importlib.util import find_spec

import pandas as pd

from helpers.datasets.loading import BUNDLED, REMOTE, load_dataset
from helpers.installation import stale_libraries

_LIBRARIES = ["holidays", "matplotlib", "scipy", "seaborn", "sklearn", "statsmodels"]
_REINSTALL = "Install the course again, as the README shows."


def readiness() -> pd.DataFrame:
    """A row for the libraries and for each data set: its `state`, and `what to do`."""
    rows = {"libraries": _libraries()} | {name: _data(name) for name in [*REMOTE, *BUNDLED]}
    return pd.DataFrame(rows, index=["state", "what to do"]).T.rename_axis("item")


def _libraries() -> tuple[str, str]:
    if absent := [name for name in _LIBRARIES if find_spec(name) is None]:
        return f"missing {', '.join(absent)}", _REINSTALL
    return ("too old", advice) if (advice := stale_libraries()) else ("ready", "")


def _data(name: str) -> tuple[str, str]:
    try:
        why = load_dataset(name, fallback="simulate").attrs.get("why_simulated")
    except (OSError, ValueError) as error:
        return "unreadable", str(error) if name in REMOTE else _REINSTALL
    return ("simulated", why) if why else ("ready, as published", "")
