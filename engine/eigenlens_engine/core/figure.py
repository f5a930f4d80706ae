"""What a plot shows, as plain data. A figure is built on a worker, and can be drawn in any theme and at any size.

All text in a figure is drawn literally. A NaN coordinate leaves that point out.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NewType

import numpy as np
from numpy.typing import NDArray

from eigenlens_engine.core.arrays import Bools, Floats, Ints
from eigenlens_engine.core.dataset import Groups
from eigenlens_engine.core.notices import Notice
from eigenlens_engine.core.tiles import Tiles

Values = NDArray[Any] | Sequence[float]
Hex = NewType("Hex", str)
Colour = int | Hex | Literal["accent", "ink", "muted", "line", "good", "bad", "warning"]
"""A series of the colour-blind-safe palette by number (a class's code), "#rrggbb", or the theme's by name."""
Ramp = Literal["sequential", "diverging", "blues", "grey", "greys"]
OfClass = tuple[str, str] | None
"""The column and class whose colour a layer takes. It need not be given where the layer's name is that class."""
Describe = Callable[[int], str]
"""The hover text for the item at a position."""


@dataclass(frozen=True, eq=False)
class Tree:
    """A dendrogram in the margin. Each row of both arrays holds the four corners of one merge."""

    places: Floats
    heights: Floats


@dataclass(frozen=True, eq=False)
class Strip:
    """A bar in the margin, with a colour for each position of the axis."""

    name: str
    colour: "Groups | Shades | Bools"  # truth values mark some positions, and need no legend


@dataclass(frozen=True, eq=False)
class Axis:
    label: str = ""
    names: Sequence[str] | None = None  # of the positions 0, 1, 2 ...; on the y axis they run from the top down
    limits: tuple[float, float] | None = None  # the first view; by default, and at an end that is NaN, the data's
    log: bool = False
    whole: bool = False  # ticks at whole numbers only
    percent: bool = False  # 0.25 reads 25%
    reverse: bool = False
    prepared: bool = False  # it shows prepared values, so its title gains the names of the transforms
    every_name: bool = False  # all names in view, in smaller letters if need be, or else none
    tree: Tree | None = None  # above the plot, or to its left, which moves the names to the right
    strips: Sequence[Strip] = ()  # above the plot; of the x axis only


@dataclass(frozen=True, eq=False)
class Shades:
    """Colour by a number."""

    values: Floats
    describe: Callable[[float], str] = "{:.4g}".format  # for the two ends of the colour bar


@dataclass(frozen=True, eq=False)
class Points:
    """Markers, or a raster when there are thousands. With `row_ids` they share the row selection."""

    x: Values
    y: Values
    colour: Colour | Groups | Shades = 0
    shape: Groups | None = None
    size: float | Floats = 7  # in pixels
    name: str = ""  # in the legend: the entry of a single colour, or the title of the groups or shades
    shape_name: str = ""
    row_ids: Ints | None = None
    describe: Describe | None = None
    hollow: bool = False
    legend: bool = True  # False where an axis or a neighbouring plot already names the colours
    of_class: OfClass = None


@dataclass(frozen=True, eq=False)
class Curve:
    """A line, which a NaN breaks: one curve can hold many strokes."""

    x: Values
    y: Values
    colour: Colour = 0
    name: str = ""
    dashed: bool = False
    markers: bool = False
    width: float = 2
    band: tuple[Values, Values] | None = None  # the low and high edges of a shaded spread
    filled: bool = False  # shade the inside of a closed curve, such as an ellipse
    describe: Describe | None = None
    outline: str = ""  # of one that is drawn round a class: what it is, which the legend says once
    of_class: OfClass = None


@dataclass(frozen=True, eq=False)
class Bars:
    heights: Values
    positions: Values | None = None  # by default 0, 1, 2 ...
    colour: Colour | Sequence[Colour] = 0
    name: str = ""
    horizontal: bool = False
    width: float | Floats = 0.75
    interval: tuple[Values, Values] | None = None  # the low and high ends of error bars
    opacity: float = 1
    describe: Describe | None = None
    of_class: OfClass = None


@dataclass(frozen=True, eq=False)
class Heat:
    """A matrix or a picture. Cell (row, column) is centred on x = column, y = row, unless `extent` says otherwise."""

    values: NDArray[Any]
    name: str = ""  # the title of the colour bar; there is none without it
    palette: Ramp = "sequential"
    limits: tuple[float, float] | None = None
    extent: tuple[float, float, float, float] | None = None  # x from, x to, y from, y to
    cell_format: str = ""  # such as "{:.2f}": written into the cells where it fits
    describe: Describe | None = None  # takes row * columns + column


@dataclass(frozen=True, eq=False)
class Guide:
    """A line across the plot at x = `value`, or at y = `value` if it is not `vertical`."""

    value: float
    label: str = ""
    vertical: bool = True
    colour: Colour = "muted"
    dashed: bool = True
    drag_limits: tuple[float, float] | None = None  # if given, it can be dragged: see `Plot.guide_moved`


@dataclass(frozen=True, eq=False)
class Labels:
    """Texts beside points, or at the tips of arrows from the origin. Where room runs out, the earlier stay."""

    x: Values
    y: Values
    texts: Sequence[str]
    colour: Colour = "ink"
    arrows: bool = False


@dataclass(frozen=True, eq=False)
class Thumbnails:
    """Small pictures on points. Where two would collide the earlier stays, so zooming in shows more."""

    x: Values
    y: Values
    image: Callable[[int], NDArray[np.uint8]]  # grey
    height: int = 40
    colours: Ints | None = None  # series numbers for the frames


Layer = Points | Curve | Bars | Heat | Guide | Labels | Thumbnails


@dataclass(frozen=True)
class ClassMark:
    column: str
    label: str  # as read
    shown: str
    colour: Colour
    marker: str  # "" leaves it to the plot


@dataclass(frozen=True)
class Look:
    """The user's choices that are no part of the axes and layers. `figures.styling` makes it."""

    palette: str = "standard"
    grid: bool = True
    marker_scale: float = 1
    font: str = ""
    text_scale: float = 1
    legend: str = "above"
    unlisted: frozenset[str] = frozenset()  # the names of layers and strips that the legend leaves out
    moved: Mapping[tuple[str, int], tuple[float, float]] = field(default_factory=dict)  # see `MovedLabel`
    classes: Mapping[Layer | Strip, Mapping[int, ClassMark]] = field(default_factory=dict)  # by the colour's number
    notices: tuple[Notice, ...] = ()  # of classes that get no outline
    about: Callable[[str], str] | None = field(default=None, compare=False)  # a feature's description, by its name


@dataclass(frozen=True, eq=False)
class Figure:
    title: str
    x: Axis
    y: Axis
    layers: Sequence[Layer]  # from the back to the front
    equal_aspect: bool = False
    framed: bool = True  # False for a picture or a 3D view: no ticks, grid or axis lines
    rotatable: bool = False  # dragging emits `Plot.dragged` instead of panning
    height_share: float | None = None  # of the width, where a page's usual shape would not do
    id: str = ""  # its `Chart`'s
    look: Look = field(default_factory=Look)

    @property
    def is_matrix(self) -> bool:
        """Whether it is cells from edge to edge, so that it needs no axis lines and has nothing to see outside."""
        return self.x.every_name and self.y.every_name


Drawing = Figure | Tiles


def histogram(edges: Floats, counts: Values, colour: Colour = 0, name: str = "", opacity: float = 1) -> Bars:
    def describe(index: int) -> str:
        return f"{edges[index]:.4g} to {edges[index + 1]:.4g}: {counts[index]:,.6g}"

    centres = edges[:-1] + np.diff(edges) / 2
    return Bars(counts, centres, colour, name, width=np.diff(edges), opacity=opacity, describe=describe)


def picture(
    title: str, pixels: NDArray[Any], limits: tuple[float, float] | None = None, signed: bool = False
) -> Figure:
    """A grey image; with `signed`, one in two colours around zero."""
    layer = Heat(pixels, palette="diverging" if signed else "grey", limits=limits)
    return Figure(title, Axis(), Axis(reverse=True), [layer], equal_aspect=True, framed=False)
