"""The PCA tab."""

from eigenlens_widgets.panels.pca.overview import OverviewPage

PAGES = (OverviewPage,)
