"""The choice of theme, remembered between runs."""

from functools import partial

from PySide6.QtCore import QSettings, Qt
from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QApplication, QMenu

from eigenlens_widgets.theme import DARK, LIGHT, THEMES, apply_theme, current_theme

_THEME = "theme"
_CHOICES = {"system": "As the &system", "light": "&Light", "dark": "&Dark"}


def apply_chosen_theme() -> None:
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    system = DARK if app.styleHints().colorScheme() == Qt.ColorScheme.Dark else LIGHT
    theme = THEMES.get(str(QSettings().value(_THEME)), system)
    if theme is not current_theme() or not app.styleSheet():
        apply_theme(app, theme)


def add_theme_actions(menu: QMenu) -> None:
    group = QActionGroup(menu)
    for name, text in _CHOICES.items():
        action = menu.addAction(text, partial(_choose, name))
        action.setCheckable(True)
        action.setChecked(name == QSettings().value(_THEME, "system"))
        group.addAction(action)


def _choose(name: str) -> None:
    QSettings().setValue(_THEME, name)
    apply_chosen_theme()
