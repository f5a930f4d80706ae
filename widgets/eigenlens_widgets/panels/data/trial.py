"""Edits that are tried on a worker first, so that a slip in what was typed never reaches the recipe."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from eigenlens_engine.core.errors import EigenlensError
from eigenlens_engine.stages import Run
from eigenlens_widgets.session import Session


class Trial(QLabel):
    """The place that says why an edit was refused."""

    def __init__(self, session: Session) -> None:
        super().__init__(wordWrap=True, textFormat=Qt.TextFormat.PlainText)
        self.hide()
        self.setProperty("role", "warning")
        self.setContentsMargins(6, 4, 6, 4)
        self._session = session
        session.changed.connect(self.hide)

    def attempt(
        self,
        label: str,
        changes: Mapping[str, object],
        test: Callable[[Run], object],
        then: Callable[[], object] = lambda: None,
    ) -> None:
        """Make the edit if `test` raises no error for the recipe that it gives."""
        session, before = self._session, self._session.recipe
        recipe, cache = before.changed(changes), session.cache

        def accept(_: object) -> None:
            if session.recipe.source == before.source:
                self.hide()
                session.edit(label, changes)
                then()

        session.runner.submit(self, lambda progress: test(Run(recipe, cache, progress)), accept, self.refuse)

    def refuse(self, cause: EigenlensError | str) -> None:
        self.setText(str(cause))
        self.show()
