"""The two tables of the preview: the file's first rows as they stand, and as they were read."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QTableView

from eigenlens_engine.core.dataset import Column, Dataset
from eigenlens_engine.formats.parsing.names import unit_in
from eigenlens_engine.formats.reading import Reading
from eigenlens_widgets.controls.labels import plain_tip
from eigenlens_widgets.theme import current_theme

MOST_COLUMNS = 60

_MOST_ROWS = 50
_MOST_CHARACTERS = 200
_WIDEST_COLUMN = 190
_TOP_LEVEL = QModelIndex()


@dataclass(frozen=True, slots=True)
class _Cell:
    text: str
    is_number: bool = False
    ink: str = "ink"  # colours of the theme, by name
    ground: str = ""


class _Model(QAbstractTableModel):
    titles: Sequence[str] = ()
    rows: Sequence[Sequence[_Cell]] = ()

    def rowCount(self, parent: QModelIndex | QPersistentModelIndex = _TOP_LEVEL) -> int:
        return len(self.rows) * (not parent.isValid())

    def columnCount(self, parent: QModelIndex | QPersistentModelIndex = _TOP_LEVEL) -> int:
        return len(self.titles) * (not parent.isValid())

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role != Qt.ItemDataRole.DisplayRole:
            return None
        is_title = orientation == Qt.Orientation.Horizontal and section < len(self.titles)
        return self.titles[section] if is_title else str(section + 1)

    def data(self, index: QModelIndex | QPersistentModelIndex, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        cell = self.rows[index.row()][index.column()]
        match role:
            case Qt.ItemDataRole.DisplayRole:
                return cell.text
            case Qt.ItemDataRole.ToolTipRole:
                return plain_tip(cell.text)
            case Qt.ItemDataRole.ForegroundRole:
                return current_theme().colour(cell.ink)
            case Qt.ItemDataRole.BackgroundRole if cell.ground:
                return current_theme().colour(cell.ground)
            case Qt.ItemDataRole.TextAlignmentRole if cell.is_number:
                return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        return None


class Grid(QTableView):
    def __init__(self, name: str) -> None:
        super().__init__(wordWrap=False)
        self.setTabKeyNavigation(False)
        self.setAccessibleName(name)
        self._model = _Model(self)
        self.setModel(self._model)
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        self.horizontalHeader().setHighlightSections(False)

    def show_file(self, reading: Reading) -> None:
        """The header is tinted, and what stands above it is grey."""
        header = (reading.found.header_row or 0) - 1
        width = max(map(len, reading.first_rows), default=0)
        rows = [
            [
                _Cell(
                    text[:_MOST_CHARACTERS], False, "muted" if number < header else "ink", "tint" * (number == header)
                )
                for text in row + [""] * (width - len(row))
            ]
            for number, row in enumerate(reading.first_rows)
        ]
        self._show([str(number + 1) for number in range(width)], rows)

    def show_data(self, data: Dataset | None) -> None:
        if data is None:
            self._show([], [])
            return
        columns = data.columns[:MOST_COLUMNS]
        rows = [[_read_cell(data, row, column) for column in columns] for row in range(min(data.n_samples, _MOST_ROWS))]
        self._show([_title(column) for column in columns], rows)

    def _show(self, titles: list[str], rows: list[list[_Cell]]) -> None:
        self._model.beginResetModel()
        self._model.titles, self._model.rows = titles, rows
        self._model.endResetModel()
        measure = self.fontMetrics().horizontalAdvance
        for place, title in enumerate(titles):
            longest = max((row[place].text for row in rows), key=len, default="")
            width = max(measure(longest), *(measure(line) + 8 for line in title.split("\n")))
            self.setColumnWidth(place, min(width + 16, _WIDEST_COLUMN))


def _title(column: Column) -> str:
    unit = f" ({column.unit})" if column.unit and column.unit != unit_in(column.name) else ""
    name = f"{column.name}{unit}"
    return f"{name if len(name) <= 24 else name[:23] + '…'}\n{column.kind}, {column.role}"


def _read_cell(data: Dataset, row: int, column: Column) -> _Cell:
    is_number = column.kind == "number"
    if text := data.text(row, column):
        return _Cell(text[:_MOST_CHARACTERS], is_number, "ink" if column.role == "feature" else "muted")
    return _Cell("missing", is_number, "warning", "warning_tint")
