"""Text that stays text: Qt would otherwise read a name such as `conc<LOD` as HTML."""

import re
from collections.abc import Callable
from html import escape

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QPushButton

_FLAG_ASIDE = re.compile(r" \((?:see )?--[a-z-]+\)|,? or (?:use |give )?--[a-z-]+(?=[.,])")
_FLAG_SENTENCE = re.compile(r"(?<=\.) [^.]* --[a-z][^.]*\.$")


def without_flags(text: str, has_button: bool) -> str:
    """The engine names both ways out of a problem. The window drops the command line's where it offers its own."""
    text = _FLAG_ASIDE.sub("", text)
    return _FLAG_SENTENCE.sub("", text) if has_button else text


def plain_label(text: str, role: str = "", wrap: bool = True) -> QLabel:
    """`role` picks a look from the style sheet: heading, muted, sentence or title."""
    label = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    label.setProperty("role", role)
    if wrap:
        # Otherwise one very long word would widen the whole window.
        label.setMinimumWidth(1)
    return label


def plain_tip(text: str) -> str:
    """A tooltip that shows the text literally, and wraps it if it is long."""
    spacing = "pre-wrap" if max(map(len, text.splitlines()), default=0) > 60 else "pre"
    return f'<p style="white-space:{spacing}">{escape(text)}</p>' if text else ""


def push_button(text: str, action: Callable[[], object], tip: str = "", role: str = "") -> QPushButton:
    """`role` picks a look from the style sheet: primary or link."""
    button = QPushButton(text.replace("&", "&&"))
    button.setToolTip(plain_tip(tip))
    button.setProperty("role", role)
    button.clicked.connect(lambda: action())
    return button
