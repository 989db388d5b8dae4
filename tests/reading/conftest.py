import openpyxl
import pytest

from helpers import read_table


@pytest.fixture
def read(tmp_path):
    def from_text(content, saved_as="utf-8", **options):
        (tmp_path / "file.csv").write_bytes(content.encode(saved_as))
        return read_table(tmp_path / "file.csv", **options)

    return from_text


@pytest.fixture
def workbook(tmp_path):
    def saved(rows, merged=(), hidden=None):
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        for cells in merged:
            book.active.merge_cells(cells)
        if hidden:
            book.create_sheet("lists").sheet_state = "hidden"
            for row in hidden:
                book["lists"].append(row)
        book.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return saved
