"""The two report models against their peers, on real data. Each function yields a table's rows."""

import json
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
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.metrics import r2_score, root_mean_squared_error
from sklearn.model_selection import train_test_split

import helpers
from feature_lessons.reports import SeriesReport, Source, TableReport

from . import real_series, real_tables

HEADER = ["Measure", "Settled on", "Set aside", "All", "Target"]
SMALL = ["ISLP/Hitters", "modeldata/concrete", "mlba/Airfares"]


def _row(measure: str, values: list[float], low: float, high: float, judged: int = -1) -> list[str]:
    target = (
        f"≥ {low:g}" if high == np.inf else f"≤ {high:g}" if low == 0 else f"{low:g} to {high:g}"
    )
    verdict = "met" if low <= values[judged] <= high else "MISSED"
    return [measure, *(f"{value:.3f}" for value in values), f"{target}: {verdict}"]


def _fitted(model: Any, X: pd.DataFrame, y: pd.Series) -> tuple[Any, float]:
    start = perf_counter()
    return model.fit(X, y), perf_counter() - start


def _one_split(name: str, seed: int, folder: Path) -> dict[str, Any]:
    X, y = real_tables.split_columns(name)
    known, new, y_known, actual = train_test_split(X, y, test_size=0.25, random_state=seed)
    wide = [c for c in X.select_dtypes("category") if X[c].nunique() > 255]  # past its limit
    coded = X.assign(**{c: X[c].cat.codes for c in wide})
    booster, theirs = _fitted(
        HistGradientBoostingRegressor(random_state=0), coded.loc[known.index], y_known
    )
    model, ours = _fitted(helpers.AdditiveModel(), known, y_known)
    predicted, interval = model.predict(new), model.predict_interval(new)
    held = actual.between(interval["low"], interval["high"]).to_numpy()
    error = root_mean_squared_error(actual, predicted)
    row = {
        "name": name,
        "error": error / root_mean_squared_error(actual, booster.predict(coded.loc[new.index])),
        "time": ours / theirs,
        "held": held.mean(),
    }
    row |= {
        f"third {k}": held[part].mean()
        for k, part in enumerate(np.array_split(predicted.argsort(), 3))
    }
    if seed == 0:  # the report, on the training rows, with nothing set aside
        known.join(y_known).to_parquet(folder / "table.parquet")
        report = TableReport(Source(folder / "table.parquet"), y.name, keep=list(X))
        row["gap"] = abs(report.summary["cv_r2"] - r2_score(actual, predicted))
    return row


def tables() -> Iterator[list[str]]:
    yield HEADER
    with TemporaryDirectory() as folder:
        names = [*real_tables.DEVELOPMENT, *real_tables.UNSEEN]
        rows = [_one_split(name, seed, Path(folder)) for name in names for seed in range(3)]
    found = pd.DataFrame(rows).groupby("name").mean()
    print(found.round(3).to_string(), file=sys.stderr)
    parts = [found.loc[list(real_tables.DEVELOPMENT)], found.loc[list(real_tables.UNSEEN)], found]
    measures: list[tuple[str, Any, float, float]] = [
        ("RMSE ÷ the booster's, geometric mean", lambda t: gmean(t["error"]), 0, 0.9),
        ("The same, worst table", lambda t: t["error"].max(), 0, 1.1),
        ("90% intervals that hold", lambda t: t["held"].mean(), 0.87, 0.93),
        (
            "The same, in the worst third",
            lambda t: t.filter(like="third").mean().min(),
            0.85,
            np.inf,
        ),
        ("Fit time ÷ the booster's, median", lambda t: t["time"].median(), 0, 1),
        ("Stated R² against the hold-out's, median gap", lambda t: t["gap"].median(), 0, 0.025),
    ]
    for label, measure, low, high in measures:
        yield _row(label, [measure(part) for part in parts], low, high, judged=0)


def ebm() -> Iterator[list[str]]:
    from interpret.glassbox import ExplainableBoostingRegressor

    yield ["Table", "RMSE ÷ EBM's", "Target", "Faster by", "Target"]
    for name in SMALL:
        X, y = real_tables.split_columns(name)
        known, new, y_known, actual = train_test_split(X, y, test_size=0.25, random_state=0)
        helpers.AdditiveModel().fit(known, y_known)  # so that no import is timed
        fits = [
            _fitted(m, known, y_known)
            for m in (helpers.AdditiveModel(), ExplainableBoostingRegressor())
        ]
        ours, theirs = (root_mean_squared_error(actual, model.predict(new)) for model, _ in fits)
        yield (
            _row(name, [ours / theirs], 0, 1.03)
            + _row("", [fits[1][1] / fits[0][1]], 200, np.inf)[1:]
        )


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
