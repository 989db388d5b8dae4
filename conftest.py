"""Rules for the whole test run: never download, and say why anything is skipped."""

import os
from functools import cache
from pathlib import Path

import pytest

os.environ["LESSONS_OFFLINE"] = "1"
os.environ.pop("MPLBACKEND", None)
if os.environ.get("LESSONS_DATA"):  # kernels run in other folders
    os.environ["LESSONS_DATA"] = str(Path(os.environ["LESSONS_DATA"]).expanduser().resolve())
if "PYTEST_XDIST_WORKER" in os.environ:  # the workers already fill the cores
    os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

STORED_FROM_REMOTE_DATA = ("00", "01", "02", "06")


@cache
def has_remote_data():
    from helpers import downloads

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
        stored = item.path.suffix == ".ipynb" and item.path.name.startswith(STORED_FROM_REMOTE_DATA)
        if (stored or item.get_closest_marker("remote_data")) and not has_remote_data():
            item.add_marker(skip)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome, report.longrepr = "failed", f"Skipped under --no-skips: {report.longrepr}"
    return report
