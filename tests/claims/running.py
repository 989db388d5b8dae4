"""What every lesson's test module shares. Its tests run in one process, on one run of it."""

from importlib import import_module
from unittest.mock import patch

import pytest

from feature_lessons import answers
from feature_lessons.cells import has_tag
from feature_lessons.marking import lesson
from feature_lessons.marking.lesson import Lesson
from helpers.datasets.loading import REMOTE
from helpers.plots import display
from tools.claims import claims_in
from tools.variables import cells_of, execute, run, stand_ins

__all__ = ["run", "stand_ins"]

real = pytest.mark.remote_data
real_and_simulated = pytest.mark.parametrize("simulated", [pytest.param(False, marks=real), True])


def claims_of(number):
    return import_module(f"tests.claims.test_{number:02d}")


def comparison_tests(number):
    """What `python -m tools.claims` checks."""
    marks = [real] if answers.material(number).data in REMOTE else []

    @pytest.mark.parametrize(
        "name", [pytest.param(name, marks=marks) for name in claims_in(number)]
    )
    def test(name):
        claim = claims_in(number)[name]
        assert claim.is_made_in(number), claim.words
        outcome = claim.tried(number)
        assert outcome.holds, outcome

    return test


def outputs_with(number, settings, simulated=False):
    """Each cell's text and figure titles, without the notice that settings were changed."""

    def show(_, figure, alt):
        print(figure.get_suptitle())

    def explore(_, draw, label, options, start, alt):
        show(_, draw(start), alt)

    names, check = {}, lesson.changed_parameters
    with (
        stand_ins(simulated),
        patch.object(lesson, "changed_parameters", lambda *given: check(*given) and {}),
        patch.multiple(Lesson, show=show, explore=explore, compare=lambda *_: None),
        patch.object(display, "display", lambda bundle, **_: print(bundle["text/plain"])),
    ):
        for cell in cells_of(number):
            if cell.cell_type == "code" and not has_tag(cell, "exercise"):
                yield execute(cell.source, names)
            if has_tag(cell, "parameters"):
                names.update(settings)


def setting_tests(number):
    """Each parameter at each end of its range. A seed's ends ride along with the others'."""
    material = answers.material(number)
    marks = [real] if material.data in REMOTE else []
    ends = {
        name: [type(default)(end) for end in limits]
        for name, (default, *limits) in material.parameters.items()
    }
    seeds = [{"seed": end} for end in ends.pop("seed")] if "seed" in ends else [{}, {}]
    cases = [
        pytest.param({name: end} | seed, id=f"{name}={end}", marks=marks)
        for name, own in ends.items()
        for end, seed in zip(own, seeds, strict=True)
        if end != material.parameters[name].default
    ]

    @pytest.mark.parametrize("settings", cases)
    def test(settings):
        shown = "".join(outputs_with(number, settings))
        assert not {"nan", "nan%", "inf"} & set(shown.replace(",", " ").split())

    return test
