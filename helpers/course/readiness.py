"""What notebook 00 checks before a learner begins."""

from importlib.util import find_spec

import pandas as pd

from ..datasets.loading import BUNDLED, REMOTE, load_dataset

_LIBRARIES = ["ipywidgets", "matplotlib", "scipy", "seaborn", "sklearn", "statsmodels"]
_REINSTALL = "Install the course again, as the README shows."


def readiness() -> pd.DataFrame:
    """A row for the libraries and for each data set: its `state`, and `what to do`."""
    absent = [name for name in _LIBRARIES if find_spec(name) is None]
    rows = {"libraries": (f"missing {', '.join(absent)}", _REINSTALL) if absent else ("ready", "")}
    for name in [*REMOTE, *BUNDLED]:
        try:
            simulated = load_dataset(name, fallback="simulate").attrs["simulated"]
        except (OSError, ValueError) as error:
            rows[name] = "unreadable", str(error) if name in REMOTE else _REINSTALL
            continue
        advice = (
            "Run `lessons fetch` with a network, or set LESSONS_DATA to a folder with the files."
        )
        rows[name] = ("simulated", advice) if simulated else ("ready, as published", "")
    return pd.DataFrame(rows, index=["state", "what to do"]).T.rename_axis("item")
