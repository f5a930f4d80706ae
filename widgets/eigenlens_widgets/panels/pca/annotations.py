"""Which annotation goes with which component."""

from dataclasses import replace

import numpy as np

from eigenlens_engine.core.errors import DataError
from eigenlens_engine.core.figure import Axis, Figure, Heat, Labels, Points
from eigenlens_engine.core.names import component_names
from eigenlens_engine.methods.pca.meaning import outputs
from eigenlens_engine.methods.pca.meaning.supplementary import (
    Supplement,
    annotations,
    association_sentence,
    supplements,
)
from eigenlens_engine.methods.pca.stages import pca_fit, shown_plane
from eigenlens_engine.prepare.chosen import chosen_features
from eigenlens_engine.stages import Run
from eigenlens_widgets.controls.fields import Choice
from eigenlens_widgets.page import stacked
from eigenlens_widgets.panels.pca.base import PcaPage
from eigenlens_widgets.panels.pca.figures import score_figure
from eigenlens_widgets.session import Session
from eigenlens_widgets.watch import Watch


class AnnotationsPage(PcaPage):
    title = "Annotations"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        form = self.form
        form.heading("Supplementary columns")
        form.note("The target and the annotations take no part in the fit, and are laid over it.")
        self.make = form.add(
            Choice({}), "Make a feature supplementary", "It becomes an annotation, which the Data tab can undo."
        )
        self.make.edited.connect(self._make_supplementary)
        Watch(session, self.make, _feature_options, self.make.set_options)
        self.make.show_value("")
        form.heading("Score plot")
        self.add_plane()
        self.colour = self.add_colour()
        self.saving = self.add_saving(
            {
                "Associations": (outputs.annotation_table, "R² and p-value of each annotation with each component."),
                "Categories": (outputs.category_table, "Each category's centre, cos² and v-test."),
            }
        )
        self._found = self.watch(_annotations, self._show_found)
        self.heat, self.scores = self.plot(association_figure), self.plot(centres_figure)
        self.heat.clicked.connect(self._look_at)
        self._split = stacked(self.heat, self.scores)
        self.set_content(self._split)

    def _show_found(self, found: tuple[Supplement, ...]) -> None:
        self.say(association_sentence(found))
        share = min(230 + 35 * len(found), 550)  # of a thousand: the heat map grows with its rows
        self._split.setSizes([10 * share, 10 * (1000 - share)])

    def _make_supplementary(self, name: str) -> None:
        self.make.show_value("")
        if name:
            self.session.edit(
                f"Make “{name}” supplementary", {"roles": self.session.recipe.roles_with({name: "annotation"})}
            )

    def _look_at(self, heat: Heat, cell: int) -> None:
        if found := self._found.value:
            row, place = divmod(cell, heat.values.shape[1])
            plane = {"pca_view.x": 1, "pca_view.y": max(place + 1, 2)}
            self.session.edit(f"Colour by “{found[row].name}”", {"pca_view.colour": found[row].name, **plane})


def _feature_options(run: Run) -> dict[str, str]:
    return {"": "Choose…", **{column.name: column.name for column in chosen_features(run).data.features}}


def _annotations(run: Run) -> tuple[Supplement, ...]:
    if found := annotations(run):
        return found
    raise DataError(
        "There is no target or annotation that varies. Give a column such as batch, sex or date that role on the "
        "Data tab, or choose a feature on the left."
    )


def association_figure(run: Run) -> Figure:
    found = _annotations(run)
    explained = np.array([one.explained for one in found])
    components = component_names(explained.shape[1])

    def describe(cell: int) -> str:
        row, place = divmod(cell, len(components))
        one = found[row]
        size = f"{one.explained[place]:.1%} of {components[place]} goes with {one.name}"
        return f"{size}\np = {one.p_value[place]:.2g}\nClick to see it in the score plot."

    heat = Heat(explained, "R²", "blues", (0, 1), cell_format="{:.2f}", describe=describe)
    rows = Axis(names=[one.name for one in found])
    return Figure(
        "Share of each component that goes with an annotation", Axis("Component", names=components), rows, [heat]
    )


def centres_figure(run: Run) -> Figure:
    figure = score_figure(run)
    found = [(one.name, one.categories) for one in supplements(run, shown_plane(run)) if one.categories]
    if not found or pca_fit(run).n_components == 1:
        return figure
    x, y = np.vstack([groups.centres for _, groups in found]).T
    labels = [f"{name} {label}" if len(label) < 3 else label for name, groups in found for label in groups.labels]
    tips = [
        f"{name}: {label}\n{count:,} rows\ncos² {cos2.sum():.2f}; v-tests {v_test[0]:.1f} and {v_test[1]:.1f}"
        for name, groups in found
        for label, count, cos2, v_test in zip(groups.labels, groups.counts, groups.cos2, groups.v_test, strict=True)
    ]
    centres = Points(x, y, "ink", size=12, name="centre of a category", describe=tips.__getitem__, hollow=True)
    return replace(figure, title="Scores and categories", layers=[*figure.layers, centres, Labels(x, y, labels)])
