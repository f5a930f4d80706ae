"""The health check: one card for each check, with its remedy."""

from functools import partial

from PySide6.QtWidgets import QFrame, QHBoxLayout, QScrollArea, QVBoxLayout, QWidget

from eigenlens_engine.core.arrays import Ints
from eigenlens_engine.health.checks import Check
from eigenlens_engine.health.stages import Health, health
from eigenlens_widgets.controls.labels import plain_label, push_button, without_flags
from eigenlens_widgets.page import Page
from eigenlens_widgets.session import Session

# The look of the card, and a mark that does not rest on colour.
_LEVELS = {"warning": ("warning", "!"), "info": ("info", "i"), "passed": ("card", "✓"), "skipped": ("card", "–")}


class HealthPage(Page):
    title = "Health"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.cards: dict[str, QFrame] = {}
        self._list = QVBoxLayout(cards := QWidget())
        self._list.setContentsMargins(0, 0, 0, 0)
        self._list.addStretch()
        area = QScrollArea(widgetResizable=True)
        area.setFrameShape(QFrame.Shape.NoFrame)
        area.setWidget(cards)
        self.set_content(area)
        self.watch(health, self._show_checks)

    def _show_checks(self, found: Health) -> None:
        self.say(found.sentence)
        for card in self.cards.values():
            card.hide()
            card.deleteLater()
        self.cards = {check.title: self._card(check) for check in found.checks}
        for place, card in enumerate(self.cards.values()):
            self._list.insertWidget(place, card)

    def _card(self, check: Check) -> QFrame:
        look, mark = _LEVELS[check.level]
        card = QFrame()
        card.setProperty("role", look)
        sign = plain_label(mark, role="sentence", wrap=False)
        sign.setAccessibleName(check.level)
        sign.setFixedWidth(18)
        words = QVBoxLayout()
        words.setSpacing(0)
        words.addWidget(plain_label(check.title, role="sentence"))
        words.addWidget(plain_label(without_flags(check.text, False), role="muted" if look == "card" else ""))
        row = QHBoxLayout(card)
        row.setContentsMargins(14, 6, 12, 8)
        row.addWidget(sign)
        row.addLayout(words, 1)
        if check.row_ids is not None:
            row.addWidget(push_button("Show the rows", partial(self._show_rows, check.row_ids), role="link"))
        if check.fix:
            row.addWidget(push_button(check.fix.label, partial(self.session.apply, check.fix), "It can be undone."))
        return card

    def _show_rows(self, row_ids: Ints) -> None:
        self.session.selection.select(row_ids)
        self.session.page_requested.emit("Data", "Table")
