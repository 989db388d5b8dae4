"""A learner's first minutes, in real JupyterLab and real Chromium."""

import json
import os
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import closing

import pytest

TOKEN = "test"


@pytest.fixture
def lab(tmp_path):
    """The address of the JupyterLab that `lessons start` opens."""
    with closing(socket.create_server(("127.0.0.1", 0))) as probe:
        port = probe.getsockname()[1]
    server = {"ip": "127.0.0.1", "port": port, "allow_root": True, "open_browser": False}
    (tmp_path / "elsewhere").mkdir()
    config = {
        "ServerApp": server | {"root_dir": str(tmp_path / "elsewhere")},
        "LabApp": {"open_browser": False, "expose_app_in_browser": True},
        "IdentityProvider": {"token": TOKEN},
    }
    (tmp_path / "jupyter_lab_config.json").write_text(json.dumps(config))
    # Draw every cell, not only those in view, so that the test can find them.
    settings = tmp_path / "lab" / "user-settings" / "@jupyterlab" / "notebook-extension"
    settings.mkdir(parents=True)
    (settings / "tracker.jupyterlab-settings").write_text('{"windowingMode": "none"}')
    environment = os.environ | {
        "JUPYTER_CONFIG_DIR": str(tmp_path),
        "JUPYTER_DATA_DIR": str(tmp_path),
    }
    command = [sys.executable, "-m", "feature_lessons", "start", tmp_path / "mes leçons"]
    with subprocess.Popen(command, env=environment) as process:
        address = f"http://127.0.0.1:{port}"
        try:
            for _ in range(300):
                try:
                    urllib.request.build_opener(urllib.request.ProxyHandler({})).open(
                        f"{address}/api"
                    )
                    break
                except OSError:
                    time.sleep(0.2)
            yield address
        finally:
            process.terminate()


def run_menu(page, menu, item):
    page.get_by_role("menuitem", name=menu, exact=True).click()
    page.locator(".lm-Menu").get_by_text(item, exact=True).click()


def fill(page, cell, source):
    cell.locator(".cm-content").click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text(source)


DRAFT = 'def two_day_lag(tunnel): return tunnel["NumVehicles"].shift(1)'
CARELESS = """
def two_day_lag(tunnel):
    tunnel["lag_2"] = tunnel["NumVehicles"].shift({days}, freq="D")
    return tunnel["lag_2"]

lesson.check("two_day_lag", two_day_lag)
"""


def test_draft_answer_run_all_slide_and_come_back(browser, lab):
    playwright = pytest.importorskip("playwright.sync_api")
    expect = playwright.expect
    expect.set_options(timeout=60_000)
    page = browser.new_page()
    page.goto(f"{lab}/lab/tree/03_tunnel_lags.ipynb?token={TOKEN}")
    expect(page.get_by_text("Python 3 (ipykernel) | Idle")).to_be_visible()
    expect(page.locator(".jp-OutputArea-output")).to_have_count(0)
    cell = page.locator(".jp-CodeCell", has_text='check("two_day_lag"')
    fill(page, cell, CARELESS.format(days=2))
    # A draft in a cell above, which the exercise's own cell then improves on.
    scratch = page.locator(".jp-CodeCell", has_text="test_days = 90")
    fill(page, scratch, f"lag = 1\ntest_days = 90\n{DRAFT}")
    run_menu(page, "Run", "Run All Cells")
    expect(page.get_by_text("Not attempted.", exact=True)).to_have_count(3)
    expect(cell.locator(".jp-OutputArea")).to_contain_text("Correct.")
    expect(page.get_by_text("1 of 4 exercises are done.")).to_be_attached()
    expect(page.get_by_text("Jupyter news")).to_have_count(0)
    expect(page.get_by_text("R² 0.263 with empty lags dropped")).to_be_attached()
    expect(page.get_by_text("The answer is 364")).to_be_attached()
    expect(page.get_by_text("The answer is 364")).to_be_hidden()
    expect(page.locator("mjx-container").first).to_be_attached()
    expect(page.get_by_alt_text("A good day tends to follow a good day")).to_be_attached()

    fill(page, cell, CARELESS.format(days=-2))
    page.keyboard.press("ControlOrMeta+Enter")
    expect(cell.locator(".jp-OutputArea")).to_contain_text("would not be known yet")

    slider = page.locator(".lesson-slider")
    slider.get_by_role("slider").press("ArrowRight")
    expect(slider.locator("output")).to_have_text("8")
    expect(slider.get_by_alt_text("Lag 8 explains")).to_be_visible()

    page.evaluate("() => jupyterapp.commands.execute('docmanager:save')")
    page.evaluate("() => jupyterapp.serviceManager.sessions.shutdownAll()")
    page.goto(f"{lab}/lab/tree/03_tunnel_lags.ipynb?reset")
    expect(page.get_by_text("Python 3 (ipykernel) | Idle")).to_be_visible()
    expect(slider.get_by_alt_text("Lag 7 explains")).to_be_visible()
    slider.get_by_role("slider").press("End")
    expect(slider.get_by_alt_text("Lag 21 explains")).to_be_visible()
    expect(slider.get_by_alt_text("Lag 7 explains")).to_be_hidden()

    page.get_by_role("link", name="naive forecasts").click()
    heading = ".jp-MarkdownViewer h2:is(#naive-forecast, [data-jupyter-id=naive-forecast])"
    expect(page.locator(heading)).to_be_visible()
