"""Match a whole column against a regular expression."""

import pandas as pd
import pyarrow as pa
from pyarrow.compute import match_substring_regex


def matching(cells: pd.Series, pattern: str) -> pd.Series:
    """Like `cells.str.fullmatch`, which would parse a long pattern anew for each column."""
    found = match_substring_regex(pa.array(cells.array, pa.large_string()), f"^(?:{pattern})$")
    return pd.Series(found.to_numpy(zero_copy_only=False), cells.index, dtype=bool)
