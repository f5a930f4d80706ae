"""The Examples menu, and the strip that says what to look at in the example that is open."""

from collections.abc import Callable
from functools import partial
from itertools import groupby

from PySide6.QtWidgets import QFrame, QHBoxLayout, QMenu

from eigenlens_engine.examples import Example, examples
from eigenlens_widgets.controls.labels import plain_label, push_button
from eigenlens_widgets.session import Session


class ExampleGuide(QFrame):
    def __init__(self, session: Session, when_settled: Callable[[Callable[[], object]], None]) -> None:
        """`when_settled` asks about unsaved work before it goes on."""
        super().__init__()
        self._session, self._when_settled = session, when_settled
        self._example: Example | None = None
        self.setObjectName("guide")
        self.title = plain_label("", role="sentence")
        self.title.setFixedWidth(210)
        self.text = plain_label("")
        self.next = push_button("Next example", self._open_next)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(12, 5, 10, 5)
        layout.setSpacing(12)
        layout.addWidget(self.title)
        layout.addWidget(self.text, 1)
        layout.addWidget(self.next)
        layout.addWidget(push_button("Hide", self.hide, role="link"))
        self.hide()
        session.changed.connect(self._hide_for_other_data)

    def fill(self, menu: QMenu) -> None:
        if not menu.isEmpty():
            return
        for _, members in groupby(examples(), key=lambda example: example.group):
            menu.addSeparator()
            for example in members:
                menu.addAction(example.title, partial(self.open, example))

    def open(self, example: Example) -> None:
        load = partial(self._session.open_recipe, example.recipe, partial(self._introduce, example))
        # Trying things out in an example is no work to be asked about.
        load() if self.isVisible() else self._when_settled(load)

    def _introduce(self, example: Example) -> None:
        self._example = example
        self.title.setText(f"Example: {example.title}")
        self.text.setText(example.text)
        self.next.setVisible(example is not examples()[-1])
        self.show()
        self._session.page_requested.emit(*example.page)

    def _open_next(self) -> None:
        self.open(examples()[examples().index(self._example) + 1])

    def _hide_for_other_data(self) -> None:
        if self._example and self._example.recipe.source != self._session.recipe.source:
            self.hide()
