"""An exercise's cell works on copies, so that nothing in it can change the rest of the lesson."""

import builtins
import copy
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
from IPython import get_ipython
from sklearn.base import BaseEstimator

from ..cells import names_in

_CHANGEABLE = (pd.DataFrame, pd.Series, np.ndarray, np.random.Generator, BaseEstimator, list, dict)


class _Guard:
    def __init__(self) -> None:
        self.saved: dict[str, Any] = {}
        self.learners: set[str] = set()  # what exercise cells have defined, and may redefine

    def _names(self) -> dict[str, Any]:
        shell = get_ipython()
        hidden = shell.user_ns_hidden
        return {k: v for k, v in shell.user_ns.items() if k[0] != "_" and k not in hidden}

    def before(self, cell: Any) -> None:
        if "lesson.check(" not in cell.raw_cell:
            self.learners -= names_in(cell.raw_cell).defines
            return
        self.saved = {k: v for k, v in self._names().items() if k not in self.learners}
        for name, value in self.saved.items():
            if isinstance(value, _CHANGEABLE):
                with suppress(TypeError):  # something of the learner's own that can't be copied
                    get_ipython().user_ns[name] = copy.deepcopy(value)

    def after(self, result: Any) -> None:
        if not self.saved:
            return
        self.learners = self._names().keys() - self.saved.keys()
        for name in self.learners & vars(builtins).keys():  # such as `max = 3`
            del get_ipython().user_ns[name]
        get_ipython().user_ns.update(self.saved)
        self.saved = {}


_GUARD = _Guard()


def guard_exercise_cells() -> None:
    if shell := get_ipython():  # registering twice does nothing
        shell.events.register("pre_run_cell", _GUARD.before)
        shell.events.register("post_run_cell", _GUARD.after)
