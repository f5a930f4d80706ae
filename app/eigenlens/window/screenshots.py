"""Driving the real window without a user."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QEventLoop
from PySide6.QtWidgets import QApplication

from eigenlens.launch import application
from eigenlens.window.main_window import MainWindow
from eigenlens_engine.core.errors import EigenlensError, WriteError
from eigenlens_engine.core.files import file_stem, replacing
from eigenlens_engine.examples import examples
from eigenlens_widgets.theme import THEMES, apply_theme

_SIZE = (1366, 768)
_LAYOUT_LEVELS = 6


def wait_for_results(window: MainWindow) -> None:
    QApplication.processEvents()
    while window.session.runner.is_busy:
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        # A result may show a widget, which then starts work of its own; and layouts settle one level a pass.
        for _ in range(0 if window.session.runner.is_busy else _LAYOUT_LEVELS):
            QApplication.processEvents()


@contextmanager
def unattended_window(path: Path | None, theme: str) -> Iterator[MainWindow]:
    """A window with `path` open. It is never closed as a user would, so it remembers no geometry."""
    app = application()
    window = MainWindow()
    errors: list[EigenlensError] = []
    window.session.open_failed.connect(lambda error, _: errors.append(error))
    try:
        apply_theme(app, THEMES[theme])
        window.resize(*_SIZE)
        window.show()
        if path:
            window.open_paths([path])
        wait_for_results(window)
        if errors:
            raise errors[0]
        yield window
    finally:
        window.hide()
        window.session.runner.close()
        window.deleteLater()


def save_screenshots(path: Path, folder: Path, theme: str, every_page: bool) -> list[Path]:
    saved = []
    with unattended_window(path, theme) as window:
        for title, tab in window.tabs.by_title.items():
            for place, page in enumerate(tab.page_titles if every_page else [""]):
                window.tabs.show_page(title, page)
                saved.append(_save(window, folder, f"{title} {page}" if place else title))
    return saved


def save_example_screenshots(folder: Path, theme: str) -> list[Path]:
    saved = []
    with unattended_window(None, theme) as window:
        for example in examples():
            window.guide.open(example)
            saved.append(
                _save(window, folder, f"{example.group} {example.title}" if example.is_study else example.title)
            )
    return saved


def _save(window: MainWindow, folder: Path, title: str) -> Path:
    wait_for_results(window)
    path = folder / f"{file_stem(title)}.png"
    with replacing(path) as draft:
        if not window.grab().save(str(draft)):
            raise WriteError(f"Could not write {path}. Choose another place.")
    return path
