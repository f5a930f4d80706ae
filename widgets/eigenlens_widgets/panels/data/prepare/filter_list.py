"""The row filters in force, each with a button to remove it."""

from functools import partial

from PySide6.QtWidgets import QGridLayout, QWidget

from eigenlens_engine.settings.preparation import RowFilter
from eigenlens_widgets.controls.labels import plain_label, push_button
from eigenlens_widgets.session import Session


class FilterList(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._filters: tuple[RowFilter, ...] = ()
        self._parts: list[QWidget] = []
        self._rows = QGridLayout(self)
        self._rows.setContentsMargins(0, 0, 0, 0)
        self._rows.setColumnStretch(0, 1)
        session.changed.connect(self._show_filters)
        self._show_filters()

    def _show_filters(self) -> None:
        if (filters := self._session.recipe.preparation.filters) == self._filters:
            return
        self._filters = filters
        for part in self._parts:
            part.hide()
            part.deleteLater()
        self._parts = []
        for row_filter in filters:
            button = push_button("Remove", partial(self._remove, row_filter), role="link")
            self._parts += [plain_label(str(row_filter)), button]
        for place, part in enumerate(self._parts):
            self._rows.addWidget(part, *divmod(place, 2))

    def _remove(self, removed: RowFilter) -> None:
        rest = tuple(row_filter for row_filter in self._filters if row_filter != removed)
        self._session.edit("Remove a filter", {"preparation.filters": rest})
