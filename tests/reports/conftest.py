import pytest

from feature_lessons.reports import Source, scoring, series


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def saved(tmp_path):
    def as_source(table, **options):
        table.to_csv(tmp_path / "file.csv", index=False)
        return Source(tmp_path / "file.csv", **options)

    return as_source


@pytest.fixture
def one_fold(monkeypatch):
    """For a test that does not turn on the scores, which take most of a report's time."""
    monkeypatch.setattr(scoring, "ENOUGH", 1)


@pytest.fixture
def few_origins(monkeypatch):
    """The same for a series, whose backtest makes a forecast from each origin."""
    monkeypatch.setattr(series, "STRETCHES", 2)
