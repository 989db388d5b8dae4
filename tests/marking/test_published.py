import pytest

from feature_lessons import answers
from feature_lessons.marking import published


@pytest.mark.parametrize(
    ("figure", "ours", "expected"),
    [
        ({"value": 22.5}, 22.54, "reproduced"),
        ({"value": 22.5}, 22.56, "MISSED"),
        ({"value": 22.5}, float("nan"), "MISSED"),
        ({"value": [1, 1]}, [1], "MISSED"),
        ({"value": "a"}, "b", "MISSED"),
        ({"value": 1, "bracket": True}, [0.5, 2], "bracketed"),
        ({"value": 1, "bracket": True}, [1.5, 2], "MISSED"),
        ({"value": 70, "correct": 56.3}, 56.33, "article is wrong"),
        ({"value": 70, "correct": 56.3}, 60, "MISSED"),
    ],
)
def test_verdicts(figure, ours, expected):
    assert published.Published("", tolerance=0.05, **figure).verdict(ours) == expected


def test_a_notebook_cannot_leave_a_figure_out():
    with pytest.raises(ValueError, match="intercept"):
        published.compare(answers.material(3).published, {"slope": 22.5}, False, [])
