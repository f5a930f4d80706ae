"""The five tabs, and the start page that stands in for the first while nothing is open."""

from PySide6.QtWidgets import QHBoxLayout, QStackedWidget, QTabBar, QVBoxLayout, QWidget

from eigenlens_widgets.panels import data, dimensionality, eigenfaces, pca, selection
from eigenlens_widgets.session import Session
from eigenlens_widgets.tab import Tab

_TABS = (
    ("Data", "data", data.PAGES),
    ("Dimensionality", "dimensionality", dimensionality.PAGES),
    ("PCA", "pca", pca.PAGES),
    ("Eigenfaces", "eigenfaces", eigenfaces.PAGES),
    ("Feature selection", "selection", selection.PAGES),
)


class Tabs(QWidget):
    def __init__(self, session: Session, start_page: QWidget, guide: QWidget) -> None:
        super().__init__()
        self._session, self._start_page = session, start_page
        self.by_title = {title: Tab(session, title, help_name, pages) for title, help_name, pages in _TABS}
        self.bar = QTabBar(expanding=False, drawBase=False, usesScrollButtons=False)
        self.bar.setObjectName("tabs")
        self.bar.setAccessibleName("Tabs")
        self._stack = QStackedWidget()
        self._stack.addWidget(start_page)
        for title, tab in self.by_title.items():
            self.bar.addTab(title)
            self._stack.addWidget(tab)
        strip = QHBoxLayout(top := QWidget())
        top.setObjectName("tabs")
        strip.setContentsMargins(0, 0, 0, 0)
        strip.addWidget(self.bar)
        strip.addStretch()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(top)
        layout.addWidget(guide)
        layout.addWidget(self._stack, 1)
        self.bar.currentChanged.connect(self._show_current)
        session.changed.connect(self._show_current)
        session.page_requested.connect(self.show_page)

    @property
    def current(self) -> Tab:
        return self.by_title[self.bar.tabText(self.bar.currentIndex())]

    def show_page(self, tab: str, page: str = "") -> None:
        if page:
            self.by_title[tab].show_page(page)
        self.bar.setCurrentIndex(list(self.by_title).index(tab))

    def _show_current(self) -> None:
        is_at_start = self._session.recipe.source is None and self.current.title == "Data"
        self._stack.setCurrentWidget(self._start_page if is_at_start else self.current)
