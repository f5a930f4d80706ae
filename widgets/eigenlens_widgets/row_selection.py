"""The one selection of rows that every plot, table and gallery shares."""

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QObject, Signal

from eigenlens_engine.core.arrays import Bools, Ints


class RowSelection(QObject):
    changed = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.ids: Ints = np.empty(0, dtype=np.intp)  # row ids, ascending

    def select(self, ids: ArrayLike, extend: bool = False) -> None:
        chosen = np.asarray(ids, dtype=np.intp)
        # Counting sorts a million ids many times faster than `unique`.
        chosen = np.flatnonzero(np.bincount(np.concatenate([self.ids, chosen]) if extend else chosen))
        if not np.array_equal(chosen, self.ids):
            self.ids = chosen
            self.changed.emit()

    def clear(self) -> None:
        self.select([])

    def mask(self, row_ids: Ints) -> Bools:
        """Which of these rows are selected."""
        return np.isin(row_ids, self.ids)
