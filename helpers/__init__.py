"""Helpers for choosing and building regression features. Each name loads on first use."""

from importlib import import_module
from typing import Any

_MODULE_OF = {
    "load_dataset": "datasets",
    "station_texts": "datasets",
    "read_table": "reading",
    "rank_correlations": "correlation",
    "correlated_pairs": "correlation",
    "vif": "collinearity",
    "CorrelationPruner": "pruning",
    "VIFPruner": "pruning",
    "StepwiseSelector": "stepwise",
    "search_interactions": "searches",
    "search_powers": "searches",
    "ablation": "feature_sets",
    "linear_model": "models",
    "TrendPlusResiduals": "models",
    "cyclical": "cycles",
    "calendar_cycle": "cycles",
    "fourier_terms": "cycles",
    "time_step": "time_steps",
    "add_lags": "lags",
    "backtest": "backtesting",
    "forecast": "forecasting",
    "check_model": "diagnostics",
}

__all__ = [*_MODULE_OF, "plots"]


def __getattr__(name: str) -> Any:
    if name == "plots":
        return import_module(".plots", __name__)
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'helpers' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f".{_MODULE_OF[name]}", __name__), name)
    return globals()[name]


def __dir__() -> list[str]:
    return sorted(__all__)
