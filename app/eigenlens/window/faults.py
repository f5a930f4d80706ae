"""What happens to an error that nobody expected: a log entry, and a dialog with details to copy."""

import logging
import sys
import traceback
from pathlib import Path
from types import TracebackType

from platformdirs import user_log_path
from PySide6.QtWidgets import QMessageBox, QWidget

from eigenlens_engine.core.errors import EigenlensError
from eigenlens_engine.version import __version__
from eigenlens_widgets.controls.messages import message_box, show_error

_LOG_BYTES = 1_000_000


def report_faults(window: QWidget) -> None:
    def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        if isinstance(error, EigenlensError):
            show_error(window, error)
            return
        details = (
            f"Eigenlens {__version__} on {sys.platform}\n{''.join(traceback.format_exception(kind, error, trace))}"
        )
        log = _write_log(details)
        # A fault in painting repeats with every frame; one dialog is enough.
        if not any(box.isVisible() and box.detailedText() for box in window.findChildren(QMessageBox)):
            text = "Something went wrong in Eigenlens. Your data and settings are unchanged."
            box = message_box(window, f"{text}\n\nThe details are also in {log}" if log else text)
            box.setDetailedText(details)
            box.open()

    sys.excepthook = report


def _write_log(details: str) -> Path | None:
    from logging.handlers import RotatingFileHandler

    try:
        path = user_log_path("Eigenlens", appauthor=False, ensure_exists=True) / "eigenlens.log"
        handler = RotatingFileHandler(path, maxBytes=_LOG_BYTES, backupCount=1, encoding="utf-8")
    except OSError:
        return None
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
    handler.emit(logging.makeLogRecord({"msg": details}))
    handler.close()
    return path
