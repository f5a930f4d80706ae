"""Text that stays text: Qt would otherwise read a name such as `conc<LOD` as HTML."""

import re
from collections.abc import Callable
from html import escape

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QPushButton

_FLAG_ASIDE = re.compile(
    r" \((?:see )?--[a-z-]+\)|leave out --[a-z]+, or |, or give the \w+ command --[^.]+"
    r"|,? or (?:use |give )?--[a-z-]+(?=[.,])"
)
_FLAG_SENTENCE = re.compile(r"(?<=\.) [^.]* --[a-z][^.]*\.$")
_VALUE = r"(?: (?:\d+|COL=[a-z]+|[A-Z]{2,}|half|point|comma)\b)?"
_FLAG = re.compile(rf"“[^”]*”|(?<![\w-])--(?:no-)?([a-z-]+){_VALUE}")
# What the window calls the control that does a flag's job.
_IMPORT_OPTIONS = {
    "separator": "Separator",
    "decimal": "Decimal mark",
    "encoding": "Encoding",
    "header-row": "Names are in",
    "units-row": "Below the names",
    "sheet": "Sheet or table",
    "intensity": "Intensity",
    "transpose": "Samples are in",
    "annotation-rows": "Annotation rows on top",
    "pivot": "Each row holds",
    "names-from": "Variables are named in",
    "values-from": "Values are in",
    "rows-from": "Samples are named in",
    "absent-zero": "What is not listed",
    "answers": "Ordered answers",
    "day-first": "Dates",
    "missing-mark": "Also missing",
    "keep-label": "Keep as labels",
    "below-limit": "Below a detection limit",
    "merge-labels": "Merge labels by case",
    "keep-footer": "Keep totals and notes",
    "kind": "Kind of a column",
}
CONTROLS = {
    **{flag: f"“{label}” in Import options" for flag, label in _IMPORT_OPTIONS.items()},
    "values": "“The file holds”",
    "feature-info": "“Feature names” on the Samples page",
    **dict.fromkeys(("target", "feature", "ignore"), "the column's role on the Data tab"),
}


def without_flags(text: str, has_button: bool) -> str:
    """The engine writes for commands. The window drops a flag where it offers its own way, or names the control."""
    text = _FLAG_ASIDE.sub("", text)
    text = _FLAG_SENTENCE.sub("", text) if has_button else text
    return _FLAG.sub(lambda flag: CONTROLS.get(flag[1], flag[0]), text)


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
