"""`auto_forecast` against its peers, on real data. Each function yields a table's rows."""

import json
import subprocess
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import gmean

import helpers
from feature_lessons.reports import SeriesReport, Source

from . import real_series

HEADER = ["Measure", "Settled on", "Set aside", "All", "Target"]


def _row(measure: str, values: list[float], low: float, high: float, judged: int = -1) -> list[str]:
    target = (
        f"≥ {low:g}" if high == np.inf else f"≤ {high:g}" if low == 0 else f"{low:g} to {high:g}"
    )
    verdict = "met" if low <= values[judged] <= high else "MISSED"
    return [measure, *(f"{value:.3f}" for value in values), f"{target}: {verdict}"]


def _peers(cases: list[real_series.Case]) -> list[dict[str, Any]]:
    asked = [
        {
            "values": c.known.tolist(),
            "horizon": len(c.actual),
            "seasons": c.seasons,
            "long": not c.group.startswith("M3"),
        }
        for c in cases
    ]
    script = Path(__file__).with_name("peer_forecasts.py")
    with TemporaryDirectory() as folder:
        files = Path(folder) / "cases.json", Path(folder) / "answers.json"
        files[0].write_text(json.dumps(asked))
        uv = ["uv", "run", "--no-project", "--no-config", "--isolated", "--with", "statsforecast"]
        subprocess.run([*uv, "python", script, *files], check=True)
        return json.loads(files[1].read_text())


def _one_case(case: real_series.Case, peers: dict[str, Any]) -> dict[str, Any]:
    start = perf_counter()
    outlook = helpers.auto_forecast(case.known, horizon=len(case.actual))
    seconds = perf_counter() - start
    forecast, low, high = outlook.to_numpy().T
    row = {"group": case.group, "name": case.name, "set aside": case.set_aside}
    row |= {"seconds": seconds, "their seconds": peers["AutoETS"]["seconds"]}
    row |= {"held": np.mean((low <= case.actual) & (case.actual <= high))}
    row |= {"ours": case.mase(forecast), "naive": case.mase(case.seasonal_naive)}
    return row | {name: case.mase(np.array(peer["forecast"])) for name, peer in peers.items()}


def series() -> Iterator[list[str]]:
    yield HEADER
    cases = list(real_series.cases())
    rows = pd.DataFrame(map(_one_case, cases, _peers(cases)))
    for group, found in rows.groupby("group"):
        each = found.drop(columns="group").groupby("name").mean()
        parts = [each[each["set aside"] == 0], each[each["set aside"] == 1], each]
        if str(group).startswith("M3"):
            ratios = [t["ours"].mean() / t["AutoETS"].mean() for t in parts]
            yield _row(f"{group}: MASE ÷ AutoETS's", ratios, 0, 0.95)
        else:
            ratios = [gmean(t["ours"] / t[["AutoETS", "MSTL"]].min(axis=1)) for t in parts]
            yield _row(f"{group}: MASE ÷ the better of AutoETS's and MSTL's", ratios, 0, 0.85)
            worst = [(t["ours"] / t["naive"]).max() for t in parts]
            yield _row(f"{group}: worst MASE ÷ seasonal naive's", worst, 0, 1.1)
        yield _row(
            f"{group}: 90% intervals that hold", [t["held"].mean() for t in parts], 0.87, 0.93
        )
        if group == "M3 monthly":
            speeds = [t["their seconds"].sum() / t["seconds"].sum() for t in parts]
            yield _row(f"{group}: times as fast as AutoETS", speeds, 10, np.inf)
    report = SeriesReport(Source("", example="tunnel.csv"), "", "", holidays="CH-ZH")
    [result] = report.results.values()
    gain = result.replay.mae["model"] / result.without["public holidays"]
    yield ["The tunnel: error with holidays ÷ without", f"{gain:.3f}", "", "", ""]
