"""The package's public face, its two dependency lists, and the examples in its reference."""

import ast
import doctest
import inspect
import re
import subprocess
import sys
import tomllib
from importlib.util import resolve_name

import pandas as pd
import pytest

import helpers
from feature_lessons.files import COURSE

REFERENCE = (COURSE / "docs" / "reference.md").read_text("utf-8")
# From the bottom up. A package's own modules, such as `arguments`, are below all of its folders.
LAYERS = {"helpers": 0} | dict.fromkeys(["helpers.reading", "helpers.datasets", "helpers.plots"], 1)
for layer in [
    *(f"helpers.{name}" for name in ["fitting", "models", "series", "choosing"]),
    "feature_lessons",
    *(f"feature_lessons.{name}" for name in ["reports", "marking", "answers", "copies", "command"]),
]:
    LAYERS[layer] = max(LAYERS.values()) + 1
SOURCES = sorted([*COURSE.glob("helpers/**/*.py"), *COURSE.glob("feature_lessons/**/*.py")])
ENTRY_POINTS = [COURSE / "feature_lessons" / name for name in ("__init__.py", "__main__.py")]


def test_importing_helpers_loads_no_heavy_library():
    program = "import sys, helpers; print(*{name.split('.')[0] for name in sys.modules})"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"matplotlib", "seaborn", "sklearn", "statsmodels", "scipy", "pandas"} & set(loaded)


def imports_of(path):
    package = ".".join(path.relative_to(COURSE).parent.parts)
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}".split(".") for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)


def layer_of(parts):
    folder = ".".join(parts[:2])
    return folder if folder in LAYERS else parts[0]


def test_a_folder_imports_only_from_those_below_it():
    for path in set(SOURCES) - set(ENTRY_POINTS):
        own = layer_of(path.relative_to(COURSE).parts)
        for parts in imports_of(path):
            if (other := layer_of(parts)) != own:
                assert LAYERS.get(other, -1) < LAYERS[own], (path, parts)


def test_helpers_needs_nothing_that_runs_the_course():
    kit = {"feature_lessons", "papermill", "nbconvert", "nbformat", "nbclient", "tools"}
    program = "import sys; from helpers import *; print(*{n.split('.')[0] for n in sys.modules})"
    assert not kit & set(
        subprocess.check_output([sys.executable, "-c", program], text=True).split()
    )
    for path in COURSE.glob("helpers/**/*.py"):
        assert not kit & {parts[0] for parts in imports_of(path)}, path
        assert ["helpers"] not in imports_of(path), path


def test_the_conda_packages_are_those_of_pyproject():
    project = tomllib.loads((COURSE / "pyproject.toml").read_text("utf-8"))
    wanted = {*project["project"]["dependencies"], *project["dependency-groups"]["dev"]}
    listed = re.findall(r"^ +- (.*[^:\n])$", (COURSE / "environment.yml").read_text("utf-8"), re.M)
    assert listed[:3] == [
        "conda-forge",
        "nodefaults",
        "python=3.13",  # Binder ignores a range
    ]
    conda = {name.replace("-base", "") for name in listed[3:]} - {"pip", "hatchling", "editables"}
    assert conda == {name for name in wanted if not name.startswith("playwright")}


def run_examples(text, name):
    names = {"helpers": helpers, "pd": pd}
    examples = doctest.DocTestParser().get_doctest(text, names, name, None, 0)
    results = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(examples)
    assert results.attempted
    assert not results.failed


@pytest.mark.parametrize("name", helpers.__all__)
def test_every_public_name_has_an_example_that_runs(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = inspect.getdoc(getattr(helpers, name))
    assert re.search(rf"^>>> .*helpers\.{name}\b", text, re.M)
    assert re.search(rf"^\.\. auto\w+:: helpers\.{name}$", REFERENCE, re.M)
    run_examples(text, name)


def test_the_reference_pages_own_examples_run():
    run_examples(REFERENCE.replace("```", "\n"), "reference")
