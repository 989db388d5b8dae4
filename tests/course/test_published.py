import pytest

from helpers.course import published


@pytest.mark.parametrize(
    ("figure", "ours", "expected"),
    [
        ({"published": 22.5}, 22.54, "reproduced"),
        ({"published": 22.5}, 22.56, "MISSED"),
        ({"published": 22.5}, float("nan"), "MISSED"),
        ({"published": [1, 1]}, [1], "MISSED"),
        ({"published": "a"}, "b", "MISSED"),
        ({"published": 1, "bracket": True}, [0.5, 2], "bracketed"),
        ({"published": 1, "bracket": True}, [1.5, 2], "MISSED"),
        ({"published": 70, "correct": 56.3}, 56.33, "article is wrong"),
        ({"published": 70, "correct": 56.3}, 60, "MISSED"),
    ],
)
def test_verdicts(figure, ours, expected):
    assert published.verdict(figure | {"tolerance": 0.05}, ours) == expected


def test_a_notebook_cannot_leave_a_figure_out():
    with pytest.raises(ValueError, match="intercept"):
        published.compare(3, {"slope": 22.5}, False, [])
