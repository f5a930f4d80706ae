"""The Dimensionality tab."""

from eigenlens_widgets.panels.dimensionality.budget import BudgetPage
from eigenlens_widgets.panels.dimensionality.clusters import ClustersPage
from eigenlens_widgets.panels.dimensionality.distances import DistancesPage
from eigenlens_widgets.panels.dimensionality.empty_space import EmptySpacePage
from eigenlens_widgets.panels.dimensionality.heat_map import HeatMapPage
from eigenlens_widgets.panels.dimensionality.map_page import MapPage
from eigenlens_widgets.panels.dimensionality.my_data import MyDataPage

PAGES = (MyDataPage, MapPage, ClustersPage, HeatMapPage, EmptySpacePage, DistancesPage, BudgetPage)
