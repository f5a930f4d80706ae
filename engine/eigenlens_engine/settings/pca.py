"""The choices of PCA."""

from dataclasses import dataclass, field
from typing import Annotated, Literal

from eigenlens_engine.core.options import NAMES_COLUMN
from eigenlens_engine.settings.source import Source

Scale = Literal["standard", "none", "pareto", "range"]
Relative = Literal["ca", "mca", "famd", "factor"]
METHODS: dict[Literal["pca"] | Relative, str] = {
    "pca": "PCA",
    "ca": "CA (counts)",
    "mca": "MCA (categories)",
    "famd": "FAMD (mixed columns)",
    "factor": "Factor analysis",
}
Rotation = Literal["varimax", "promax", "oblimin", "none"]
SCALES = {"standard": "Standard (unit variance)", "none": "None (centre only)", "pareto": "Pareto", "range": "Range"}
Measure = Literal["correlation", "loading", "cos2", "contribution", "row-cos2", "row-contribution"]


def choosing(method: str) -> tuple[tuple[str, object], ...]:
    """The changes that switch to a method. A count of components says nothing of how many factors there are."""
    measure = {"pca": "correlation", "factor": "loading"}.get(method, "contribution")
    return ("pca.method", method), ("pca.n_components", None), ("pca_view.meaning.measure", measure)


@dataclass(frozen=True)
class PcaSettings:
    scale: Scale = "standard"
    n_components: int | Literal["all"] | None = None  # None keeps as many as reach `variance_target`
    variance_target: float = 0.8
    keeps_advised: bool = False  # if so, None keeps as many as parallel analysis finds; new analyses in the window do
    features: tuple[str, ...] = ()  # a subset of the prepared features; empty means all of them
    new_data: Source | None = None  # a second table, projected without taking part in the fit
    method: Literal["pca", Relative] = "pca"
    rotation: Rotation = "varimax"  # of factor analysis


@dataclass(frozen=True)
class SpaceView:
    """The axes of the pairs matrix and of the 3D view."""

    axes: Literal["components", "features"] = "components"
    count: int = 4  # of the pairs matrix
    z: int = 3  # the third component, after `PcaView.x` and `PcaView.y`
    x_feature: str = ""  # empty takes the next feature in the table
    y_feature: str = ""
    z_feature: str = ""


@dataclass(frozen=True)
class MeaningView:
    measure: Measure = "correlation"  # of the heat map
    varimax: bool = False
    blank_below: float = 0.0  # smaller loadings and correlations are not shown
    component: int = 1  # the one that is looked at on its own
    style: Literal["auto", "bars", "curves"] = "auto"  # "auto" draws curves for a spectrum


@dataclass(frozen=True)
class StepsView:
    example: bool = False  # a small table in place of the open data
    step: int = 1


@dataclass(frozen=True)
class PcaView:
    """What the plots show. None of it changes a fit."""

    x: int = 1  # components count from 1
    y: int = 2
    colour: Annotated[str | None, NAMES_COLUMN] = (
        None  # a column; None follows the target, and "" is one colour for all
    )
    shape: Annotated[str, NAMES_COLUMN] = ""  # columns; "" is none
    size: Annotated[str, NAMES_COLUMN] = ""
    label: Annotated[str, NAMES_COLUMN] = ""
    ellipses: bool = False
    biplot: bool = False
    arrows: int = 10  # how many of the longest are drawn
    named: int = 30  # how many columns or categories of CA, MCA and FAMD are named among the rows
    excluded: bool = False  # whether those methods and factor analysis place the excluded rows too
    space: SpaceView = field(default_factory=SpaceView)
    meaning: MeaningView = field(default_factory=MeaningView)
    steps: StepsView = field(default_factory=StepsView)
