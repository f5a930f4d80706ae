from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from support.ui import LEFT

PLAIN = Qt.KeyboardModifier.NoModifier


def cell(grid, position):
    QApplication.processEvents()
    return grid.view.visualRect(grid.view.model().index(position, 0))


def tiles(grid):
    assert grid.isVisible() and not grid.message_text, grid.message_text
    return grid.tiles


def click_tile(grid, position, modifier=PLAIN):
    QTest.mouseClick(grid.view.viewport(), LEFT, modifier, cell(grid, position).center())


def painted_grey(grid, position):
    centre = cell(grid, position).center()
    return grid.view.viewport().grab().toImage().pixelColor(centre).red()


def drag_crop(box, start, end):
    """From one place in the picture to another."""
    QTest.mousePress(box, LEFT, pos=box.point_at(*start).toPoint())
    QTest.mouseMove(box, box.point_at(*end).toPoint())
    QTest.mouseRelease(box, LEFT, pos=box.point_at(*end).toPoint())


def drop_file(window, path):
    """On the middle of the window, as the desktop would: Qt finds the widget that takes it."""
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path))])
    place, action = QPoint(window.width() // 2, window.height() // 2), Qt.DropAction.CopyAction
    QApplication.sendEvent(window.windowHandle(), QDragEnterEvent(place, action, data, LEFT, PLAIN))
    QApplication.sendEvent(window.windowHandle(), QDropEvent(QPointF(place), action, data, LEFT, PLAIN))
