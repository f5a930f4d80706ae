"""A place for a result, which says so when there is none yet, or why there is none."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel, QPushButton, QStackedLayout, QVBoxLayout, QWidget

from eigenlens_widgets.controls.labels import plain_label, push_button

Buttons = Mapping[str, Callable[[], object]]

_WORKING = "Working…"
_PATIENCE_MS = 300


class Message(QWidget):
    """A centred text, with buttons for the ways on."""

    def __init__(self) -> None:
        super().__init__()
        self.label = plain_label("", role="muted")
        self.label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.buttons: list[QPushButton] = []
        self._row = QHBoxLayout()
        self._row.setAlignment(Qt.AlignmentFlag.AlignCenter)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(24, 8, 24, 8)
        layout.setSpacing(12)
        layout.addStretch()
        layout.addWidget(self.label)
        layout.addLayout(self._row)
        layout.addStretch()

    def say(self, text: str, buttons: Buttons | None = None) -> None:
        self.label.setText(text)
        for button in self.buttons:
            button.hide()
            button.deleteLater()
        self.buttons = [push_button(label, action) for label, action in (buttons or {}).items()]
        for button in self.buttons:
            self._row.addWidget(button)


class Pane(QFrame):
    def __init__(self, content: QWidget) -> None:
        super().__init__()
        self.message = Message()
        self._stack = QStackedLayout(self)
        self._stack.addWidget(self.message)
        self._stack.addWidget(content)
        self._veil = QLabel(_WORKING, self)
        self._veil.hide()
        self._veil.setObjectName("veil")
        self._patience = QTimer(self, singleShot=True, interval=_PATIENCE_MS)
        self._patience.timeout.connect(self._show_veil)

    @property
    def message_text(self) -> str:
        """What stands in place of the content; empty while the content is shown."""
        return self.message.label.text() if self._stack.currentWidget() is self.message else ""

    def show_content(self) -> None:
        self._show(1)

    def show_message(self, text: str, buttons: Buttons | None = None) -> None:
        self.message.say(text, buttons)
        self._show(0)

    def show_waiting(self, keep_content: bool) -> None:
        """The last result may stay, so that a quick change does not flicker. After a moment it is marked as old."""
        if not keep_content or self._stack.currentWidget() is self.message:
            self.show_message(_WORKING)
        elif not self._patience.isActive():
            self._patience.start()

    def _show(self, index: int) -> None:
        self._patience.stop()
        self._veil.hide()
        self._stack.setCurrentIndex(index)

    def _show_veil(self) -> None:
        self._veil.adjustSize()
        self._veil.move(self.rect().center() - self._veil.rect().center())
        self._veil.raise_()
        self._veil.show()
