import json
import re

import nbformat
import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup

from feature_lessons.command.cli import main
from helpers.files import DATA

AWKWARD = ["<script>alert(1)</script>", "$x^2$ and $\\oops{$", "a|b", 'it\'s "quoted"', "007"]


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")


def test_a_table_with_awkward_names_end_to_end(tmp_path):
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.normal(size=(200, 4)), columns=AWKWARD[:4])
    table["<b>kind"] = random.choice(["<img src=x>", "$y$"], 200)
    table["007"] = (
        table[AWKWARD[:4]].sum(axis=1) + 3 * (table["<b>kind"] == "$y$") + table["a|b"] ** 2
    )
    table["007"] += random.normal(size=200)
    file = tmp_path / "données {2024}" / "my table.csv"
    file.parent.mkdir()
    table.to_csv(file, sep=";", decimal=",", index=False)
    before, out = file.read_bytes(), tmp_path / "out"
    options = ["--target", "007", "--out", str(out), "--predict", str(file)]
    assert main(["report", str(file), *options]) == 0
    assert (list(file.parent.iterdir()), file.read_bytes()) == ([file], before)

    summary = json.loads((out / "summary.json").read_text("utf-8"))
    assert (summary["rows"], summary["rows_used"], summary["target"]) == (200, 200, "007")
    assert summary["kept"] == [*AWKWARD[:4], "<b>kind"]
    page = BeautifulSoup((out / "report.html").read_text("utf-8"), "html.parser")
    assert not page.select("script, link, iframe, b, pre")
    assert all(image["src"].startswith("data:") and image["alt"] for image in page.select("img"))
    assert page.h2.text.startswith("Findings")
    predicted, sizes, *_ = page.select("table")
    assert (page.select_one("a[download]")["href"], len(predicted.tbody("tr"))) == (
        "predictions.csv",
        5,
    )
    assert {*AWKWARD[:4], "<b>kind"} == {row.td.text for row in sizes.select("tr")}
    assert not re.search("None|set aside|repeat each other|act together", page.text)
    assert str(tmp_path) not in str(page)

    names = {}
    exec(nbformat.read(out / "report.ipynb", 4).cells[-1].source, names)
    written = pd.read_csv(out / "predictions.csv")["prediction"]
    assert written.tolist() == pytest.approx(names["predictions"]["prediction"].tolist())
    assert names["model"].score(names["X"], names["y"]) > summary["cv_r2"] > 0.8


def test_a_second_report_goes_into_a_new_folder(tmp_path):
    (tmp_path / "report.html").write_text("the first")
    arguments = ["--target", "hardcover", "--time", "Date", "--out", str(tmp_path)]
    assert main(["report", str(DATA / "book_sales.csv"), *arguments]) == 0
    assert (tmp_path / "report.html").read_text() == "the first"
    [summary] = tmp_path.glob("book_sales-*/summary.json")
    assert json.loads(summary.read_text("utf-8"))["target"] == "Hardcover"
    assert pd.read_csv(summary.with_name("forecast.csv"))["date"][0] == "2000-05-01"
    assert not list((tmp_path / "work").iterdir())


@pytest.mark.parametrize(
    ("content", "arguments", "message"),
    [
        (None, [], "There is no file"),
        ("y\n1\n", ["--horizon", "3"], "--horizon needs --time"),
        ("d,y\n01/02/2024,1\n01/03/2024,2\n", [], "Say which with --date-order."),
    ],
)
def test_bad_input_gets_one_line_and_no_folder(tmp_path, capfd, content, arguments, message):
    if content is not None:
        (tmp_path / "file.csv").write_text(content)
    assert main(["report", str(tmp_path / "file.csv"), "--target", "y", *arguments]) == 1
    [line] = capfd.readouterr().err.splitlines()
    assert message in line
    assert not list((tmp_path / "work").iterdir())
