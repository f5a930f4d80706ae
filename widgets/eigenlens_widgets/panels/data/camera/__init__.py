"""The Data tab's pages for Cherenkov camera events."""

from eigenlens_widgets.panels.data.camera.page import CameraPage
from eigenlens_widgets.panels.data.camera.showers import ShowersPage

PAGES = (CameraPage, ShowersPage)
