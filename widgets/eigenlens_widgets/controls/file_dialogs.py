"""Asking for files. Every dialog starts in the folder that was used last."""

from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QFileDialog, QWidget

from eigenlens_engine.formats.known import SUFFIXES

TABLES = f"Tables (*{' *'.join(SUFFIXES)} *.gz *.zip);;All files (*)"

_LAST_FOLDER = "last_folder"


def ask_open_paths(parent: QWidget, title: str, kinds: str) -> list[Path]:
    return _ask(_dialog(parent, title, kinds, QFileDialog.FileMode.ExistingFiles))


def ask_open_path(parent: QWidget, title: str, kinds: str) -> Path | None:
    return next(iter(_ask(_dialog(parent, title, kinds, QFileDialog.FileMode.ExistingFile))), None)


def ask_folder(parent: QWidget, title: str) -> Path | None:
    return next(iter(_ask(_dialog(parent, title, "", QFileDialog.FileMode.Directory))), None)


def ask_save_path(parent: QWidget, title: str, name: str, kinds: str) -> Path | None:
    dialog = _dialog(parent, title, kinds, QFileDialog.FileMode.AnyFile)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(Path(name).suffix)
    dialog.selectFile(name)
    return next(iter(_ask(dialog)), None)


def _dialog(parent: QWidget, title: str, kinds: str, mode: QFileDialog.FileMode) -> QFileDialog:
    dialog = QFileDialog(parent, title, str(QSettings().value(_LAST_FOLDER, str(Path.home()))), kinds)
    dialog.setFileMode(mode)
    return dialog


def _ask(dialog: QFileDialog) -> list[Path]:
    paths = [Path(name) for name in dialog.selectedFiles()] if dialog.exec() else []
    dialog.deleteLater()
    if paths:
        QSettings().setValue(_LAST_FOLDER, str(paths[0].parent))
    return paths
