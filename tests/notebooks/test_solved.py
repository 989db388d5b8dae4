import pytest

from helpers.course import lessons, notebooks
from helpers.course.cli import main


@pytest.mark.parametrize("number", lessons.NUMBERS)
def test_the_instructors_copy_passes_every_check(number, tmp_path):
    assert main(["start", str(tmp_path), "--solved", "--no-launch"]) == 0
    [path] = tmp_path.glob(f"{number:02d}_*.ipynb")
    executed = notebooks.execute(notebooks.read(path))
    assert notebooks.failure(executed) is None
    statuses = [status for _, status in notebooks.recorded(executed, "exercise")]
    assert statuses == ["correct"] * len(lessons.material(number).exercises)
