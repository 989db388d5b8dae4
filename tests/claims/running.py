"""Run a notebook in this process, to get at its variables."""

from functools import cache
from types import SimpleNamespace

import pytest

from helpers.course import Lesson, notebooks
from helpers.datasets import loading as datasets

real = pytest.mark.remote_data
real_and_simulated = pytest.mark.parametrize("simulated", [pytest.param(False, marks=real), True])


@cache
def run(number, simulated=False):
    def every_slider_position(self, draw, label, options, start, alt):
        names["slider_titles"] = {value: draw(value).get_suptitle() for value in options}

    names = {}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Lesson, "show", lambda *_, **__: None)
        patch.setattr(Lesson, "explore", every_slider_position)
        if simulated:
            patch.setattr(datasets, "_remote_texts", lambda *_: None)
        for cell in notebooks.read(*notebooks.paths([number])).cells:
            if cell.cell_type == "code":
                exec(cell.source, names)
    assert len(set(names["slider_titles"].values())) > 3
    return SimpleNamespace(**names)
