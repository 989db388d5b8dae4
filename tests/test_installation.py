import pandas as pd
import pytest

import helpers
from feature_lessons.readiness import readiness
from helpers.files import DATA
from helpers.installation import command


def test_an_old_library_that_is_still_loaded_is_named(monkeypatch):
    monkeypatch.setattr(pd, "__version__", "2.2.2")
    state, advice = readiness().loc["libraries"]
    assert state == "too old"
    assert advice.startswith("pandas 2.2.2 is loaded, and the course needs pandas>=3.0. Restart")
    with pytest.raises(ImportError, match="Restart"):
        helpers.read_table(DATA / "tunnel.csv")


def test_commands_are_spelt_as_the_user_types_them(monkeypatch):
    monkeypatch.setenv("UV_RUN_RECURSION_DEPTH", "1")
    assert command("fetch") == "`python -m uv run lessons fetch`"
    monkeypatch.delenv("UV_RUN_RECURSION_DEPTH")
    assert command("fetch") == "`lessons fetch`"
