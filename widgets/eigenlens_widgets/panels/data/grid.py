"""The cells of the table. Qt's own selection is not used: it crawls when a lasso picks 100,000 scattered rows."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, Qt, Signal
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence, QMouseEvent, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from eigenlens_engine.core.arrays import Bools, Ints
from eigenlens_engine.core.dataset import Column, Dataset
from eigenlens_engine.core.names import feature_title
from eigenlens_engine.prepare.stages import RowState
from eigenlens_widgets.controls.labels import plain_tip
from eigenlens_widgets.controls.shortening import without_shared_ends
from eigenlens_widgets.panels.data.cells import DISPLAY, LEFT, NO_PARENT, RIGHT, TIP, Index, UniformTable, draw_text
from eigenlens_widgets.row_selection import RowSelection
from eigenlens_widgets.theme import current_theme

_REASONS = {
    RowState.EXCLUDED: "Excluded",
    RowState.CONTROL: "A QC sample or a blank",
    RowState.FILTERED: "Left out by a filter",
    RowState.INCOMPLETE: "Left out for its missing values",
}
_MOVES = {Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown, Qt.Key.Key_Space}
_MOST_FITTED_COLUMNS = 60
_WIDEST_COLUMN = 260
_LONGEST_NUMBER = 10


class GridModel(QAbstractTableModel):
    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.table: Dataset | None = None
        self.rows: Ints = np.arange(0)  # the table's row in each place
        self.columns: list[Column] = []
        self.short_titles: dict[str, str] = {}  # of features whose names are too wide
        self.states: Ints = np.arange(0)
        self.is_selected: Bools = np.zeros(0, dtype=bool)  # like `states`, for each row of the table

    def text(self, row: int, column: Column) -> str:
        assert self.table
        text = self.table.text(row, column)
        is_long = column.kind == "number" and len(text) > _LONGEST_NUMBER and "." in text
        return f"{float(text):.7g}" if is_long else text

    def rowCount(self, parent: Index = NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        if role not in (DISPLAY, TIP) or self.table is None:
            return None
        if orientation == Qt.Orientation.Vertical and section < len(self.rows):
            row = self.rows[section]
            return str(self.table.row_ids[row] + 1) if role == DISPLAY else _REASONS.get(self.states[row])
        if orientation == Qt.Orientation.Horizontal and section < len(self.columns):
            column = self.columns[section]
            title = feature_title(column.name, column.unit)
            shown = self.short_titles.get(title, title)
            return shown if role == DISPLAY else plain_tip(f"{column.described(title)}\n{column.role}")
        return None

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        if role not in (DISPLAY, TIP) or self.table is None:
            return None
        row, column = self.rows[index.row()], self.columns[index.column()]
        if role == DISPLAY:
            return self.text(row, column)
        lines = (self.table.text(row, column)[:1000] or "Missing", _REASONS.get(self.states[row]))
        return plain_tip("\n".join(filter(None, lines)))


class _CellDelegate(QStyledItemDelegate):
    def __init__(self, model: GridModel) -> None:
        super().__init__(model)
        self._model = model

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        model, cell, theme = self._model, option.rect, current_theme()
        row, column = model.rows[index.row()], model.columns[index.column()]
        text, is_out = model.text(row, column), model.states[row] != RowState.USED
        if model.is_selected[row] or not text:
            painter.fillRect(cell, theme.colour("tint" if model.is_selected[row] else "warning_tint"))
        colour = "muted" if is_out or not text or column.role == "ignored" else "ink"
        draw_text(painter, cell, text or "–", colour, RIGHT if column.kind == "number" else LEFT)
        if is_out:
            painter.drawLine(cell.left(), cell.center().y(), cell.right() + 1, cell.center().y())
        if option.state & QStyle.StateFlag.State_HasFocus:
            painter.setPen(theme.colour("accent"))
            painter.drawRect(cell.adjusted(0, 0, -1, -1))


class Grid(UniformTable):
    selected_elsewhere = Signal()
    copy_requested = Signal()

    def __init__(self, selection: RowSelection) -> None:
        super().__init__("Table")
        self._selection = selection
        self._anchor = 0
        self._kept: Ints = np.arange(0)  # the ids that a drag with Ctrl adds to
        self._is_selecting = False
        self.cells = GridModel(self)
        self.setModel(self.cells)
        self.setItemDelegate(_CellDelegate(self.cells))
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.horizontalHeader().setDefaultSectionSize(self.width_for("−0.00000000"))
        self.verticalHeader().setDefaultAlignment(RIGHT)
        self.verticalHeader().sectionPressed.connect(
            lambda place: self._pick(place, QGuiApplication.keyboardModifiers())
        )
        selection.changed.connect(self._follow_selection)

    def show_cells(self, table: Dataset, states: Ints, rows: Ints, columns: list[Column]) -> None:
        """The view stays where it is unless the number of rows or columns changes."""
        model = self.cells
        is_reshaped = (len(rows), len(columns)) != (len(model.rows), len(model.columns))
        fitted = columns[:_MOST_FITTED_COLUMNS]
        is_renamed = [column.name for column in fitted] != [column.name for column in model.columns[: len(fitted)]]
        if is_reshaped:
            model.beginResetModel()
        model.table, model.states, model.rows, model.columns = table, states, rows, columns
        model.is_selected = self._selection.mask(table.row_ids)
        if is_reshaped:
            self._anchor = 0
            model.endResetModel()
        if is_renamed or is_reshaped:
            model.short_titles = self._short_titles(columns)
        for place, column in enumerate(fitted) if is_renamed else ():
            texts = (model.text(row, column)[:60] for row in range(min(table.n_samples, 12)))
            title = feature_title(column.name, column.unit)
            title = model.short_titles.get(title, title)
            self.setColumnWidth(place, min(self.width_for(f"{title}    ", "000000", *texts), _WIDEST_COLUMN))
        self.verticalHeader().setFixedWidth(self.width_for(str(table.row_ids.max(initial=0) + 1)) + 6)
        for part in (self, self.horizontalHeader(), self.verticalHeader()):
            part.viewport().update()

    def _short_titles(self, columns: list[Column]) -> dict[str, str]:
        titles = [feature_title(column.name, column.unit) for column in columns if column.role == "feature"]
        if self.width_for("", *titles[:_MOST_FITTED_COLUMNS]) <= _WIDEST_COLUMN:
            return {}
        return dict(zip(titles, without_shared_ends(titles), strict=True))

    def reveal_selection(self) -> None:
        """Scroll to the first selected row, unless one is in view."""
        self.executeDelayedItemsLayout()
        chosen = self.cells.is_selected[self.cells.rows]
        top = max(self.rowAt(0), 0)
        if chosen.any() and not chosen[top : top + self.verticalScrollBar().pageStep()].any():
            self.verticalScrollBar().setValue(int(chosen.argmax()))

    def reveal_column(self, place: int) -> None:
        if 0 <= place < len(self.cells.columns):
            self.horizontalScrollBar().setValue(self.horizontalHeader().sectionPosition(place))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        if event.button() == Qt.MouseButton.LeftButton:
            self._pick(self.rowAt(event.position().toPoint().y()), event.modifiers())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        place = self.rowAt(event.position().toPoint().y())
        is_toggling = place == self._anchor and event.modifiers() & Qt.KeyboardModifier.ControlModifier
        if event.buttons() & Qt.MouseButton.LeftButton and place >= 0 and not is_toggling:
            self._pick(place, Qt.KeyboardModifier.ShiftModifier)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.SelectAll):
            self._select(self._ids(slice(None)))
        elif event.matches(QKeySequence.StandardKey.Copy):
            self.copy_requested.emit()
        else:
            super().keyPressEvent(event)
            is_only_moving = event.modifiers() & Qt.KeyboardModifier.ControlModifier and event.key() != Qt.Key.Key_Space
            if event.key() in _MOVES and not is_only_moving:
                self._pick(self.currentIndex().row(), event.modifiers())

    def _ids(self, places: slice) -> Ints:
        return self.cells.table.row_ids[self.cells.rows[places]] if self.cells.table else np.arange(0)

    def _pick(self, place: int, modifiers: Qt.KeyboardModifier) -> None:
        if place < 0:
            self._select(np.arange(0))
        elif modifiers & Qt.KeyboardModifier.ShiftModifier:
            span = slice(min(place, self._anchor), max(place, self._anchor) + 1)
            self._select(np.concatenate([self._kept, self._ids(span)]))
        else:
            self._anchor = place
            self._kept = self._selection.ids if modifiers & Qt.KeyboardModifier.ControlModifier else np.arange(0)
            self._select(np.setxor1d(self._kept, self._ids(slice(place, place + 1)), assume_unique=True))

    def _select(self, ids: Ints) -> None:
        self._is_selecting = True
        self._selection.select(ids)
        self._is_selecting = False

    def _follow_selection(self) -> None:
        if self.cells.table:
            self.cells.is_selected = self._selection.mask(self.cells.table.row_ids)
            self.viewport().update()
        if not self._is_selecting:
            self._kept = np.arange(0)
            self.selected_elsewhere.emit()
