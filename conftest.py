"""Rules for the whole test run: never download, and say why anything is skipped."""

import os
import re
from functools import cache
from pathlib import Path

import pytest

os.environ["LESSONS_OFFLINE"] = "1"
os.environ.pop("MPLBACKEND", None)
if os.environ.get("LESSONS_DATA"):  # kernels run in other folders
    os.environ["LESSONS_DATA"] = str(Path(os.environ["LESSONS_DATA"]).expanduser().resolve())
if "PYTEST_XDIST_WORKER" in os.environ:  # the workers already fill the cores
    os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"


@cache
def is_stored_from_remote_data(path):
    """Such a notebook has `fallback` among its parameters, or reports on every data set."""
    return path.suffix == ".ipynb" and bool(
        re.search(r"fallback =|readiness", path.read_text("utf-8"))
    )


@cache
def has_remote_data():
    from helpers.datasets import downloads

    try:
        return all(downloads.local_files(name) for name in downloads.SOURCES)
    except downloads.DataUnavailableError:
        return False


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="count any skip as a failure")


def pytest_configure(config):
    config.addinivalue_line("markers", "remote_data: needs the two downloaded data sets")


def pytest_collection_modifyitems(items):
    skip = pytest.mark.skip(reason="needs the two remote data sets: run `lessons fetch`")
    for item in items:
        stored = is_stored_from_remote_data(item.path)
        if (stored or item.get_closest_marker("remote_data")) and not has_remote_data():
            item.add_marker(skip)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome, report.longrepr = "failed", f"Skipped under --no-skips: {report.longrepr}"
    return report
