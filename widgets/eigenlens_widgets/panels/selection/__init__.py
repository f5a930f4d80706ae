"""The Feature selection tab."""

from eigenlens_widgets.panels.selection.mrmr_page import MrmrPage
from eigenlens_widgets.panels.selection.ranking_page import RankingPage
from eigenlens_widgets.panels.selection.redundancy_page import RedundancyPage
from eigenlens_widgets.panels.selection.search_page import SearchPage
from eigenlens_widgets.panels.selection.shift_page import ShiftPage
from eigenlens_widgets.panels.selection.validation_page import ValidationPage

PAGES = (RankingPage, RedundancyPage, MrmrPage, SearchPage, ValidationPage, ShiftPage)
