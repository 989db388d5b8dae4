OTHER_SETTINGS = {"horizon": 4, "step": "week", "repeats": "mean"}
