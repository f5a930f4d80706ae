"""The page that asks how many dimensions the open data really has."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QVBoxLayout, QWidget

from eigenlens_engine.core.figure import Axis, Bars, Curve, Figure
from eigenlens_engine.core.figure_rows import sample_points
from eigenlens_engine.core.notices import counted
from eigenlens_engine.methods.dimension import outputs
from eigenlens_engine.methods.dimension.own_data import (
    MOST_NEIGHBOURS,
    MOST_PERPLEXITY,
    intrinsic,
    mapped_rows,
    pca_map,
    preservation,
    tsne_map,
)
from eigenlens_engine.stages import Run
from eigenlens_widgets.controls.labels import plain_label
from eigenlens_widgets.page import Page, beside, stacked
from eigenlens_widgets.panels.dimensionality.controls import scaling_field, seed_field
from eigenlens_widgets.session import Session

_LOG_FROM = 50  # features or components
_CAUTION = (
    "t-SNE keeps neighbours together and nothing else: the size of a cluster, the gap between two clusters and the "
    "axes mean nothing, and even noise can form clusters. In the PCA map, distances are real but foreshortened."
)


class MyDataPage(Page):
    title = "My data"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        form = self.form
        form.heading("Distances")
        self.scale = scaling_field(form)
        self.neighbours = form.slider(
            "Neighbours to follow",
            "dimension.neighbours",
            1,
            MOST_NEIGHBOURS,
            "How many of each row's nearest rows, over all features, are looked for again in fewer dimensions.",
        )
        form.heading("Maps")
        self.perplexity = form.integer(
            "t-SNE perplexity",
            "dimension.perplexity",
            2,
            MOST_PERPLEXITY,
            "Roughly how many neighbours each row holds on to. Trust only what stays when you change it.",
        )
        self.colour = form.column(
            "Colour by", "pca_view.colour", "The same as in the PCA tab.", first={None: "The target", "": "Nothing"}
        )
        seed_field(form)
        form.heading("Save as CSV")
        for label, table, tip in (
            ("Intrinsic dimension", outputs.intrinsic_table, "The three estimates."),
            ("Neighbours kept", outputs.neighbours_table, "For each number of components."),
            ("Maps", outputs.maps_table, "Each row's place in both maps."),
        ):
            form.button(f"{label}…", partial(self.save_table, label.lower(), table), tip)

        self.watch(outputs.dimension_sentence, self.say)
        self.estimates = self.plot(_estimates_figure)
        self.kept = self.plot(_kept_figure)
        self.pca = self.plot(partial(_map_figure, is_tsne=False))
        self.tsne = self.plot(partial(_map_figure, is_tsne=True))
        plots = stacked(beside(self.estimates, self.kept), beside(self.pca, self.tsne), shares=(2, 3))
        layout = QVBoxLayout(content := QWidget())
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(plots, 1)
        layout.addWidget(plain_label(_CAUTION, role="muted"))
        self.set_content(content)


def _estimates_figure(run: Run) -> Figure:
    named = outputs.estimates(intrinsic(run))
    values = np.array(list(named.values()))
    texts = ["none" if np.isnan(value) else f"{value:,.1f}" for value in values[:-1]] + [f"{values[-1]:,.0f}"]
    is_log = values[-1] > _LOG_FROM
    return Figure(
        "Intrinsic dimension",
        Axis("Dimensions", log=is_log, limits=(0.7, np.nanmax(values) * 1.3) if is_log else None),
        Axis(names=[f"{name}: {text}" for name, text in zip(named, texts, strict=True)]),
        [Bars(values, colour=[0, 0, 0, "muted"], horizontal=True)],
    )


def _kept_figure(run: Run) -> Figure:
    curve = preservation(run)

    def describe(at: int) -> str:
        count = counted(curve.components[at], "component")
        return f"{count}: {curve.kept[at]:.1%} of the neighbours, {curve.variance[at]:.1%} of the variance"

    return Figure(
        "What the first components keep",
        Axis("Components", log=curve.components[-1] > _LOG_FROM, whole=True),
        Axis("Share kept", limits=(0, 1.05), percent=True),
        [
            Curve(curve.components, curve.variance, "muted", "variance", dashed=True),
            Curve(
                curve.components,
                curve.kept,
                0,
                counted(curve.n_neighbours, "nearest neighbour"),
                markers=True,
                describe=describe,
            ),
        ],
    )


def _map_figure(run: Run, is_tsne: bool) -> Figure:
    found, name, axis = (tsne_map(run), "t-SNE", "t-SNE ") if is_tsne else (pca_map(run), "PCA", "PC")
    x, y = found.places.T
    points = sample_points(mapped_rows(run), x, y, run.read(lambda recipe: recipe.pca_view.colour))
    title = f"{name} keeps {found.kept:.0%} of the neighbours"
    return Figure(title, Axis(f"{axis}1"), Axis(f"{axis}2"), [points], equal_aspect=True)
