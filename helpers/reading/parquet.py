"""A Parquet file's table, indexed by row number."""

from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet

from .limits import require_small
from .notes import Notes


def read_parquet(file: Path, notes: Notes) -> pd.DataFrame:
    source = pyarrow.parquet.ParquetFile(file)
    require_small(source.metadata.num_rows, len(source.schema_arrow))
    table = source.read().to_pandas()
    labelled = any(table.index.names) or isinstance(table.index, pd.DatetimeIndex)
    table = table.reset_index(drop=not labelled).rename(columns=str)
    for field in (field for field in source.schema_arrow if field.name in table):
        if pa.types.is_nested(field.type):
            notes.add("each cell is a list or a record, so the column was set aside.", field.name)
            del table[field.name]
        elif pa.types.is_decimal(field.type):
            table[field.name] = table[field.name].astype(float)
        elif pa.types.is_date(field.type):
            table[field.name] = pd.to_datetime(table[field.name]).dt.as_unit("us")
    return table.rename(columns=str.strip).set_axis(range(1, len(table) + 1))
