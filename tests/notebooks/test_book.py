"""The book, built and then read on a phone, on a projector and on paper."""

import re
from pathlib import Path
from urllib.request import url2pathname

import pytest

from feature_lessons import answers, notebooks

expect = pytest.importorskip("playwright.sync_api").expect


def test_on_a_phone(site, browser):
    page = browser.new_page(viewport={"width": 360, "height": 740}, has_touch=True)
    for path in sorted(site.glob("[dn]*/*.html")):
        page.goto(path.as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, path.name
    for number in answers.NUMBERS:
        [path] = notebooks.paths([str(number)])
        page.goto((site / "notebooks" / path.name).with_suffix(".html").as_uri())
        text = page.locator("article").inner_text()
        exercises = answers.material(number).exercises
        withheld = {14: 1, 15: 2}.get(number, 0)  # the tests' solutions, and the capstone's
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
            expect(slider.locator("img").first).to_be_visible()
            expect(slider.locator("img:visible")).to_have_count(1)
        assert page.locator(".lesson-slider").count() == ("capstone" not in path.name)
    page.locator(".cell_output img").first.tap()
    assert page.locator("dialog.enlarged img").bounding_box()["width"] >= 800
    page.touchscreen.tap(180, 370)
    expect(page.locator("dialog.enlarged")).to_have_count(0)


OVERFLOWING = """() => Reveal.getSlides().flatMap((slide, place) => {
    Reveal.slide(place, 0, Infinity);
    slide.querySelectorAll("details").forEach(answer => answer.open = true);
    return slide.scrollWidth > 1280 || slide.scrollHeight > 720 ? [place + 1] : [];
})"""


@pytest.fixture
def projector(site, browser):
    """A page on which any request beyond the book is refused, and fails the test."""
    context, faults = browser.new_context(viewport={"width": 1280, "height": 720}), []
    context.route(
        lambda url: not url.startswith(site.as_uri()), lambda route: route.abort("blockedbyclient")
    )
    context.on("requestfailed", lambda request: faults.append(request.url))
    context.on("weberror", lambda error: faults.append(error.error))
    yield context.new_page()
    context.close()
    assert faults == []


def open_deck(page, site, number):
    [path] = notebooks.paths([str(number)])
    page.goto((site / "slides" / path.name).with_suffix(".html").as_uri())
    page.wait_for_function("Reveal.isReady()")
    return notebooks.read(path)


def go_to(part):
    part.evaluate("part => Reveal.slide(Reveal.getIndices(part.closest('section')).h, 0, -1)")


@pytest.mark.parametrize("number", answers.NUMBERS)
def test_a_deck_fits_and_has_every_figure_exercise_and_formula(site, projector, number):
    cells = open_deck(projector, site, number).cells
    assert 12 <= projector.evaluate("Reveal.getTotalSlides()") <= 25
    assert projector.evaluate(OVERFLOWING) == []
    on_slides = projector.locator("section section > :not(aside)")
    assert on_slides.locator("img").count() == str(cells).count("<img alt=")
    briefs = on_slides.locator("blockquote", has_text=f"Exercise {number}.")
    assert briefs.count() == len(answers.material(number).exercises)
    assert on_slides.locator("math").count() >= sum("$$" in cell.source for cell in cells)
    assert "\\frac" not in projector.content()
    for link in projector.locator(".slides a").evaluate_all("all => all.map(a => a.pathname)"):
        assert Path(url2pathname(link)).is_file()
    [name] = [path.stem for path in notebooks.paths([str(number)])]
    for page in [f"notebooks/{name}.html", "docs/instructors.html"]:
        assert f'href="../slides/{name}.html"' in (site / page).read_text("utf-8")


def test_an_answer_waits_a_slider_moves_and_the_prose_is_in_the_notes(site, projector):
    open_deck(projector, site, 3)
    answer = projector.locator(".slides").get_by_text("The answer is 364")
    go_to(answer)
    expect(projector.locator(".slides").get_by_text("Exercise 3.2")).to_be_visible()
    expect(answer).to_be_hidden()
    projector.keyboard.press("ArrowRight")
    expect(answer).to_be_visible()

    slider = projector.get_by_role("slider", include_hidden=True)
    go_to(slider)
    slider.press("ArrowRight")
    expect(projector.get_by_alt_text("Lag 8 explains")).to_be_visible()

    projector.evaluate("Reveal.slide(0)")
    expect(projector.locator(".slides").get_by_text("thirty days of hardcover")).to_be_hidden()
    assert "thirty days of hardcover" in projector.evaluate("Reveal.getSlideNotes()")


MM, POINT = 96 / 25.4, 96 / 72  # in CSS pixels


@pytest.fixture
def sheet(site, browser):
    with browser.new_page(viewport={"width": int((210 - 2 * 8) * MM), "height": 1000}) as page:
        page.goto((site / "docs" / "cheat-sheet.html").as_uri())
        page.emulate_media(media="print")
        yield page


def test_the_cheat_sheet_prints_on_two_sides_of_a4(sheet):
    pdf = sheet.pdf(prefer_css_page_size=True)
    sides = re.findall(rb"/MediaBox \[0 0 ([\d.]+) ([\d.]+)\]", pdf)
    assert [(round(float(wide)), round(float(high))) for wide, high in sides] == [(595, 842)] * 2


def test_no_type_is_under_8_points_and_no_code_is_wrapped_or_cut_off(sheet):
    sizes = sheet.locator("#cheat-sheet *").evaluate_all(
        "all => all.map(one => parseFloat(getComputedStyle(one).fontSize))"
    )
    assert min(sizes) >= 8 * POINT
    blocks = sheet.locator("#cheat-sheet pre").evaluate_all(
        """all => all.map(one => [one.innerText, one.scrollWidth - one.clientWidth,
            one.clientHeight / parseFloat(getComputedStyle(one).lineHeight)])"""
    )
    assert blocks
    for code, overflow, lines in blocks:
        assert (overflow, round(lines)) == (0, len(code.splitlines())), code
