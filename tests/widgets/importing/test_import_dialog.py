import openpyxl
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from eigenlens_engine.settings.reading import ReadOptions
from eigenlens_engine.settings.source import Source
from eigenlens_widgets.importing.dialog import ImportDialog
from support.ui import LEFT, button, choose, click, settle, type_in


@pytest.fixture
def preview(session, show):
    return lambda what: show(
        ImportDialog(session, Source(pasted=what) if isinstance(what, str) else Source(paths=(str(what),)))
    )


def drawn(grid):
    model = grid.model()
    return [[model.index(row, at).data() for at in range(model.columnCount())] for row in range(model.rowCount())]


def titles(grid):
    return [grid.model().headerData(at, Qt.Orientation.Horizontal) for at in range(grid.model().columnCount())]


def pick(session, dialog, option, text):
    choose(dialog.choices.fields[option], text)
    settle(session)


def test_what_was_detected_and_what_is_missing_is_shown(preview):
    dialog = preview("mass;len\n1,5;20,25\nn/a;19,75\n")
    assert dialog.summary.text() == "2 samples, 2 features, 1 missing value."
    assert drawn(dialog.data_grid) == [["1.5", "20.25"], ["missing", "19.75"]]
    assert drawn(dialog.file_grid)[2] == ["n/a", "19,75"]
    assert dialog.choices.fields["separator"].currentText() == "Semicolon (detected)"
    assert dialog.choices.fields["decimal"].currentText() == "Comma, 1,5 (detected)"
    assert "“n/a”" in dialog.notice_bar.notices[0].text


def test_a_chosen_decimal_mark_changes_the_preview_and_the_source(session, preview):
    dialog = preview("depth\tn\n-12,500\t1\n3,000\t5\n")
    assert drawn(dialog.data_grid)[0][0] == "-12500"
    pick(session, dialog, "decimal", "Comma")
    assert [row[0] for row in drawn(dialog.data_grid)] == ["-12.5", "3"]
    click(dialog.open_button)
    assert (dialog.result(), dialog.source.options) == (dialog.DialogCode.Accepted, ReadOptions(decimal=","))


def test_the_counts_are_stated_and_a_notice_offers_the_transpose(session, preview):
    dialog = preview(",S1,S2,S3,S4,S5,S6\n" + "".join(f"g{row},1.5,2.5,3.5,4.5,5.5,{row}.5\n" for row in range(50)))
    assert dialog.summary.text().startswith("50 samples, 6 features")
    click(button(dialog, "Read columns as samples"))
    settle(session)
    assert dialog.summary.text().startswith("6 samples, 50 features")
    assert dialog.choices.fields["transpose"].currentText() == "Columns"
    click(button(dialog, "Detect everything"))
    settle(session)
    assert dialog.summary.text().startswith("50 samples")


def test_a_sheet_can_be_picked(session, preview, tmp_path):
    book = openpyxl.Workbook()
    for sheet, names in ((book.active, "ab"), (book.create_sheet("Second"), "cd")):
        for row in (list(names), [1.5, 2], [3, 7], [5, 1]):
            sheet.append(row)
    book.save(tmp_path / "t.xlsx")
    dialog = preview(tmp_path / "t.xlsx")
    assert not dialog.choices.fields["separator"].isVisible()
    pick(session, dialog, "sheet", "Second")
    assert titles(dialog.data_grid) == ["c\nnumber, feature", "d\nnumber, feature"]


def test_a_file_that_fails_can_be_mended(session, preview):
    dialog = preview("a:b\n1.5:2\n3:4\n")
    assert not dialog.open_button.isEnabled() and "no column of numbers" in dialog.notice_bar.notices[0].text
    pick(session, dialog, "separator", "Colon")
    assert dialog.open_button.isEnabled() and drawn(dialog.data_grid) == [["1.5", "2"], ["3", "4"]]


def test_a_double_click_makes_a_row_the_header(session, preview):
    dialog = preview("1,2\n30,20\n5,6\n7,9\n")
    place = dialog.file_grid.visualRect(dialog.file_grid.model().index(1, 0)).center()
    QTest.mouseClick(dialog.file_grid.viewport(), LEFT, pos=place)
    QTest.mouseDClick(dialog.file_grid.viewport(), LEFT, pos=place)
    settle(session)
    assert [title.split()[0] for title in titles(dialog.data_grid)] == ["30", "20"]


def test_marks_and_kinds_can_be_set_and_return_does_not_open(session, preview):
    dialog = preview("a,b\n1.5,07\n-999,08\n3,07\n")
    dialog.choices.fields["missing_marks"].setFocus()
    type_in(dialog.choices.fields["missing_marks"], "-999")
    settle(session)
    choose(dialog.choices.retyped, "b")
    choose(dialog.choices.kind, "Category")
    settle(session)
    assert dialog.isVisible() and drawn(dialog.data_grid) == [["1.5", "07"], ["missing", "08"], ["3", "07"]]


def test_cancelling_stops_the_reading(session, preview):
    dialog = preview("a,b\n1.5,2\n3,4\n")
    choose(dialog.choices.fields["separator"], "Tab")
    assert session.runner.is_busy
    click(button(dialog, "Cancel"))
    assert not session.runner.is_busy and session.recipe.source is None
