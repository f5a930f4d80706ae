"""Fixtures for tests of the window. Each fails a test that leaves a thread or a widget behind."""

import gc
import threading

import pytest
from PySide6.QtCore import QEvent, QSettings
from PySide6.QtWidgets import QApplication


def _delete_pending():
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


@pytest.fixture
def desktop(qapp, qtbot, tmp_path):
    """The application in the light theme, with settings of its own."""
    from eigenlens_widgets.theme import LIGHT, apply_theme, current_theme

    qapp.setOrganizationName("Eigenlens tests")
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path / "user"))
    if current_theme() is not LIGHT or not qapp.styleSheet():
        apply_theme(qapp, LIGHT)
    before = set(qapp.topLevelWidgets())
    gc.disable()  # as in the application: see eigenlens_widgets.threads
    yield qapp
    _delete_pending()
    gc.collect(1)
    gc.enable()
    assert not [thread.name for thread in threading.enumerate() if thread.name.startswith("eigenlens")]
    left = [widget for widget in qapp.topLevelWidgets() if widget not in before]
    assert not [widget for widget in left if widget.metaObject().className() != "QTipLabel"]


@pytest.fixture
def session(desktop):
    from eigenlens_widgets.session import Session

    session = Session()
    yield session
    session.runner.close()
    session.deleteLater()


@pytest.fixture
def show(session):
    """Show a page class, or any widget, at the size that it has in a window of 1366 x 768, and wait for its results."""
    from support.ui import settle

    shown = []

    def show(widget):
        shown.append(widget(session) if isinstance(widget, type) else widget)
        shown[-1].resize(1366, 660)
        shown[-1].show()
        settle(session)
        return shown[-1]

    yield show
    session.runner.close()
    for widget in shown:
        widget.close()
        widget.deleteLater()


@pytest.fixture
def window(desktop):
    from eigenlens.window.main_window import MainWindow

    window = MainWindow()
    window.resize(1366, 768)
    window.show()
    window.activateWindow()
    desktop.processEvents()
    yield window
    window.hide()
    window.session.runner.close()
    window.deleteLater()


@pytest.fixture
def answer_file_dialogs(monkeypatch):
    """Call it with the paths that the user will pick in any file dialog."""

    def answer(*paths):
        monkeypatch.setattr("eigenlens_widgets.controls.file_dialogs._ask", lambda dialog: list(paths))

    return answer
