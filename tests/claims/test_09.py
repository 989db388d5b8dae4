from feature_lessons.reports import SeriesReport, Source

OTHER_SETTINGS = {"horizon": 4, "step": "week", "repeats": "mean"}


def test_holidays_lower_the_error_as_in_lesson_07():
    report = SeriesReport(Source("", example="tunnel.csv"), "", "", holidays="CH-ZH")
    [result] = report.results.values()
    assert result.replay.mae["model"] < result.without["public holidays"]
    assert result.without["public holidays"] < result.replay.mae["seasonal_naive"]
