import shutil
import subprocess
import sys

import pytest

from feature_lessons.files import COURSE


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    found = filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"]))
    chromium = next(found, None) or pytest.skip("needs Chromium on the PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium)


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    pytest.importorskip("myst_nb")
    folder = tmp_path_factory.mktemp("site")
    build = [sys.executable, "-m", "sphinx", "-q", "-W", "-c", "docs", ".", folder]
    subprocess.run(build, cwd=COURSE, check=True)
    return folder
