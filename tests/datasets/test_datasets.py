import hashlib
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pandas as pd
import pytest

import helpers
from feature_lessons.command.cli import main
from helpers.datasets import downloads
from helpers.files import DATA

BUNDLED_HASHES = {
    "airport_weather": "0f74c3b9c4788fd64fe50ec3d418d1ccc683f9892d394e5a98ef67a896e44224",
    "flights": "b42e9db5110332ff5c19e568e61a494629d61715a8e8eaf173541aa339487336",
    "ames": "fe79bf2e70d53404ee2fe01206e896a8d0f61a829c96e37419ae8270aac4802f",
    "bikes": "19736dd3d8adffd18c54b8b2c7c34d850a2da61bb5e9c3f772a6b3905d78bd0b",
    "concrete": "d0282e7eec33fa9fc0cef0bc0fd3d2bd3eec112d2178d660b6e0b1ba4b96c541",
    "auto_mpg": "79bada562eb8a7f41d3f51e70676d2305a006f12be67f00388f9affd8d6e98c0",
    "book_sales": "ec3d0d0999ea22c337d492e99c08922447b48224a9015890dd72e8ca2c05305e",
    "carseats": "8ba4a46c31388d1149ac621ca55463302a6bc4fb64eed067ffae0d1ff71cfab8",
    "tunnel": "d26be6ee44cddffd8536c3764945cca0c6c3b74efa66ddef514485872772a143",
}
SHIPS = b"Ship_name,crew\nMade up,1.5\n"


@pytest.fixture
def no_data(monkeypatch, tmp_path):
    monkeypatch.delenv("LESSONS_DATA", raising=False)
    monkeypatch.setattr(downloads, "cache_folder", lambda: tmp_path / "cache")


class Handler(SimpleHTTPRequestHandler):
    refusals = 0

    def do_GET(self):
        Handler.refusals -= 1
        return self.send_error(503) if Handler.refusals >= 0 else super().do_GET()


@pytest.fixture
def served(no_data, monkeypatch, tmp_path):
    """A loopback server that stands in for both sources, and the folder that it serves."""
    folder = tmp_path / "served"
    folder.mkdir()
    (folder / "ships.csv").write_bytes(SHIPS)
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder))
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    monkeypatch.setattr(
        downloads, "SOURCES", {"cruise_ships": f"http://127.0.0.1:{server.server_port}/"}
    )
    monkeypatch.setattr(
        downloads, "HASHES", {"cruise_ships": {"ships.csv": hashlib.sha256(SHIPS).hexdigest()}}
    )
    monkeypatch.setattr("pooch.core.time.sleep", lambda _: None)
    monkeypatch.setenv("LESSONS_OFFLINE", "0")
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    yield folder
    server.shutdown()
    server.server_close()


@pytest.mark.parametrize("name", BUNDLED_HASHES)
def test_bundled_files_are_unchanged(name):
    [path] = DATA.glob(f"{name}.csv*")
    assert hashlib.sha256(path.read_bytes()).hexdigest() == BUNDLED_HASHES[name]


def test_before_leaves_out_the_day_itself_and_needs_dates():
    assert len(helpers.load_dataset("book_sales", before="2000-04-11")) == 10
    assert helpers.load_dataset("flights", before="2013-01-02")["scheduled"].dt.day.max() == 1
    with pytest.raises(ValueError, match="carseats has none"):
        helpers.load_dataset("carseats", before="2000-04-11")


@pytest.mark.parametrize(("name", "shape"), [("stations", (1477, 6)), ("cruise_ships", (158, 9))])
def test_stand_ins_are_marked_and_repeatable(no_data, name, shape):
    with pytest.raises(downloads.DataUnavailableError, match="lessons fetch"):
        helpers.load_dataset(name)
    table = helpers.load_dataset(name, fallback="simulate")
    assert (table.shape, table.attrs["simulated"]) == (shape, True)
    pd.testing.assert_frame_equal(table, helpers.load_dataset(name, fallback="simulate"))


@pytest.mark.remote_data
@pytest.mark.parametrize("name", ["stations", "cruise_ships"])
def test_real_data_wins_over_the_stand_in_and_has_its_columns(name, request):
    real = helpers.load_dataset(name, fallback="simulate")
    assert not real.attrs["simulated"]
    request.getfixturevalue("no_data")
    assert helpers.load_dataset(name, fallback="simulate").dtypes.equals(real.dtypes)


def test_a_download_is_cached(served):
    assert helpers.load_dataset("cruise_ships")["crew"].item() == 1.5
    (served / "ships.csv").unlink()
    assert helpers.load_dataset("cruise_ships")["crew"].item() == 1.5


def test_a_busy_server_is_tried_again_but_not_for_ever(served, monkeypatch):
    monkeypatch.setattr(Handler, "refusals", 4)
    with pytest.raises(downloads.DataUnavailableError, match="503"):
        helpers.load_dataset("cruise_ships")
    assert Handler.refusals == 1
    assert helpers.load_dataset("cruise_ships")["crew"].item() == 1.5


def test_offline_forbids_the_download(served, monkeypatch):
    monkeypatch.setenv("LESSONS_OFFLINE", "1")
    with pytest.raises(downloads.DataUnavailableError, match="LESSONS_OFFLINE"):
        helpers.load_dataset("cruise_ships")


def test_a_failed_download_falls_back_only_if_asked(served):
    (served / "ships.csv").unlink()
    with pytest.raises(downloads.DataUnavailableError, match="download failed"):
        helpers.load_dataset("cruise_ships")
    assert helpers.load_dataset("cruise_ships", fallback="simulate").attrs["simulated"]


def test_a_block_page_is_never_kept_or_used(served):
    (served / "ships.csv").write_text("<html>Blocked by your proxy</html>")
    with pytest.raises(downloads.DataUnavailableError, match="not the published file"):
        helpers.load_dataset("cruise_ships")
    stand_in = helpers.load_dataset("cruise_ships", fallback="simulate")
    assert "block page" in stand_in.attrs["why_simulated"]
    assert not list(downloads.cache_folder().glob("*"))


def test_a_wrong_hash_on_this_machine_is_always_an_error(served, monkeypatch):
    (served / "ships.csv").write_bytes(SHIPS[:-3])
    monkeypatch.setenv("LESSONS_DATA", str(served))
    with pytest.raises(ValueError, match="hash"):
        helpers.load_dataset("cruise_ships", fallback="simulate")


def test_a_cache_that_cannot_be_written_gives_the_stand_in(served, tmp_path):
    (tmp_path / "cache").write_text("a file in the folder's place stops root too")
    stand_in = helpers.load_dataset("cruise_ships", fallback="simulate")
    assert "download failed" in stand_in.attrs["why_simulated"]


def test_a_stale_certificate_bundle_gives_the_stand_in(served, monkeypatch, tmp_path):
    secure = downloads.SOURCES["cruise_ships"].replace("http:", "https:")
    monkeypatch.setattr(downloads, "SOURCES", {"cruise_ships": secure})
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(tmp_path / "gone.pem"))
    stand_in = helpers.load_dataset("cruise_ships", fallback="simulate")
    assert "certificate" in stand_in.attrs["why_simulated"]


def test_a_data_folder_that_is_not_there_is_named(no_data, monkeypatch):
    monkeypatch.setenv("LESSONS_DATA", "USB stik")
    stand_in = helpers.load_dataset("stations", fallback="simulate")
    assert "names USB stik, which is not a folder" in stand_in.attrs["why_simulated"]


def test_fetch_fills_the_cache(served):
    assert main(["fetch"]) == 0
    assert (downloads.cache_folder() / "ships.csv").read_bytes() == SHIPS


def test_an_interrupted_download_leaves_nothing_behind(served, monkeypatch):
    def half_then_interrupt(self, chunk_size):
        yield SHIPS[:5]
        raise KeyboardInterrupt

    monkeypatch.setattr("requests.Response.iter_content", half_then_interrupt)
    assert main(["fetch"]) == 130
    assert not list(downloads.cache_folder().glob("*"))


def test_fetch_fills_a_folder_and_replaces_nothing(served, tmp_path):
    stick = tmp_path / "USB stick"
    assert main(["fetch", "--to", str(stick)]) == 0
    assert (stick / "ships.csv").read_bytes() == SHIPS
    (stick / "ships.csv").write_text("my own")
    assert main(["fetch", "--to", str(stick)]) == 1
    assert (stick / "ships.csv").read_text() == "my own"


def test_a_misspelt_name():
    with pytest.raises(ValueError, match="Did you mean 'carseats'"):
        helpers.load_dataset("carseat")
