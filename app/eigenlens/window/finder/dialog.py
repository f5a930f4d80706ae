"""A line to type in, above what it finds."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QLineEdit, QTreeWidget, QTreeWidgetItem, QVBoxLayout, QWidget

from eigenlens.window.finder.entries import Entry, best_entries
from eigenlens_widgets.controls.labels import plain_label
from eigenlens_widgets.theme import current_theme

_MOST_LISTED = 80
_LIST_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


class Finder(QDialog):
    def __init__(self, entries: Sequence[Entry], parent: QWidget) -> None:
        super().__init__(parent)
        self._entries = entries
        self.found: list[Entry] = []
        self.setWindowTitle("Find")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(680, 420)
        self.query = QLineEdit(placeholderText="A page, setting, step or command, such as VIP, scree or batch")
        self.query.setAccessibleName("What to find")
        self.list = QTreeWidget(columnCount=2)
        self.list.setHeaderHidden(True)
        self.list.setRootIsDecorated(False)
        self.list.setUniformRowHeights(True)
        self.list.setAccessibleName("What was found")
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.list.setColumnWidth(0, 320)
        self.hint = plain_label("", role="muted")
        layout = QVBoxLayout(self)
        for widget in (self.query, self.list, self.hint):
            layout.addWidget(widget)
        self.query.textChanged.connect(self._search)
        self.query.returnPressed.connect(self._go)
        self.list.itemClicked.connect(self._go)
        self._search("")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _LIST_KEYS:
            self.list.keyPressEvent(event)
        else:
            super().keyPressEvent(event)

    def _search(self, text: str) -> None:
        self.found = best_entries(self._entries, text)[:_MOST_LISTED]
        self.list.clear()
        for entry in self.found:
            item = QTreeWidgetItem(self.list, [entry.name, entry.place])
            item.setForeground(1, current_theme().colour("muted"))
        self.list.setCurrentIndex(self.list.model().index(0, 0))
        self.hint.setText("↑ and ↓ choose, Enter goes there, Esc closes." if self.found else "Nothing has that name.")

    def _go(self) -> None:
        if self.found:
            entry = self.found[self.list.currentIndex().row()]
            self.accept()
            entry.go()
