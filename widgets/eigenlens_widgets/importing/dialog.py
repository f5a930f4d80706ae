"""The import preview. Every change of an option reads the source again, on a worker."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QHBoxLayout, QLineEdit, QSplitter, QVBoxLayout, QWidget

from eigenlens_engine.core.errors import EigenlensError
from eigenlens_engine.core.notices import Fix, Notice
from eigenlens_engine.formats.reading import choices_in
from eigenlens_engine.settings.reading import PIVOT, ReadOptions
from eigenlens_engine.settings.source import Source
from eigenlens_engine.sources.tables.preview import Preview, preview_of
from eigenlens_widgets.controls.labels import plain_label, push_button, without_flags
from eigenlens_widgets.controls.notice_bar import NoticeBar
from eigenlens_widgets.importing.choices import ReadChoices
from eigenlens_widgets.importing.grids import MOST_COLUMNS, Grid
from eigenlens_widgets.session import Session

_OF_ONE_SHEET = ("header_row", "units_row", "transpose", "annotation_rows", "kinds", "answers", *PIVOT)


class ImportDialog(QDialog):
    """`source` holds the options as they stand; open it once the dialog is accepted."""

    def __init__(self, session: Session, source: Source, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.source = source
        self._runner = session.runner
        self._preview: Preview | None = None
        self.choices = ReadChoices(session, self._change)
        self.summary = plain_label("", role="sentence")
        self.notice_bar = NoticeBar(self._apply)
        self.file_grid, self.data_grid = Grid("The file as it stands"), Grid("The table as it is read")
        self._data_caption = plain_label("", role="muted")
        self._file_pane = _captioned(plain_label("The file as it stands", role="muted"), self.file_grid)
        self.open_button = push_button("Open", self.accept, "Open the table as it is shown.", role="primary")
        self._lay_out()
        self.file_grid.doubleClicked.connect(self._take_as_header)
        self.data_grid.horizontalHeader().sectionClicked.connect(self._pick_column)
        self.setWindowTitle(f"Import {source.title}")
        self.resize(1120, 660)
        self._read()

    def done(self, result: int) -> None:
        self._runner.withdraw(self)
        super().done(result)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # Return in a line of text asks to see the result, not to open it unseen.
        is_return = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if not (is_return and isinstance(self.focusWidget(), QLineEdit)):
            super().keyPressEvent(event)

    def _lay_out(self) -> None:
        grids = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        grids.addWidget(self._file_pane)
        grids.addWidget(_captioned(self._data_caption, self.data_grid))
        grids.setSizes([400, 600])
        reset = push_button("Detect everything", lambda: self._adopt(ReadOptions()), "Undo all choices made here.")
        cancel = push_button("Cancel", self.reject)
        buttons = QHBoxLayout()
        buttons.addWidget(reset)
        buttons.addStretch()
        buttons.addWidget(cancel)
        buttons.addWidget(self.open_button)
        right = QVBoxLayout()
        right.setContentsMargins(6, 10, 12, 10)
        right.addWidget(self.summary)
        right.addWidget(self.notice_bar)
        right.addWidget(grids, 1)
        right.addLayout(buttons)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.choices)
        layout.addLayout(right, 1)
        self.open_button.setDefault(True)

    def _change(self, choices: Mapping[str, Any]) -> None:
        options = self.source.options
        if choices.get("sheet", options.sheet) != options.sheet:
            options = replace(options, **{name: getattr(ReadOptions(), name) for name in _OF_ONE_SHEET})
        self._adopt(replace(options, **choices))

    def _adopt(self, options: ReadOptions) -> None:
        if options != self.source.options or self._preview is None:
            self.source = replace(self.source, options=options)
            self._read()

    def _apply(self, fix: Fix) -> None:
        self._change(choices_in(fix))

    def _take_as_header(self, index: QModelIndex) -> None:
        self._change({"header_row": index.row() + 1})

    def _pick_column(self, position: int) -> None:
        if self._preview and self._preview.data:
            self.choices.pick_column(self._preview.data.columns[position].name)
            self.choices.ensureWidgetVisible(self.choices.kind)

    def _read(self) -> None:
        self.summary.setText("Reading…")
        self.open_button.setEnabled(False)
        self.choices.show_options(self.source.options, None)
        self._runner.submit(self, partial(preview_of, self.source), self._show, self._show_failure)

    def _show(self, preview: Preview) -> None:
        self._preview = preview
        data = preview.data
        self.summary.setText(preview.summary or "The file cannot be read with these options.")
        problems = [Notice("unreadable", preview.problem, "warning")] if preview.problem else []
        notices = data.notices if data else preview.reading.notices
        # Roles are chosen on the Data tab, once the table is open.
        usable = [replace(notice, fix=None) if notice.fix and notice.fix.roles else notice for notice in notices]
        self.notice_bar.show_notices(problems + usable)
        self.choices.show_options(self.source.options, preview)
        self.file_grid.show_file(preview.reading)
        self._file_pane.setVisible(bool(preview.reading.first_rows))
        self.data_grid.show_data(data)
        is_cut = data is not None and len(data.columns) > MOST_COLUMNS
        shown = f"the first rows and {MOST_COLUMNS} columns" if is_cut else "the first rows"
        self._data_caption.setText(f"As it is read: {shown}" if data else "Change an option on the left to try again")
        self.open_button.setEnabled(not preview.problem)

    def _show_failure(self, error: EigenlensError) -> None:
        self._preview = None
        self.summary.setText(without_flags(str(error), False))
        self.notice_bar.show_notices([])
        self.data_grid.show_data(None)


def _captioned(caption: QWidget, grid: Grid) -> QWidget:
    layout = QVBoxLayout(pane := QWidget())
    layout.setContentsMargins(0, 4, 0, 0)
    layout.setSpacing(3)
    layout.addWidget(caption)
    layout.addWidget(grid, 1)
    return pane
