"""The cheat sheet, printed from the book."""

import re

import pytest

MM, POINT = 96 / 25.4, 96 / 72  # in CSS pixels


@pytest.fixture
def page(site, browser):
    with browser.new_page(viewport={"width": int((210 - 2 * 8) * MM), "height": 1000}) as page:
        page.goto((site / "docs" / "cheat-sheet.html").as_uri())
        page.emulate_media(media="print")
        yield page


def test_it_prints_on_two_sides_of_a4(page):
    pdf = page.pdf(prefer_css_page_size=True)
    sides = re.findall(rb"/MediaBox \[0 0 ([\d.]+) ([\d.]+)\]", pdf)
    assert [(round(float(wide)), round(float(high))) for wide, high in sides] == [(595, 842)] * 2


def test_no_type_is_under_8_points_and_no_code_is_wrapped_or_cut_off(page):
    sizes = page.locator("#cheat-sheet *").evaluate_all(
        "all => all.map(one => parseFloat(getComputedStyle(one).fontSize))"
    )
    assert min(sizes) >= 8 * POINT
    blocks = page.locator("#cheat-sheet pre").evaluate_all(
        """all => all.map(one => [one.innerText, one.scrollWidth - one.clientWidth,
            one.clientHeight / parseFloat(getComputedStyle(one).lineHeight)])"""
    )
    assert blocks
    for code, overflow, lines in blocks:
        assert (overflow, round(lines)) == (0, len(code.splitlines())), code
