"""The Data tab."""

from eigenlens_widgets.panels.data import camera, text
from eigenlens_widgets.panels.data.derived_page import DerivedPage
from eigenlens_widgets.panels.data.health_page import HealthPage
from eigenlens_widgets.panels.data.prepare.page import PreparePage
from eigenlens_widgets.panels.data.samples.page import SamplesPage
from eigenlens_widgets.panels.data.table_page import TablePage

PAGES = (TablePage, SamplesPage, PreparePage, HealthPage, DerivedPage, *text.PAGES, *camera.PAGES)
