"""Seeded stand-ins for the two remote data sets. Every value here is made up."""

import numpy as np
import pandas as pd

# station: (mean, seasonal swing, share of the coastal weather, own noise, slow drift), in °C
_STATIONS = {
    "TG553": (3.0, 2.4, 0.1, 2.2, 2.2),
    "TG585": (8.6, 0.9, 0.2, 2.0, 0.5),
    "TG588": (19.6, 3.2, 1.0, 0.5, 0.5),
    "TG596": (19.7, 3.8, 1.2, 0.6, 1.3),
    "TG597": (20.5, 3.3, 1.0, 0.9, 0.3),
}
_COMPLETE_DAYS, _SUSPECT_DAYS = 1_477, 150
_SHIPS_PER_LINE = [23, 22, 17, 14, 13, 11, 10, 8, 6, 6, 5, 4, 3, 3, 3, 3, 2, 2, 2, 1]


def station_texts() -> dict[str, str]:
    """Six files in the real format: a shared season and weather, slow drift, and long gaps."""
    random = np.random.default_rng(0)
    dates = pd.date_range("1976-12-28", "1984-11-21")
    days = np.arange(len(dates))

    def wander(days_apart: int) -> np.ndarray:
        knots = np.arange(0, len(days) + days_apart, days_apart)
        path = np.interp(days, knots, random.normal(size=len(knots)))
        return (path - path.mean()) / path.std()

    season = np.cos(2 * np.pi * (dates.day_of_year.to_numpy() - 40) / 365.25)
    weather = 0.9 * wander(2) + 0.9 * wander(300)
    outage = wander(20)
    outage[[0, -1]] = -np.inf
    is_complete = outage.argsort().argsort() < _COMPLETE_DAYS
    absent = np.where(is_complete, -1, days // 30 % 6)
    suspect_days = random.choice(days[is_complete], _SUSPECT_DAYS, replace=False)

    celsius = {
        station: random.normal(
            mean + swing * season + coastal * weather + drift * wander(120), noise
        )
        for station, (mean, swing, coastal, noise, drift) in _STATIONS.items()
    }
    celsius["TG595"] = random.normal(celsius["TG597"], 1.0)  # these two stand in the same town

    texts = {}
    for number, station in enumerate(sorted(celsius)):
        tenths = np.round(10 * celsius[station]).astype(int)
        if station in {"TG595", "TG597"}:
            tenths[suspect_days[0]] = 0
        quality = np.isin(days, suspect_days[number::6]).astype(int)
        tenths[absent == number], quality[absent == number] = -9999, 9
        lines = [f"SIMULATED STAND-IN FOR STATION {station}. THESE ARE NOT MEASUREMENTS."]
        lines += [""] * 18 + [" SOUID,    DATE,   TG, Q_TG"]
        rows = zip(dates.strftime("%Y%m%d"), tenths, quality, strict=True)
        lines += [f"     0,{date},{value:5d},{flag:5d}" for date, value, flag in rows]
        texts[station] = "\n".join(lines) + "\n"
    return texts


def cruise_ships() -> pd.DataFrame:
    """158 ships whose tonnage, passengers, length and cabins all follow one hidden size.

    As in the real fleet, a crew strays from the usual by a share of itself.
    """
    random = np.random.default_rng(0)
    count = sum(_SHIPS_PER_LINE)

    def jitter(spread: float) -> np.ndarray:
        return random.lognormal(0, spread, count)

    line = np.repeat(np.arange(len(_SHIPS_PER_LINE)), _SHIPS_PER_LINE)
    size = np.clip(random.normal(1.3 - 0.06 * line, 0.4), 0.1, None)
    cabins = 8.8 * size * jitter(0.09)
    passengers = 2.1 * cabins * jitter(0.12)
    tonnage = 70 * size**1.05 * jitter(0.1)
    length = 8.4 * size**0.38 * jitter(0.06)
    crew = 0.95 * cabins - 0.17 * passengers + 0.015 * tonnage + 0.4 * length - 1.5
    numbers = {
        "Age": np.clip(random.normal(24 - 8 * size, 6), 4, None).round().astype(int),
        "Tonnage": tonnage,
        "passengers": passengers,
        "length": length,
        "cabins": cabins,
        "passenger_density": 10 * tonnage / passengers,
        "crew": np.clip(crew * (1 + 0.07 * random.standard_t(5, count)), 0.5, None),
    }
    names = {
        "Ship_name": [f"Simulated_{ship % 138 + 1}" for ship in range(count)],
        "Cruise_line": [f"Line_{chr(ord('A') + number)}" for number in line],
    }
    return pd.DataFrame(names | numbers).round(2)
