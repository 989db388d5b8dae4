"""`auto_forecast` against its peers, on real series."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import gmean

import helpers

from .real_series import Case, long_cases, short_cases
from .targets import HEADER, row


def peers(cases: list[Case]) -> list[dict[str, Any]]:
    asked = [
        {
            "values": case.known.tolist(),
            "horizon": len(case.actual),
            "seasons": case.seasons,
            "peers": ["Chronos-2", "AutoETS", "MSTL"] if case.group == "long" else ["AutoETS"],
        }
        for case in cases
    ]
    if not (python := os.environ.get("PEER_PYTHON")):
        raise SystemExit("Set PEER_PYTHON to the peers' own Python; see docs/speed.md.")
    with TemporaryDirectory() as folder:
        files = Path(folder) / "cases.json", Path(folder) / "answers.json"
        files[0].write_text(json.dumps(asked))
        subprocess.run(
            [python, "-I", Path(__file__).with_name("peer_forecasts.py"), *files], check=True
        )
        return json.loads(files[1].read_text())


def scored(case: Case, theirs: dict[str, Any]) -> dict[str, Any]:
    start = perf_counter()
    outlook = helpers.auto_forecast(case.known, horizon=len(case.actual))
    seconds = perf_counter() - start
    forecast, low, high = outlook.to_numpy().T
    found = {"group": case.group, "name": case.name, "set aside": case.set_aside}
    found |= {"seconds": seconds, "held": np.mean((low <= case.actual) & (case.actual <= high))}
    found |= {"ours": case.mase(forecast), "naive": case.mase(case.seasonal_naive)}
    for name, peer in theirs.items():
        found |= {name: case.mase(np.array(peer["forecast"])), f"{name} seconds": peer["seconds"]}
    return found


def _on_long(parts: list[pd.DataFrame]) -> Iterator[list[str]]:
    ratios = [t["ours"] / t["Chronos-2"] for t in parts]
    yield row("long: MASE ÷ Chronos-2's", [gmean(each) for each in ratios], high=1.05)
    yield row("long: the same, worst series", [each.max() for each in ratios])
    speeds = [t["Chronos-2 seconds"].sum() / t["seconds"].sum() for t in parts]
    yield row("long: times as fast as Chronos-2", speeds, 5)
    ratios = [gmean(t["ours"] / t[["AutoETS", "MSTL"]].min(axis=1)) for t in parts]
    yield row("long: MASE ÷ the better of AutoETS's and MSTL's", ratios)
    worst = [(t["ours"] / t["naive"]).max() for t in parts]
    yield row("long: worst MASE ÷ the seasonal naive forecast's", worst, high=1.05)


def series() -> Iterator[list[str]]:
    yield HEADER
    cases = [*long_cases(set_aside=False), *long_cases(set_aside=True), *short_cases()]
    helpers.auto_forecast(cases[0].known, horizon=1)  # so that no import is timed
    rows = pd.DataFrame(map(scored, cases, peers(cases)))
    for group, found in rows.groupby("group", sort=False):
        each = found.drop(columns="group").groupby("name", sort=False).mean()
        parts = [each[each["set aside"] == 0], each[each["set aside"] == 1]]
        if group == "long":
            print(each.round(3).to_string(), file=sys.stderr)
            yield from _on_long(parts)
        else:
            ratios = [t["ours"].mean() / t["AutoETS"].mean() for t in parts]
            yield row(f"{group}: MASE ÷ AutoETS's", ratios, high=0.95)
            speeds = [t["AutoETS seconds"].sum() / t["seconds"].sum() for t in parts]
            yield row(f"{group}: times as fast as AutoETS", speeds, 10)
        yield row(f"{group}: 90% ranges that hold", [t["held"].mean() for t in parts], 0.87, 0.93)
