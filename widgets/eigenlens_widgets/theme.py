"""The light and the dark look."""

import re
from dataclasses import asdict, dataclass
from functools import cache
from string import Template

from PySide6.QtCore import QByteArray, QEvent, QObject
from PySide6.QtGui import QColor, QIcon, QPalette, QPixmap
from PySide6.QtWidgets import QApplication, QWidget

from eigenlens_resources import resource_path

_LAPS = (100, 72, 114, 54, 86)  # past the last colour they come again, darker or lighter
_LAPS_IN_THE_DARK = (100, 135, 80, 165, 90)  # much darker ones would sink into the paper


@dataclass(frozen=True)
class Theme:
    name: str
    window: str
    paper: str  # behind plots, tables and fields
    ink: str
    muted: str
    line: str
    grid: str
    accent: str
    tint: str  # a wash of the accent
    good: str
    bad: str
    warning: str
    warning_tint: str
    # Okabe and Ito's colours, then some of Paul Tol's: they stay apart under the common colour blindnesses.
    series: tuple[str, ...]

    def colour(self, colour: int | str) -> QColor:
        """A series by its number, or one of the colours above by its name, or "#rrggbb". -1 is a missing value."""
        if isinstance(colour, str):
            return QColor(colour if colour.startswith("#") else getattr(self, colour))
        if colour < 0:
            return QColor(self.muted).lighter(140)
        lap, place = divmod(int(colour), len(self.series))
        return self.in_lap(QColor(self.series[place]), lap)

    def in_lap(self, colour: QColor, lap: int) -> QColor:
        return colour.lighter((_LAPS_IN_THE_DARK if self.name == "dark" else _LAPS)[lap % len(_LAPS)])


# fmt: off
LIGHT = Theme(
    "light", window="#f3f5f8", paper="#ffffff", ink="#1c2430", muted="#626d7c", line="#cfd6df", grid="#eceff3",
    accent="#0b6bb5", tint="#e1edf8", good="#00805e", bad="#c9480c", warning="#a86a00", warning_tint="#fdf3dc",
    series=("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00",
            "#332288", "#999933", "#882255", "#444444"),
)
DARK = Theme(
    "dark", window="#1a1e25", paper="#232831", ink="#e4e8ee", muted="#9aa5b4", line="#3c4553", grid="#2d333e",
    accent="#5aaef0", tint="#263b50", good="#3cc9a0", bad="#f5844c", warning="#f0b849", warning_tint="#3d3420",
    series=("#3d9be0", "#e69f00", "#19b88c", "#d98bb7", "#9bd6f7", "#e8712a",
            "#9a8cf0", "#d9d35c", "#c2527f", "#cccccc"),
)
# fmt: on
THEMES = {theme.name: theme for theme in (LIGHT, DARK)}

_Role = QPalette.ColorRole
_PALETTE = {
    "window": (_Role.Window, _Role.AlternateBase),
    "paper": (_Role.Base, _Role.Button, _Role.ToolTipBase, _Role.HighlightedText, _Role.Light),
    "ink": (_Role.WindowText, _Role.Text, _Role.ButtonText, _Role.ToolTipText),
    "muted": (_Role.PlaceholderText,),
    "line": (_Role.Mid, _Role.Dark, _Role.Midlight),
    "accent": (_Role.Highlight, _Role.Link, _Role.Accent),
    # Roles that Fusion hardly uses carry the rest of the style sheet's colours.
    "tint": (_Role.LinkVisited,),
    "grid": (_Role.BrightText,),
    "warning_tint": (_Role.Shadow,),
}
# A new style sheet costs seconds once many pages are built, so it names roles and is the same in every theme.
_IN_SHEET = {
    name: f"palette({re.sub('(?<=[a-z])(?=[A-Z])', '-', roles[0].name).lower()})" for name, roles in _PALETTE.items()
}
_current = LIGHT


def current_theme() -> Theme:
    """Widgets that paint themselves ask at each painting, or on a `StyleChange` event."""
    return _current


def apply_theme(application: QApplication, theme: Theme) -> None:
    global _current
    _current = theme
    palette = QPalette(QColor(theme.paper), QColor(theme.window))
    for name, roles in _PALETTE.items():
        for role in roles:
            palette.setColor(role, theme.colour(name))
    for role in _PALETTE["ink"]:
        palette.setColor(QPalette.ColorGroup.Disabled, role, theme.colour("muted"))
    if not application.styleSheet():
        application.setStyle("Fusion")
    application.setPalette(palette)
    template = Template(resource_path("style.qss").read_text(encoding="utf-8"))
    sheet = template.substitute(asdict(theme) | _IN_SHEET, icons=resource_path("icons").as_posix())
    if sheet != application.styleSheet():
        application.setStyleSheet(sheet)
        return
    for window in application.topLevelWidgets():
        _recolourer().recolour(window)


class _Recolourer(QObject):
    """Has the style sheet look its colours up again: now for what is seen, and for the rest when that is shown."""

    def recolour(self, widget: QWidget) -> None:
        if widget.isHidden():
            widget.installEventFilter(self)
            return
        widget.style().unpolish(widget)
        widget.style().polish(widget)
        QApplication.sendEvent(widget, QEvent(QEvent.Type.StyleChange))
        for child in widget.children():
            if isinstance(child, QWidget) and not child.isWindow():
                self.recolour(child)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Show and isinstance(watched, QWidget):
            watched.removeEventFilter(self)
            self.recolour(watched)
        return False


@cache
def _recolourer() -> _Recolourer:
    return _Recolourer()


def themed_icon(name: str, colour: str = "muted") -> QIcon:
    return _icon(name, getattr(_current, colour))


@cache
def _icon(name: str, colour: str) -> QIcon:
    drawing = resource_path("icons", f"{name}.svg").read_text(encoding="utf-8")
    picture = QPixmap()
    picture.loadFromData(QByteArray(drawing.replace("currentColor", colour).encode()))
    return QIcon(picture)
