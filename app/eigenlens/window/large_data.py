"""The memory limit and the scheduler: settings of this computer, which the window remembers and no project holds."""

from contextlib import suppress

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QLineEdit, QMenu, QVBoxLayout, QWidget

from eigenlens_engine.core.errors import SettingsError
from eigenlens_engine.settings.compute import ComputeSettings, parse_address, parse_size, size_text
from eigenlens_widgets.controls.labels import plain_label, plain_tip
from eigenlens_widgets.session import Session

_LIMIT, _SCHEDULER = "large_data/memory_limit", "large_data/scheduler"
_TITLE = "Large data"
_WIDTH = 560


class LargeDataDialog(QDialog):
    def __init__(self, session: Session, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._session = session
        self.setWindowTitle(_TITLE)
        limit, address = _texts(session.recipe.compute)
        self.limit = QLineEdit(limit, placeholderText="Half of this computer's memory")
        self.limit.setToolTip(plain_tip("Such as 400 MB or 8 GB. A table that needs more is streamed."))
        self.scheduler = QLineEdit(address, placeholderText="None: work on this computer")
        self.scheduler.setToolTip(plain_tip("The address that “dask scheduler” prints, such as tcp://HOST:8786."))
        self.problem = plain_label("", role="sentence")
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
        buttons.accepted.connect(self._apply)
        buttons.rejected.connect(self.reject)
        streaming = (
            "Such as 400 MB or 8 GB. A Parquet, CSV or npy table that needs more is streamed from disk: PCA, Fisher's "
            "discriminant and linear feature selection stay exact, and plots show a sample."
        )
        cluster = (
            "Such as tcp://HOST:8786. The cluster's workers then read the files, and must see them under the same "
            "paths. Use only a cluster that you trust: it can run programs on this computer."
        )
        layout = QVBoxLayout(self)
        for title, field, hint in (
            ("Memory limit", self.limit, streaming),
            ("Dask scheduler", self.scheduler, cluster),
        ):
            field.setAccessibleName(title)
            for widget in (plain_label(title, role="heading"), field, plain_label(hint, role="muted")):
                layout.addWidget(widget)
        layout.addWidget(self.problem, stretch=1)
        layout.addWidget(buttons)
        self.setMinimumWidth(_WIDTH)
        self.resize(_WIDTH, layout.totalHeightForWidth(_WIDTH) + self.fontMetrics().height())

    def _apply(self) -> None:
        try:
            settings = _parsed(self.limit.text(), self.scheduler.text())
        except SettingsError as error:
            self.problem.setText(str(error))
            return
        self._session.edit(_TITLE, {"compute": settings})
        self.accept()


def add_large_data_action(menu: QMenu, session: Session, window: QWidget) -> None:
    """Also gives the new session the settings that were last used, and remembers them from then on."""
    stored = QSettings()
    with suppress(SettingsError):
        session.edit(_TITLE, {"compute": _parsed(str(stored.value(_LIMIT, "")), str(stored.value(_SCHEDULER, "")))})
        session.history.clear()
    known = session.recipe.compute

    def remember() -> None:
        nonlocal known
        if session.recipe.compute != known:
            known = session.recipe.compute
            for key, text in zip((_LIMIT, _SCHEDULER), _texts(known), strict=True):
                QSettings().setValue(key, text)

    def show_dialog() -> None:
        dialog = LargeDataDialog(session, window)
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    session.changed.connect(remember)
    menu.addAction("&Large data…", show_dialog)


def _texts(settings: ComputeSettings) -> tuple[str, str]:
    return size_text(settings.memory_limit) if settings.memory_limit else "", settings.scheduler


def _parsed(limit: str, address: str) -> ComputeSettings:
    return ComputeSettings(parse_size(limit) if limit.strip() else None, address.strip() and parse_address(address))
