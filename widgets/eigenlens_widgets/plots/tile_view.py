"""The scrolling view behind an image grid. It makes only the pictures in view, so their number does not matter."""

import math
from functools import lru_cache

from PySide6.QtCore import (
    QEvent,
    QModelIndex,
    QPersistentModelIndex,
    QRect,
    QSize,
    QStringListModel,
    Qt,
)
from PySide6.QtGui import QFont, QFontInfo, QHelpEvent, QImage, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import (
    QFrame,
    QListView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QToolTip,
)

from eigenlens_widgets.controls.labels import plain_tip
from eigenlens_widgets.plots.tiles import MARGIN, Tiles, paint_tile, picture_rect, scaled_image, text_height
from eigenlens_widgets.theme import current_theme

Index = QModelIndex | QPersistentModelIndex

_KEPT_IMAGES = 1024
_LEAST_WIDTH = 58  # room for a short caption
_MOST_FILL_HEIGHT = 320


class TileView(QListView):
    """With a `height`, the pictures have about that height and scroll. Without, they share the room that there is."""

    def __init__(self, height: int | None) -> None:
        super().__init__(uniformItemSizes=True, isWrapping=True)
        self.tiles: Tiles | None = None
        self._height = height
        self._names = QStringListModel(self)
        self._image = lru_cache(_KEPT_IMAGES)(self._make_image)
        font = QFont(self.font())
        font.setPixelSize(round(0.92 * QFontInfo(font).pixelSize()))
        self.setFont(font)
        self.setModel(self._names)
        self.setItemDelegate(_TileDelegate(self))
        self.setFlow(QListView.Flow.LeftToRight)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setStyleSheet("QListView { border: none; }")
        if height is None:
            self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def show_tiles(self, tiles: Tiles) -> None:
        self.tiles = tiles
        self._image.cache_clear()
        if list(tiles.captions) != self._names.stringList():
            self._names.setStringList(list(tiles.captions))
        self.setAccessibleName(tiles.title)
        self._lay_out()
        self.viewport().update()

    def paint_at(self, painter: QPainter, position: int, cell: QRect) -> None:
        if self.tiles and position < len(self.tiles):
            size = picture_rect(self.tiles, cell, painter.fontMetrics()).size() * self.devicePixelRatioF()
            image = self._image(position, size.width(), size.height())
            paint_tile(painter, self.tiles, position, cell, image, current_theme())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()
        super().resizeEvent(event)

    def updateGeometries(self) -> None:
        super().updateGeometries()
        # Qt's own step is a whole row, three of them for each notch of the wheel.
        self.verticalScrollBar().setSingleStep(max(self.gridSize().height() // 3, 1))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.tiles is not None and not len(self.tiles):
            with QPainter(self.viewport()) as painter:
                painter.setPen(current_theme().colour("muted"))
                painter.drawText(self.viewport().rect(), Qt.AlignmentFlag.AlignCenter, self.tiles.hint)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and self.tiles and (position := self.indexAt(event.pos()).row()) >= 0:
            describe = self.tiles.describe or self.tiles.captions.__getitem__
            QToolTip.showText(event.globalPos(), plain_tip(describe(position)), self)
            return True
        return super().viewportEvent(event)

    def _make_image(self, position: int, width: int, height: int) -> QImage:
        assert self.tiles is not None
        return scaled_image(self.tiles.image(position), QSize(width, height))

    def _lay_out(self) -> None:
        if not self.tiles:
            return
        count, aspect = len(self.tiles), self.tiles.shape[1] / self.tiles.shape[0]
        below = text_height(self.tiles, self.fontMetrics()) + 2 * MARGIN
        # The scroll bar's room is always set aside, so that its coming and going cannot change the columns.
        room = self.contentsRect().width() - 2 - (self.verticalScrollBar().sizeHint().width() if self._height else 0)

        def height_with(columns: int) -> float:
            across = (room // columns - 2 * MARGIN) / aspect
            down = 1.25 * self._height if self._height else self.height() // math.ceil(count / columns) - below
            return min(across, down, _MOST_FILL_HEIGHT)

        if self._height:
            columns = max(int(room // max(self._height * min(aspect, 3) + 2 * MARGIN, _LEAST_WIDTH)), 1)
        else:
            columns = max(range(count, 0, -1), key=lambda n: (height_with(n), -math.ceil(count / n), -n))
        cell = QSize(max(room // columns, 1), max(int(height_with(columns)), 8) + below)
        if cell != self.gridSize():
            self.setGridSize(cell)


class _TileDelegate(QStyledItemDelegate):
    def __init__(self, view: TileView) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return self._view.gridSize()

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        is_selected = bool(option.state & QStyle.StateFlag.State_Selected)
        if is_selected or option.state & QStyle.StateFlag.State_HasFocus:
            theme = current_theme()
            painter.save()
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(theme.colour("accent" if is_selected else "line"), 2))
            painter.setBrush(theme.colour("tint" if is_selected else "paper"))
            painter.drawRoundedRect(option.rect.adjusted(1, 1, -1, -1), 4, 4)
            painter.restore()
        self._view.paint_at(painter, index.row(), option.rect)
