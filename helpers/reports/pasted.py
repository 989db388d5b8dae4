"""The code that ends a report. Every name from the user's file goes in through `repr`."""

import re

from ..fitting.terms import is_factor
from .series_choice import SeriesResults
from .table import TableResult

_SKLEARN = {
    "compose": ["make_column_transformer"],
    "dummy": ["DummyRegressor"],
    "impute": ["SimpleImputer"],
    "linear_model": ["LinearRegression"],
    "pipeline": ["make_pipeline", "make_union"],
    "preprocessing": ["PolynomialFeatures", "StandardScaler", "TargetEncoder"],
}
_ENCODERS = {
    "numbers": 'make_pipeline(SimpleImputer(strategy="median"), StandardScaler())',
    "factors": 'make_pipeline(SimpleImputer(strategy="constant"), helpers.linear_model()[0])',
    "many_levels": 'make_pipeline(TargetEncoder(target_type="continuous"), StandardScaler())',
}


def _with_imports(own: list[str], lines: list[str]) -> str:
    body = "\n".join(lines)
    used = {
        module: [n for n in names if re.search(rf"\b{n}\(", body)]
        for module, names in _SKLEARN.items()
    }
    imports = [
        f"from sklearn.{module} import {', '.join(names)}"
        for module, names in used.items()
        if names
    ]
    return "\n".join([*imports, "", "import helpers", *own, "", body])


def table_pipeline(report: TableResult) -> str:
    source, target = report.source, repr(report.target)
    lines = [f"data = {source.call('helpers.read_table')}"]
    if source.infinite:
        lines.append('data = data.replace([float("inf"), -float("inf")], float("nan"))')
    lines.append(f"data = data.dropna(subset=[{target}])")
    if not report.kept:
        lines += [
            f"X, y = data[[]], data[{target}]",
            "model = DummyRegressor().fit(X, y)  # the mean",
        ]
        return _with_imports(source.imports, lines)

    kinds: dict[str, list[str]] = {}
    for name in report.kept:
        kind = "factors" if is_factor(report.X[name]) else "numbers"
        kinds.setdefault("many_levels" if name in report.encoded else kind, []).append(name)
    lines += [f"{kind} = {names!r}" for kind, names in kinds.items()]
    to_float = ".astype(dict.fromkeys(numbers, float))" if "numbers" in kinds else ""
    lines += [
        f"X, y = data[{' + '.join(kinds)}]{to_float}, data[{target}]",
        "",
        "",
        "def encode(columns):",
    ]
    lines.append("    return make_column_transformer(")
    lines += [
        f"        ({_ENCODERS[kind]}, [c for c in columns if c in {kind}])," for kind in kinds
    ]
    lines += ["    )", "", "", "features = make_union(", "    encode(X.columns),"]
    for pair in report.recipe.products:
        lines.append(
            f"    make_pipeline(encode({list(pair)!r}), PolynomialFeatures(2,"
            " interaction_only=True)),"
        )
    for name, power in report.recipe.powers.items():
        lines.append(f"    make_pipeline(encode([{name!r}]), PolynomialFeatures({power})),")
    lines += [")", "model = make_pipeline(features, LinearRegression()).fit(X, y)"]
    return _with_imports(source.imports, lines)


def series_pipeline(report: SeriesResults) -> str:
    name, result = next(iter(report.results.items()))
    recipe, options = result.recipe, "".join(f", {k}={v!r}" for k, v in report.options.items() if v)
    own = [
        *report.source.imports,
        "from helpers.reports import Source, calendar_features, read_series",
    ]
    lines = [
        f"source = {report.source.call('Source')}",
        f"y = read_series(source, {report.target!r}, {report.time!r}{options}).series[{name!r}]",
        *(['y = y.apply("log")  # undo it with .apply("exp")'] if recipe.log else []),
        "",
        "model = make_pipeline(StandardScaler(), LinearRegression())",
        f"features = calendar_features(y, trend={recipe.trend}, season={recipe.season})",
        (
            f"how = dict(horizon={result.horizon}, lags={list(recipe.lags)}, features=features,"
            f" step={report.options['step']!r})"
        ),
        (
            f"print(helpers.backtest(model, y, test_size={result.test_size}, refit_every=10,"
            " **how).mae)"
        ),
        "outlook = helpers.forecast(model, y, **how)",
    ]
    return _with_imports(own, lines)
