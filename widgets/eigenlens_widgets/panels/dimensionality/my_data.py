"""The page that asks how many dimensions the open data really has."""

from functools import partial

import numpy as np

from eigenlens_engine.core.figure import Axis, Bars, Curve, Figure
from eigenlens_engine.core.notices import counted
from eigenlens_engine.methods.dimension import outputs
from eigenlens_engine.methods.dimension.own_data import (
    MOST_NEIGHBOURS,
    intrinsic,
    preservation,
)
from eigenlens_engine.stages import Run
from eigenlens_widgets.page import Page, stacked
from eigenlens_widgets.panels.dimensionality.controls import scaling_field, seed_field
from eigenlens_widgets.session import Session

_LOG_FROM = 50  # features or components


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
        seed_field(form)
        form.heading("Save as CSV")
        for label, table, tip in (
            ("Intrinsic dimension", outputs.intrinsic_table, "The three estimates."),
            ("Neighbours kept", outputs.neighbours_table, "For each number of components."),
        ):
            form.button(f"{label}…", partial(self.save_table, label.lower(), table), tip)

        self.watch(outputs.dimension_sentence, self.say)
        self.estimates = self.plot(_estimates_figure)
        self.kept = self.plot(_kept_figure)
        self.set_content(stacked(self.estimates, self.kept, shares=(2, 3)))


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
