import pytest

from helpers.reports import Source


@pytest.fixture
def saved(tmp_path):
    def as_source(table, **options):
        table.to_csv(tmp_path / "file.csv", index=False)
        return Source(tmp_path / "file.csv", **options)

    return as_source
