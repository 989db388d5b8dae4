"""A learner's first minutes, in real JupyterLab and real Chromium."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import closing

import pytest

CHROMIUM = next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="needs Chromium on the PATH")
TOKEN = "test"


@pytest.fixture
def lab(tmp_path):
    """The address of the JupyterLab that `lessons start` opens."""
    with closing(socket.create_server(("127.0.0.1", 0))) as probe:
        port = probe.getsockname()[1]
    server = {"ip": "127.0.0.1", "port": port, "allow_root": True, "open_browser": False}
    config = {
        "ServerApp": server,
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
    command = [sys.executable, "-m", "helpers.course", "start", tmp_path / "mes leçons"]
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


def test_run_all_answer_and_slide(lab):
    playwright = pytest.importorskip("playwright.sync_api")
    expect = playwright.expect
    expect.set_options(timeout=90_000)
    with playwright.sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=CHROMIUM).new_page()
        page.goto(f"{lab}/lab/tree/03_tunnel_lags.ipynb?token={TOKEN}")
        expect(page.get_by_text("Python 3 (ipykernel) | Idle")).to_be_visible()
        expect(page.locator(".jp-OutputArea-output")).to_have_count(0)
        page.get_by_role("menuitem", name="Run", exact=True).click()
        page.get_by_text("Run All Cells", exact=True).click()
        expect(page.get_by_text("Not attempted.")).to_have_count(4)
        expect(page.locator("mjx-container").first).to_be_attached()

        cell = page.locator(".jp-CodeCell", has_text="two_day_lag")
        for shift, verdict in [(-2, "shifted the wrong way"), (2, "Correct.")]:
            cell.locator(".cm-content").click()
            page.keyboard.press("ControlOrMeta+Home")
            page.keyboard.press("Shift+End")
            page.keyboard.type(f'answer = tunnel["NumVehicles"].shift({shift})')
            page.keyboard.press("ControlOrMeta+Enter")
            expect(cell.locator(".jp-OutputArea")).to_contain_text(verdict)

        widget = page.locator(".jp-OutputArea", has=page.locator(".widget-slider"))
        picture = widget.locator("img")
        before, address = picture.screenshot(), picture.get_attribute("src")
        widget.get_by_role("slider").press("ArrowRight")
        expect(widget.locator(".widget-readout")).to_have_text("8")
        expect(picture).not_to_have_attribute("src", address)
        assert picture.screenshot() != before

        page.get_by_role("link", name="naive forecasts").click()
        expect(
            page.locator(
                ".jp-MarkdownViewer h2#naive-forecast, .jp-MarkdownViewer"
                " h2[data-jupyter-id=naive-forecast]"
            )
        ).to_be_visible()
