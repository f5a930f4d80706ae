"""Message boxes whose text is shown literally, and can be copied."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget

from eigenlens_engine.core.errors import EigenlensError
from eigenlens_widgets.controls.labels import without_flags


def message_box(parent: QWidget, text: str, icon: QMessageBox.Icon = QMessageBox.Icon.Warning) -> QMessageBox:
    box = QMessageBox(icon, "Eigenlens", "", QMessageBox.StandardButton.Ok, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(without_flags(text, False))
    box.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    # Qt finds the button for Esc by itself only while no other is added.
    box.setEscapeButton(QMessageBox.StandardButton.Ok)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return box


def show_error(parent: QWidget, error: EigenlensError) -> None:
    message_box(parent, str(error)).open()
