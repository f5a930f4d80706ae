"""Using the real controls, and reading what is drawn."""

import time

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QCheckBox, QPushButton

from eigenlens_engine.settings.source import Source

LEFT = Qt.MouseButton.LeftButton


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    QApplication.processEvents()
    while not condition():
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.003)
        QApplication.processEvents()


def settle(session):
    """Wait until every visible result is drawn."""
    for _ in range(2):
        wait_until(lambda: not session.runner.is_busy)


def open_data(session, what):
    """Open a path, a Source, or a sample by name."""
    if isinstance(what, str | Source):
        session.open_source(Source(sample=what) if isinstance(what, str) else what)
    else:
        session.open_paths([what])
    before = session.recipe
    settle(session)
    assert session.recipe is not before, f"{what} did not open"


def click(widget):
    assert widget.isVisible() and widget.isEnabled()
    where = QPoint(8, widget.height() // 2) if isinstance(widget, QCheckBox) else widget.rect().center()
    QTest.mouseClick(widget, LEFT, pos=where)


def button(parent, text):
    (found,) = (child for child in parent.findChildren(QPushButton) if child.isVisible() and text in child.text())
    return found


def choose(combo, text):
    """Pick the entry that starts with `text`, with the keyboard."""
    index = combo.findText(text, Qt.MatchFlag.MatchStartsWith)
    assert combo.isVisible() and index >= 0, text
    combo.showPopup()
    combo.view().setCurrentIndex(combo.model().index(index, 0))
    QTest.keyClick(combo.view(), Qt.Key.Key_Return)


def type_in(field, text):
    """Into a spin box, a slider's box or a line of text."""
    field = getattr(field, "box", field)
    assert field.isVisible() and field.isEnabled()
    field.selectAll()
    QTest.keyClicks(field, str(text))
    QTest.keyClick(field, Qt.Key.Key_Return)


def layers(plot, kind):
    assert plot.isVisible() and not plot.message_text, plot.message_text
    return [layer for layer in plot.figure.layers if isinstance(layer, kind)]


def drawn_points(plot, layer):
    """The coordinates in the graphics item itself, sorted by x."""
    item = plot.canvas.drawn[layer][0]
    points = np.column_stack((item.x_values, item.y_values) if hasattr(item, "x_values") else item.getData())
    return points[np.argsort(points[:, 0], kind="stable")]


def legend(plot):
    return [entry.text for _, entry in plot.canvas.frame.legend.boxes]


def click_at(plot, x, y, modifier=Qt.KeyboardModifier.NoModifier):
    QTest.mouseClick(plot.canvas.viewport(), LEFT, modifier, plot.canvas.position_of(x, y).toPoint())


def drag(plot, *places):
    """Press at the first of these data coordinates, move through the rest, and let go."""
    viewport = plot.canvas.viewport()
    points = [plot.canvas.position_of(*place).toPoint() for place in places]
    QTest.mouseMove(viewport, points[0])
    QTest.mousePress(viewport, LEFT, pos=points[0])
    for point in points[1:]:
        QTest.mouseMove(viewport, point)
    QTest.mouseRelease(viewport, LEFT, pos=points[-1])
