import numpy as np
import openpyxl
import pytest

from eigenlens_engine.core.errors import WriteError
from eigenlens_engine.core.progress import Cancelled
from eigenlens_engine.core.tables import ResultTable
from eigenlens_engine.export import workbook
from eigenlens_engine.export.workbook import write_workbook
from support.exports import AWKWARD


def sheets_of(path):
    return {sheet.title: list(sheet.values) for sheet in openpyxl.load_workbook(path)}


def test_text_stays_text_and_numbers_stay_numbers(tmp_path):
    names = [*AWKWARD, "{=A1}", "007", "http://a.invalid"]
    values = np.array([1 / 3, np.nan, np.inf, -1e200, 0, 2, 3])
    write_workbook([ResultTable("Names", [("=1+1", names), ("value", values)])], tmp_path / "all.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "all.xlsx")["Names"]
    assert [(cell.value, cell.data_type, cell.hyperlink) for cell in sheet["A"]] == [
        (name, "s", None) for name in ["=1+1", *names]
    ]
    assert [cell.value for cell in sheet["B"][1:]] == [pytest.approx(1 / 3, rel=1e-15), None, "inf", -1e200, 0, 2, 3]


def test_text_that_looks_like_the_format_itself_stays_text(tmp_path):
    write_workbook([ResultTable("Names", [("name", ["<r>a & b</r>"])])], tmp_path / "all.xlsx")
    assert sheets_of(tmp_path / "all.xlsx")["Names"][1][0].strip() == "<r>a & b</r>"


def test_titles_become_distinct_sheet_names(tmp_path):
    titles = ["a/b: " + "long " * 9, "a/b: " + "long " * 10, "contents"]
    write_workbook([ResultTable(title, [("x", [1])]) for title in titles], tmp_path / "all.xlsx")
    sheets = sheets_of(tmp_path / "all.xlsx")
    assert len(sheets) == 4
    assert [name for name, _ in sheets["Contents"][1:]] == list(sheets)[1:]


def test_a_table_too_large_for_a_sheet_is_cut_and_says_so(tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "MOST_CELLS", 10)
    table = ResultTable("Scores", [("a", np.arange(9)), ("b", np.arange(9))])
    (notice,) = write_workbook([table], tmp_path / "all.xlsx")
    sheets = sheets_of(tmp_path / "all.xlsx")
    assert len(sheets["Scores (part)"]) == 1 + 5
    assert sheets["Notices"][1] == (notice.text,) and "9 rows" in notice.text


def test_a_cancelled_or_failed_export_keeps_the_earlier_file(tmp_path):
    def cancel(share, activity):
        raise Cancelled

    path, tables = tmp_path / "all.xlsx", [ResultTable("One", [("x", [1])])]
    path.write_text("earlier")
    with pytest.raises(Cancelled):
        write_workbook(tables, path, cancel)
    with pytest.raises(WriteError):
        write_workbook(tables, path / "within.xlsx")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["earlier"]
