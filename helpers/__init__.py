"""Helpers for choosing and building regression features. Each name loads on first use.

In a notebook, `helpers.vif?` shows a definition and an example, and `helpers.vif??` the code.
"""

from importlib import import_module
from typing import Any

_MODULE_OF = {
    "load_dataset": "datasets.loading",
    "station_texts": "datasets.loading",
    "read_table": "reading",
    "rank_correlations": "choosing.correlation",
    "correlated_pairs": "choosing.correlation",
    "vif": "choosing.collinearity",
    "CorrelationPruner": "choosing.pruning",
    "VIFPruner": "choosing.pruning",
    "StepwiseSelector": "choosing.stepwise",
    "search_interactions": "choosing.searches",
    "search_powers": "choosing.searches",
    "ablation": "choosing.ablation",
    "linear_model": "models.linear",
    "TrendPlusResiduals": "models.hybrid",
    "AdditiveModel": "models.additive.model",
    "CurvesAndTrees": "models.trees",
    "cyclical": "series.cycles",
    "calendar_cycle": "series.cycles",
    "fourier_terms": "series.cycles",
    "time_step": "series.time_steps",
    "add_lags": "series.lags",
    "backtest": "series.backtesting",
    "forecast": "series.forecasting",
    "auto_forecast": "series.automatic",
    "check_model": "choosing.diagnostics",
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
