"""Two settings of the interpreter that keep the window safe and lively beside worker threads."""

import gc
import sys

from PySide6.QtCore import QObject, QTimer

_SWITCH_SECONDS = 0.0002
_COLLECT_MS = 500


def share_with_workers(owner: QObject) -> None:
    # One repaint takes the interpreter's lock hundreds of times, and by default waits 5 ms each time for a busy worker.
    sys.setswitchinterval(_SWITCH_SECONDS)
    # A collection runs on whichever thread happens to allocate, and a Qt object destroyed on a worker is a crash.
    gc.disable()
    gc.freeze()
    timer = QTimer(owner, interval=_COLLECT_MS)
    timer.timeout.connect(_collect)
    timer.start()


def _collect() -> None:
    """Python's own schedule: the oldest generation that is over its threshold."""
    due = [count > limit for count, limit in zip(gc.get_count(), gc.get_threshold(), strict=True)]
    if due[0]:
        gc.collect(2 if due[2] else int(due[1]))
