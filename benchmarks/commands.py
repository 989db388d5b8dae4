"""Whole commands, timed as a user would run them."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, sleep

import nbformat
import numpy as np
import pandas as pd
import psutil

from feature_lessons.files import COURSE

from .tables import table

# job, our figure, yardstick, its figure, unit, largest ratio allowed
Timing = tuple[str, float, str, float, str, float]


def seconds_for(*module_and_arguments: str | Path, runs: int = 2) -> float:
    times = []
    for _ in range(runs):
        start = perf_counter()
        subprocess.run(
            [sys.executable, "-m", *module_and_arguments], check=True, capture_output=True
        )
        times.append(perf_counter() - start)
    return min(times)


def lessons() -> Iterator[Timing]:
    with TemporaryDirectory() as folder:
        imports, out = Path(folder) / "imports.ipynb", Path(folder) / "out.ipynb"
        cell = nbformat.v4.new_code_cell("import pandas, seaborn, sklearn")
        nbformat.write(nbformat.v4.new_notebook(cells=[cell]), imports)
        floor = seconds_for("papermill", imports, out, "-k", "python3", "-l", "python", runs=3)
        for path in sorted((COURSE / "notebooks").glob("*.ipynb")):
            yield path.stem, seconds_for("papermill", path, out), "imports only", floor, "s", 4
        run = "feature_lessons", "run", "--out", folder, "--jobs"
        two, one = (seconds_for(*run, jobs, runs=1) for jobs in "21")
        yield "lessons run, two jobs", two, "one job", one, "s", 0.65


def _table_report(rows: int, columns: int) -> tuple[float, float]:
    X, y = table(rows, columns)
    return _report(X.assign(y=y))


def _series_report(count: int) -> float:
    days = pd.date_range("2021", "2023-12-31")
    noise = np.random.default_rng(0).normal(size=(len(days), count))
    values = 100 + noise.cumsum(axis=0) / 2 + 4 * noise + 9 * (days.day_of_week >= 5)[:, None]
    stores = pd.DataFrame(values, days.rename("date")).rename_axis(columns="store")
    return _report(stores.stack().rename("y").reset_index(), "--time", "date")[0]


def _report(data: pd.DataFrame, *options: str) -> tuple[float, float]:
    """Seconds, and the peak gigabytes of the command and its kernel together."""
    with TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        data.round(dict.fromkeys(data.select_dtypes(float), 5)).to_csv(path, index=False)
        arguments = ["report", str(path), "--target", "y", "--out", folder, *options]
        start, peak = perf_counter(), 0
        process = psutil.Popen(
            [sys.executable, "-m", "feature_lessons", *arguments], stdout=subprocess.DEVNULL
        )
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            sleep(0.05)
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, arguments)
        return perf_counter() - start, peak / 1e9


def reports() -> Iterator[Timing]:
    (small, _), (medium, _) = _table_report(400, 10), _table_report(100_000, 30)
    large, gigabytes = _table_report(1_000_000, 30)
    yield "report, 100,000 × 30", medium, "400 × 10", small, "s", 3
    yield "report, 1,000,000 × 30", large, "100,000 × 30", medium, "s", 10
    yield "report, 1,000,000 × 30, peak memory", gigabytes, "allowance", 4, "GB", 1
    yield (
        "report, 100 series of 3 years of days",
        _series_report(100),
        "one",
        _series_report(1),
        "s",
        3,
    )
