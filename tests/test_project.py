"""The package's public face, its two dependency lists, and the examples in its reference."""

import doctest
import re
import subprocess
import sys
import tomllib

import pytest

import helpers
from helpers.files import COURSE

REFERENCE = (COURSE / "docs" / "reference.md").read_text("utf-8")


def test_importing_helpers_loads_no_heavy_library():
    program = "import sys, helpers; print(*{name.split('.')[0] for name in sys.modules})"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"matplotlib", "seaborn", "sklearn", "statsmodels", "scipy", "pandas"} & set(loaded)


def test_only_the_course_imports_the_course():
    for path in (COURSE / "helpers").rglob("*.py"):
        if "course" not in path.relative_to(COURSE).parts:
            assert not re.search(r"^\s*(from|import) .*\bcourse\b", path.read_text("utf-8"), re.M)


def test_the_conda_packages_are_those_of_pyproject():
    project = tomllib.loads((COURSE / "pyproject.toml").read_text("utf-8"))
    wanted = {*project["project"]["dependencies"], *project["dependency-groups"]["dev"]}
    listed = re.findall(r"^  - (.*)", (COURSE / "environment.yml").read_text("utf-8"), re.M)
    assert listed[:3] == [
        "conda-forge",
        "nodefaults",
        "python" + project["project"]["requires-python"],
    ]
    conda = {name.replace("-base", "") for name in listed[3:]} - {"pip", "hatchling", "editables"}
    assert conda == {name for name in wanted if not name.startswith("playwright")}


@pytest.mark.parametrize("name", helpers.__all__)
def test_every_public_name_has_an_example(name):
    assert getattr(helpers, name)
    assert re.search(rf"^>>> .*helpers\.{name}\b", REFERENCE, re.M)


def test_the_examples_run_and_print_what_they_show(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    examples = doctest.DocTestParser().get_doctest(
        REFERENCE.replace("```", "\n"), {}, "reference", None, 0
    )
    results = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(examples)
    assert results.attempted
    assert not results.failed
