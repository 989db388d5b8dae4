"""The analyses behind notebooks 08 and 09, and so behind `lessons report`."""

from .delivery import plain_errors
from .series_input import SeriesSet
from .series_report import SeriesReport
from .source import Source
from .table_report import TableReport

__all__ = ["SeriesReport", "SeriesSet", "Source", "TableReport", "plain_errors"]
