"""The figures of the data's own dimension."""

import numpy as np

from eigenlens_engine.core.figure import Axis, Bars, Curve, Figure
from eigenlens_engine.core.notices import counted
from eigenlens_engine.methods.dimension import outputs
from eigenlens_engine.methods.dimension.own_data import intrinsic, preservation
from eigenlens_engine.stages import Run

_LOG_FROM = 50  # features or components


def estimates_figure(run: Run) -> Figure:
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


def kept_figure(run: Run) -> Figure:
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
