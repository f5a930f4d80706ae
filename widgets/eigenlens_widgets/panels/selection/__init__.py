"""The Feature selection tab."""

from eigenlens_widgets.panels.selection.compare_page import ComparePage
from eigenlens_widgets.panels.selection.intervals_page import IntervalsPage
from eigenlens_widgets.panels.selection.model_page import ModelPage
from eigenlens_widgets.panels.selection.mrmr_page import MrmrPage
from eigenlens_widgets.panels.selection.ranking_page import RankingPage
from eigenlens_widgets.panels.selection.redundancy_page import RedundancyPage
from eigenlens_widgets.panels.selection.search_page import SearchPage
from eigenlens_widgets.panels.selection.shift_page import ShiftPage
from eigenlens_widgets.panels.selection.validation_page import ValidationPage

PAGES = (
    RankingPage,
    ComparePage,
    RedundancyPage,
    MrmrPage,
    SearchPage,
    ModelPage,
    IntervalsPage,
    ValidationPage,
    ShiftPage,
)
