import matplotlib
import pandas as pd
import pytest
from hypothesis import settings

import helpers

matplotlib.use("Agg")
settings.register_profile("quick", derandomize=True, max_examples=25, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture
def ab():
    return pd.DataFrame({"a": [1.0, 2, 3, 4, 5, 6], "b": [2.0, 1, 4, 3, 6, 5]})


@pytest.fixture
def carseats():
    table = helpers.load_dataset("carseats")
    return table.drop(columns="Sales"), table["Sales"]


@pytest.fixture
def ships():
    table = helpers.load_dataset("cruise_ships")
    return table.select_dtypes("number").drop(columns="crew"), table["crew"]


@pytest.fixture
def without_remote_data(monkeypatch, tmp_path):
    """A machine with no data folder and an empty cache, for kernels that a test starts."""
    monkeypatch.delenv("LESSONS_DATA", raising=False)
    monkeypatch.setenv("MPLCONFIGDIR", matplotlib.get_cachedir())  # keep its font list
    for variable in ("XDG_CACHE_HOME", "HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
        monkeypatch.setenv(variable, str(tmp_path))
