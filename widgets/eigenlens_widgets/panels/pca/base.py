"""The controls that the pages of the PCA tab share."""

from PySide6.QtWidgets import QWidget

from eigenlens_engine.components import pca_kept
from eigenlens_engine.maths.pca import PcaModel
from eigenlens_widgets.controls.fields import Choice, Integer, Slider
from eigenlens_widgets.controls.scaling import add_scaling
from eigenlens_widgets.page import Page
from eigenlens_widgets.session import Session
from eigenlens_widgets.watch import Watch

_STYLES = {"auto": "Curves if a spectrum", "bars": "Bars", "curves": "Curves"}


class PcaPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._component_fields: list[Integer | Slider] = []
        Watch(session, self, pca_kept, self._fit_limits)

    def add_fit_controls(self) -> list[QWidget]:
        heading = self.form.heading("Fit")
        self.scale = add_scaling(self.form)
        self.keep = self.form.slider(
            "Components to keep",
            "pca.n_components",
            1,
            2,
            "How many go into saved tables, outlier limits, varimax and reconstruction. "
            "The dashed line of a scree plot can be dragged too.",
        )
        self._component_fields.append(self.keep)
        return [heading, self.scale, self.keep]

    def add_component(self, label: str, path: str, tip: str) -> Integer:
        self._component_fields.append(field := self.form.integer(label, path, 1, 2, tip))
        return field

    def add_plane(self) -> None:
        self.x_axis = self.add_component("Component across", "pca_view.x", "The component on the horizontal axis.")
        self.y_axis = self.add_component("Component up", "pca_view.y", "The component on the vertical axis.")

    def add_colour(self) -> Choice:
        tip = "Colour never changes the fit. Click a class in the legend to select its rows."
        return self.form.column("Colour by", "pca_view.colour", tip, first={None: "The target", "": "Nothing"})

    def add_style(self) -> Choice:
        tip = "Curves suit columns that are the points of a spectrum or a time course. Bars show the largest values."
        return self.form.choice("Draw features as", "pca_view.meaning.style", _STYLES, tip)

    def keep_up_to(self, place: float) -> None:
        self.session.edit("Move the cut", {"pca.n_components": max(int(place), 1)}, gesture=True)

    def _fit_limits(self, kept: PcaModel) -> None:
        for field in self._component_fields:
            field.set_limits(1, kept.most_components, automatic=kept.n_components)
