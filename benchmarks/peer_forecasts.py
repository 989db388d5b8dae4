"""The peers' forecasts. They need pandas 2 and PyTorch, so this has an environment of its own."""

import json
import sys
from pathlib import Path
from time import perf_counter
from typing import Any

import numpy as np
from chronos import Chronos2Pipeline
from statsforecast.models import MSTL, AutoETS

chronos = Chronos2Pipeline.from_pretrained("amazon/chronos-2", device_map="cpu")


def forecast(name: str, values: np.ndarray, horizon: int, seasons: list[int]) -> Any:
    if name == "Chronos-2":
        return chronos.predict_quantiles([values], horizon, [0.05, 0.5, 0.95])[0][0][0, :, 1]
    model = AutoETS(seasons[0]) if name == "AutoETS" else MSTL(seasons)
    return model.forecast(values, horizon, level=[90])["mean"]


forecast("Chronos-2", np.arange(100.0), 1, [1])  # so that no warming up is timed
answers = []
for case in json.loads(Path(sys.argv[1]).read_text()):
    answer = {}
    for name in case["peers"]:
        start = perf_counter()
        found = forecast(name, np.array(case["values"]), case["horizon"], case["seasons"])
        answer[name] = {"forecast": found.tolist(), "seconds": perf_counter() - start}
    answers.append(answer)
Path(sys.argv[2]).write_text(json.dumps(answers))
