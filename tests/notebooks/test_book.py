"""The book, built and then read on a phone."""

import subprocess
import sys

import pytest

from feature_lessons import answers, notebooks
from feature_lessons.files import COURSE

from .test_browser import CHROMIUM

pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="needs Chromium on the PATH")


def test_on_a_phone(tmp_path):
    pytest.importorskip("myst_nb")
    playwright = pytest.importorskip("playwright.sync_api")
    build = [sys.executable, "-m", "sphinx", "-q", "-W", "-c", "docs", ".", tmp_path / "site"]
    subprocess.run(build, cwd=COURSE, check=True)
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=CHROMIUM)
        page = browser.new_page(viewport={"width": 360, "height": 740}, has_touch=True)
        for path in sorted(tmp_path.glob("site/[dn]*/*.html")):
            page.goto(path.as_uri())
            assert page.evaluate("document.documentElement.scrollWidth") <= 360, path.name
        for number in answers.NUMBERS:
            [path] = notebooks.paths([str(number)])
            page.goto((tmp_path / "site/notebooks" / path.name).with_suffix(".html").as_uri())
            text = page.locator("article").inner_text()
            exercises = answers.material(number).exercises
            withheld = 2 * ("sealed_test" in exercises)  # the test's solution, and its entry's
            assert page.locator("details.answer").count() == 2 * len(exercises) - withheld
            for unwanted in [
                "Not attempted",
                "The answer is",
                "lesson.check(",
                "check_all",
            ]:
                assert unwanted not in text
            for slider in page.locator(".lesson-slider").all():
                slider.get_by_role("slider").press("Home")
                playwright.expect(slider.locator("img").first).to_be_visible()
                playwright.expect(slider.locator("img:visible")).to_have_count(1)
            assert page.locator(".lesson-slider").count() == ("capstone" not in path.name)
        page.locator(".cell_output img").first.tap()
        assert page.locator("dialog.enlarged img").bounding_box()["width"] >= 800
        page.touchscreen.tap(180, 370)
        playwright.expect(page.locator("dialog.enlarged")).to_have_count(0)
