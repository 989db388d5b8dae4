"""Small tables for the report's tests, and ways to read a report."""

import json

import numpy as np
import pandas as pd

from feature_lessons.reports import effect_cards


def noise(rows=300, columns=8, seed=0):
    values = np.random.default_rng(seed).normal(size=(rows, columns + 1))
    return pd.DataFrame(values, columns=[*(f"x{i}" for i in range(columns)), "y"])


def pasted(report):
    json.dumps(report.summary, allow_nan=False)
    exec(report.pipeline, names := {})
    return names


def said(report):
    return " ".join(report.findings)


def sentences(report):
    return {card.title: card.sentence for card in effect_cards.column_cards(report)}
