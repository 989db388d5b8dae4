"""A Parquet file's table, indexed by row number."""

from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet

from ..arguments import as_frame
from .limits import require_small
from .notes import Notes


def read_parquet(file: Path, notes: Notes) -> pd.DataFrame:
    # As nanoseconds, Spark's 9999-12-31 would overflow into 1816.
    source = pyarrow.parquet.ParquetFile(file, coerce_int96_timestamp_unit="us")
    require_small(source.metadata.num_rows, len(source.schema_arrow))
    table = source.read().to_pandas()
    if any(table.index.names) or isinstance(table.index, pd.DatetimeIndex | pd.PeriodIndex):
        index = table.index.to_frame()
        copies = [n for n in table.index.names if n in table and table[n].equals(index[n])]
        table = table.drop(columns=copies).reset_index(allow_duplicates=True)
    table = as_frame(table.rename(columns=str))
    for field in (field for field in source.schema_arrow if field.name in table):
        if pa.types.is_nested(field.type):
            notes.add("each cell is a list or a record, so the column was set aside.", field.name)
            del table[field.name]
        elif pa.types.is_decimal(field.type):
            table[field.name] = table[field.name].astype(float)
        elif pa.types.is_date(field.type):
            table[field.name] = pd.to_datetime(table[field.name]).dt.as_unit("us")
    for name, column in table.items():
        if isinstance(column.dtype, pd.PeriodDtype):
            notes.add("each period is given by its start.", name)
            table[name] = column.dt.start_time
        elif column.dtype.kind == "M" and column.dt.tz is not None:
            notes.add(f"times are kept as on the local clock of {column.dt.tz}.", name)
            table[name] = column.dt.tz_localize(None)
        elif column.dtype.kind == "m":
            notes.add("durations were read as numbers of hours.", name)
            table[name] = column.dt.total_seconds().astype(float) / 3600
    return table.rename(columns=str.strip).set_axis(range(1, len(table) + 1))
