"""How the user wants figures to look. None of it changes a result."""

from dataclasses import dataclass, field, replace
from typing import Literal

Palette = Literal["standard", "bright", "muted", "dark", "grey"]
Marker = Literal["circle", "triangle", "square", "diamond", "wedge", "pentagon", "star", "plus", "cross", "hexagon"]
LegendPlace = Literal["above", "right", "below", "top-left", "top-right", "bottom-left", "bottom-right", "none"]
Outline = Literal["none", "ellipses", "hulls"]


@dataclass(frozen=True)
class ClassStyle:
    column: str
    label: str  # as read, so that it outlasts a new name
    colour: str = ""  # "#rrggbb"; "" is the palette's
    marker: Marker | None = None


@dataclass(frozen=True)
class AxisStyle:
    of: str = ""  # the axis's own title, so that what was chosen for PC2 never lands on PC3
    title: str | None = None
    low: float | None = None
    high: float | None = None
    flipped: bool = False


@dataclass(frozen=True)
class MovedLabel:
    text: str
    nth: int  # among the labels of that text
    across: float  # from its point to its centre, in line heights, so that it holds at any size
    down: float


@dataclass(frozen=True)
class FigureStyle:
    """None leaves a choice to the figure."""

    id: str
    of: str = ""  # the figure's own title, which `title` replaces
    title: str | None = None
    x: AxisStyle = field(default_factory=AxisStyle)
    y: AxisStyle = field(default_factory=AxisStyle)
    equal: bool | None = None
    grid: bool = True
    marker_size: int = 100  # per cent
    font: str = ""  # a family
    text_size: int = 100  # per cent
    legend: LegendPlace = "above"
    outline: Outline | None = None
    moved: tuple[MovedLabel, ...] = ()


@dataclass(frozen=True)
class Looks:
    palette: Palette = "standard"
    shapes: bool = False  # whether classes differ in their markers too
    classes: tuple[ClassStyle, ...] = ()
    figures: tuple[FigureStyle, ...] = ()

    def of_figure(self, figure_id: str) -> FigureStyle:
        return next((one for one in self.figures if one.id == figure_id), FigureStyle(figure_id))

    def with_figure(self, style: FigureStyle) -> "Looks":
        others = tuple(one for one in self.figures if one.id != style.id)
        return replace(self, figures=others if style == FigureStyle(style.id) else (*others, style))

    def of_class(self, column: str, label: str) -> ClassStyle:
        own = (one for one in self.classes if (one.column, one.label) == (column, label))
        return next(own, ClassStyle(column, label))

    def with_class(self, style: ClassStyle) -> "Looks":
        others = tuple(one for one in self.classes if (one.column, one.label) != (style.column, style.label))
        return replace(self, classes=others if style == ClassStyle(style.column, style.label) else (*others, style))
