import pytest
from nbformat.v4 import new_code_cell

from feature_lessons.copies.marks import fault_in
from feature_lessons.copies.time_limit import run_cells
from feature_lessons.notebooks import own_kernel

STUBBORN = """import time
while True:
    try:
        time.sleep(60)
    except KeyboardInterrupt:
        pass"""
FAULTS = {
    "1 / 0": "ZeroDivisionError",
    "input()": "StdinNotImplementedError",
    "def (": "SyntaxError",
    "import time\nwhile True: print(time.sleep(0.01))": "Out of time",
    STUBBORN: "Out of time",
    "import os; os._exit(1)": "The kernel died",
    "exit()": "The kernel died",
}


@pytest.mark.filterwarnings("error")
def test_each_fault_is_named_and_later_cells_have_what_earlier_ones_made(tmp_path):
    last = "display(early, metadata={'early': early})"
    cells = [new_code_cell(source) for source in ["early = 7", *FAULTS, last]]
    with own_kernel():
        run_cells(cells, tmp_path, seconds=2)
    assert [fault_in(cell).split(":")[0] for cell in cells] == ["", *FAULTS.values(), ""]
    assert [output.metadata for output in cells[-1].outputs] == [{"early": 7}]
