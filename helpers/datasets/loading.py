"""The course's data sets, as DataFrames."""

from io import StringIO

import pandas as pd

from ..arguments import require_choice, require_names
from ..files import DATA
from . import simulated
from .downloads import DataUnavailableError, local_files

BUNDLED = ["book_sales", "tunnel", "carseats", "auto_mpg", "concrete", "ames", "bikes"]
BUNDLED += ["flights", "airport_weather"]
_DATE_COLUMN = {"book_sales": "Date", "tunnel": "Day", "bikes": "time", "airport_weather": "hour"}
REMOTE = ["stations", "cruise_ships"]


def load_dataset(
    name: str, *, fallback: str | None = None, before: str | None = None
) -> pd.DataFrame:
    """One of the course's data sets, as a DataFrame.

    `book_sales`, `tunnel`, `carseats`, `auto_mpg`, `concrete`, `ames`, `bikes`, `flights` and
    `airport_weather` come with the course. `stations` and `cruise_ships` come from the folder named
    by `LESSONS_DATA`, else from your cache, else from a download, which `LESSONS_OFFLINE=1`
    forbids. If they can't be had, that is an error, unless `fallback="simulate"` asks for a
    stand-in, marked by `attrs["simulated"]`. A file on this machine with the wrong hash is always
    an error, and such a download is never kept.

    `before`, such as "2013-11-01", leaves out the rows of a dated table from that date on.

    >>> helpers.load_dataset("carseats").shape
    (400, 11)
    """
    require_names([name], [*REMOTE, *BUNDLED], "data set")
    require_choice("fallback", fallback, [None, "simulate"])
    texts, why_not = _remote_texts(name, fallback) if name in REMOTE else ({}, "")
    if name == "stations":
        table = _join_stations(texts or simulated.station_texts())
    elif name == "cruise_ships":
        table = pd.read_csv(StringIO(*texts.values())) if texts else simulated.cruise_ships()
    elif name == "flights":
        table = pd.read_csv(DATA / "flights.csv.gz", parse_dates=["scheduled"])
    else:
        path = DATA / f"{name}.csv"
        table = pd.read_csv(path, index_col=_DATE_COLUMN.get(name), parse_dates=True)
    if before is not None:
        dates = table.get("scheduled", table.index)
        if dates.dtype.kind != "M":
            raise ValueError(f"before needs a table with dates, and {name} has none.")
        table = table[dates < pd.Timestamp(before)]
    table.attrs["simulated"] = bool(why_not)
    if why_not:
        table.attrs["why_simulated"] = why_not
    return table


def station_texts(*, fallback: str | None = None) -> dict[str, str]:
    """The raw text of the six station files, by column name.

    Use it to build the `stations` table yourself. `fallback` is as in `load_dataset`.

    >>> list(helpers.station_texts(fallback="simulate"))
    ['TG553', 'TG585', 'TG588', 'TG595', 'TG596', 'TG597']
    """
    require_choice("fallback", fallback, [None, "simulate"])
    return _remote_texts("stations", fallback)[0] or simulated.station_texts()


def _remote_texts(name: str, fallback: str | None) -> tuple[dict[str, str], str]:
    """Each file's text; or none, and the reason."""
    try:
        paths = local_files(name)
    except DataUnavailableError as error:
        if fallback is None:
            raise
        return {}, str(error)
    return {path.stem.replace("_STAID000", ""): path.read_text("utf-8") for path in paths}, ""


def _join_stations(texts: dict[str, str]) -> pd.DataFrame:
    """Temperatures in °C on the days when all six stations report."""
    tenths = {
        station: pd.read_csv(
            StringIO(text), skiprows=19, skipinitialspace=True, na_values=[-9999], index_col="DATE"
        )["TG"].dropna()
        for station, text in texts.items()
    }
    table = pd.concat(tenths, axis=1, join="inner").sort_index() / 10
    return table.set_axis(pd.to_datetime(table.index.astype(str), format="%Y%m%d"))
