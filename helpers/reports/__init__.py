"""The analyses behind notebooks 08 and 09, and so behind `lessons report`."""

from .series import SeriesReport
from .series_input import calendar_features, read_series
from .source import Source
from .table_report import TableReport

__all__ = ["SeriesReport", "Source", "TableReport", "calendar_features", "read_series"]
