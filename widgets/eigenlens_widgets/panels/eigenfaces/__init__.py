"""The Eigenfaces tab."""

from eigenlens_widgets.panels.eigenfaces.align import AlignPage
from eigenlens_widgets.panels.eigenfaces.evaluate import EvaluatePage
from eigenlens_widgets.panels.eigenfaces.face_map import FaceMapPage
from eigenlens_widgets.panels.eigenfaces.gallery import GalleryPage
from eigenlens_widgets.panels.eigenfaces.recognise import RecognisePage
from eigenlens_widgets.panels.eigenfaces.reconstruct import ReconstructPage

PAGES = (GalleryPage, AlignPage, ReconstructPage, RecognisePage, FaceMapPage, EvaluatePage)
