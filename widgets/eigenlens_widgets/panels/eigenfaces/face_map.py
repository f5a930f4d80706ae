"""The score plot with thumbnails, beside the gallery. What is selected in one is selected in the other."""

from eigenlens_engine.methods.faces import outputs, sentences
from eigenlens_engine.methods.faces.figures import map_figure
from eigenlens_engine.methods.faces.stages import eigenfaces
from eigenlens_engine.methods.faces.tiles import gallery_tiles
from eigenlens_widgets.page import beside
from eigenlens_widgets.panels.eigenfaces.base import THUMBNAIL_HEIGHT, FacesPage
from eigenlens_widgets.session import Session


class FaceMapPage(FacesPage):
    title = "Face map"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        form = self.form
        form.heading("Map")
        self.x_axis = form.integer("Component across", "faces.view.x", 1, 2, "The eigenface on the horizontal axis.")
        self.y_axis = form.integer("Component up", "faces.view.y", 1, 2, "The eigenface on the vertical axis.")
        self.thumbnails = form.check("Thumbnails", "faces.view.thumbnails", "Zoom in to see more of them.")
        form.note("Select points or pictures to find them in the other view. Double-click a picture to recognise it.")
        form.heading("Save as CSV")
        self.save_scores = form.button(
            "Scores…", lambda: self.save_table("face scores", outputs.scores_table), "Each picture on k eigenfaces."
        )
        self.watch(lambda run: eigenfaces(run).most, self._limit_axes)

        self.narrate(sentences.map_sentence)
        self.map = self.plot(map_figure)
        self.pictures = self.grid(gallery_tiles, THUMBNAIL_HEIGHT, shares_rows=True)
        self.set_content(beside(self.map, self.pictures, shares=(7, 2)))

    def _limit_axes(self, most: int) -> None:
        for axis in (self.x_axis, self.y_axis):
            axis.set_limits(1, most)
