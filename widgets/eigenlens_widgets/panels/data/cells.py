"""What the two tables of the Table page have in common."""

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QHeaderView, QTableView

from eigenlens_widgets.theme import current_theme

Index = QModelIndex | QPersistentModelIndex

NO_PARENT = QModelIndex()
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
CENTRE = Qt.AlignmentFlag.AlignCenter
DISPLAY = Qt.ItemDataRole.DisplayRole
TIP = Qt.ItemDataRole.ToolTipRole
PADDING = 6


class UniformTable(QTableView):
    """Rows of one height, so that Qt never has to measure a million of them."""

    def __init__(self, name: str) -> None:
        super().__init__(wordWrap=False, cornerButtonEnabled=False)
        self.setTabKeyNavigation(False)
        self.setAccessibleName(name)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 9)
        for header in (self.verticalHeader(), self.horizontalHeader()):
            header.setHighlightSections(False)
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideMiddle)

    def width_for(self, *texts: str) -> int:
        return max(map(self.fontMetrics().horizontalAdvance, texts)) + 2 * PADDING + 2


def draw_text(painter: QPainter, cell: QRect, text: str, colour: str, alignment: Qt.AlignmentFlag = LEFT) -> None:
    room = cell.adjusted(PADDING, 0, -PADDING, 0)
    shown = painter.fontMetrics().elidedText(" ".join(text[:300].split()), Qt.TextElideMode.ElideMiddle, room.width())
    painter.setPen(current_theme().colour(colour))
    painter.drawText(room, alignment, shown)
