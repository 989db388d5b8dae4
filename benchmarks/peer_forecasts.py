"""statsforecast's forecasts. It needs pandas 2, so this runs in an environment of its own."""

import json
import sys
from pathlib import Path
from time import perf_counter

import numpy as np
from statsforecast.models import MSTL, AutoETS

cases, answers = json.loads(Path(sys.argv[1]).read_text()), []
for case in cases:
    models = {"AutoETS": AutoETS(case["seasons"][0])}
    if case["long"]:
        models["MSTL"] = MSTL(case["seasons"])
    answer = {}
    for name, model in models.items():
        start = perf_counter()
        found = model.forecast(np.array(case["values"]), case["horizon"], level=[90])
        answer[name] = {"forecast": found["mean"].tolist(), "seconds": perf_counter() - start}
    answers.append(answer)
Path(sys.argv[2]).write_text(json.dumps(answers))
