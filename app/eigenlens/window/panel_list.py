"""The pages of each tab. Importing this module loads all of them, and pyqtgraph."""

from eigenlens_widgets.panels import data, dimensionality, eigenfaces, pca, predict, selection
from eigenlens_widgets.session import Session
from eigenlens_widgets.tab import Tab


def build_tabs(session: Session, titles: tuple[str, ...]) -> dict[str, Tab]:
    """Each panel's help page has the name of its package."""
    panels = (data, dimensionality, pca, eigenfaces, selection, predict)
    return {
        title: Tab(session, title, panel.__name__.rpartition(".")[2], panel.PAGES)
        for title, panel in zip(titles, panels, strict=True)
    }
