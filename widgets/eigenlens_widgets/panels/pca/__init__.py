"""The PCA tab."""

from eigenlens_widgets.panels.pca.annotations import AnnotationsPage
from eigenlens_widgets.panels.pca.group_tests import GroupTestsPage
from eigenlens_widgets.panels.pca.how_many import HowManyPage
from eigenlens_widgets.panels.pca.meaning import MeaningPage
from eigenlens_widgets.panels.pca.new_data import NewDataPage
from eigenlens_widgets.panels.pca.outliers import OutliersPage
from eigenlens_widgets.panels.pca.overview import OverviewPage
from eigenlens_widgets.panels.pca.reconstruct import ReconstructPage
from eigenlens_widgets.panels.pca.reliability import ReliabilityPage
from eigenlens_widgets.panels.pca.scores import ScoresPage
from eigenlens_widgets.panels.pca.space import PairsPage, ThreeDPage
from eigenlens_widgets.panels.pca.stability import StabilityPage
from eigenlens_widgets.panels.pca.steps import StepsPage

PAGES = (
    OverviewPage,
    ScoresPage,
    PairsPage,
    ThreeDPage,
    GroupTestsPage,
    HowManyPage,
    ReconstructPage,
    MeaningPage,
    AnnotationsPage,
    StabilityPage,
    ReliabilityPage,
    OutliersPage,
    NewDataPage,
    StepsPage,
)
