"""A tab of the window: a row of page names, and pages that are built when they are first shown."""

from collections.abc import Sequence

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedWidget, QTabBar, QVBoxLayout, QWidget

from eigenlens_widgets.page import Page
from eigenlens_widgets.session import Session


class Tab(QWidget):
    def __init__(self, session: Session, title: str, help_name: str, pages: Sequence[type[Page]]) -> None:
        super().__init__()
        self.title = title
        self._session, self._help_name, self._kinds = session, help_name, pages
        self._built: dict[int, Page] = {}
        self.bar = QTabBar(expanding=False, drawBase=False)
        self.bar.setObjectName("pages")
        self.bar.setAccessibleName(f"Pages of {title}")
        for kind in pages:
            self.bar.addTab(kind.title.replace("&", "&&"))
        self._stack = QStackedWidget()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self.bar)
        layout.addWidget(self._stack, 1)
        self.bar.currentChanged.connect(self._show_current)
        session.changed.connect(self._offer_pages)
        self._offer_pages()

    @property
    def page_titles(self) -> list[str]:
        """Those that are on offer for the open data."""
        return [kind.title for kind in self._kinds if kind.applies_to(self._session.recipe)]

    @property
    def page(self) -> Page:
        index = self.bar.currentIndex()
        if index not in self._built:
            self._built[index] = self._kinds[index](self._session)
            self._stack.addWidget(self._built[index])
        return self._built[index]

    @property
    def help_name(self) -> str:
        return self._kinds[self.bar.currentIndex()].help or self._help_name

    def show_page(self, title: str) -> None:
        self.bar.setCurrentIndex([kind.title for kind in self._kinds].index(title))

    def show_first_page(self) -> None:
        if offered := self.page_titles:
            self.show_page(offered[0])

    def showEvent(self, event: QShowEvent) -> None:
        self._show_current()

    def _show_current(self) -> None:
        if self.isVisible():
            self._stack.setCurrentWidget(self.page)

    def _offer_pages(self) -> None:
        offered = self.page_titles
        if offered and self._kinds[self.bar.currentIndex()].title not in offered:
            self.show_page(offered[0])
        for index, kind in enumerate(self._kinds):
            # Qt forgets to lay the bar out again if it is told of a visibility that has not changed.
            if self.bar.isTabVisible(index) != (kind.title in offered):
                self.bar.setTabVisible(index, kind.title in offered)
        self.bar.setVisible(len(offered) > 1)
