"""What lies under the pointer, or inside an outline. All coordinates are the view's."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QImage, QPainter, QPolygonF

from eigenlens_engine.core.arrays import Floats, Ints
from eigenlens_engine.core.figure import Bars, Curve, Figure, Heat, Layer, Points
from eigenlens_widgets.plots.items import bar_boxes
from eigenlens_widgets.plots.scale import Scale, bar_positions, heat_extent

_REACH = 8  # pixels
_STENCIL = 1024


@dataclass(frozen=True, eq=False)
class Hit:
    layer: Layer
    index: int  # of the point or bar; in a heat map, row * columns + column
    text: str


def hit_at(figure: Figure, x: Scale, y: Scale, place: QPointF, pixel: tuple[float, float]) -> Hit | None:
    """The frontmost item at a place. `pixel` is the width and height of one."""
    for layer in reversed(figure.layers):
        if isinstance(layer, Points) or (isinstance(layer, Curve) and (layer.markers or layer.describe)):
            found = _nearest(layer, x, y, place, pixel)
        elif isinstance(layer, Bars):
            found = _bar_at(layer, x, y, place, pixel)
        elif isinstance(layer, Heat):
            found = _cell_at(layer, x, y, place)
        else:
            continue
        if found:
            index, text = found
            return Hit(layer, index, layer.describe(index) if layer.describe else text)
    return None


def _value_text(scale: Scale, value: float) -> str:
    names = scale.axis.names
    if names is not None and 0 <= round(value) < len(names):
        return names[round(value)]
    return f"{value:.1%}" if scale.axis.percent else f"{value:.5g}"


def _nearest(
    layer: Points | Curve, x: Scale, y: Scale, place: QPointF, pixel: tuple[float, float]
) -> tuple[int, str] | None:
    xs, ys = x.to_view(layer.x), y.to_view(layer.y)
    near = np.flatnonzero((xs > place.x() - _REACH * pixel[0]) & (xs < place.x() + _REACH * pixel[0]))
    distances = np.hypot((xs[near] - place.x()) / pixel[0], (ys[near] - place.y()) / pixel[1])
    if not (distances <= _REACH).any():
        return None
    index = int(near[np.nanargmin(distances)])
    return index, f"{_value_text(x, layer.x[index])}, {_value_text(y, layer.y[index])}"


def _bar_at(layer: Bars, x: Scale, y: Scale, place: QPointF, pixel: tuple[float, float]) -> tuple[int, str] | None:
    left, right, bottom, top = bar_boxes(layer, x, y)
    # A short bar would be hard to hit, so each reaches a little beyond its ends.
    slack_x, slack_y = (_REACH * pixel[0], 0) if layer.horizontal else (0, _REACH * pixel[1])
    inside = (left - slack_x <= place.x()) & (place.x() <= right + slack_x)
    inside &= (bottom - slack_y <= place.y()) & (place.y() <= top + slack_y)
    inside &= ~np.isnan(np.asarray(layer.heights, dtype=np.float64))
    if not inside.any():
        return None
    index = int(inside.argmax())
    across, along = (y, x) if layer.horizontal else (x, y)
    return index, f"{_value_text(across, bar_positions(layer)[index])}: {_value_text(along, layer.heights[index])}"


def _cell_at(layer: Heat, x: Scale, y: Scale, place: QPointF) -> tuple[int, str] | None:
    left, right, bottom, top = heat_extent(layer)
    at_x, at_y = x.from_view(place.x()), y.from_view(place.y())
    across, down = (at_x - left) / (right - left or 1), (at_y - bottom) / (top - bottom or 1)
    if not (0 <= across < 1 and 0 <= down < 1 and layer.values.size):
        return None
    n_rows, n_columns = layer.values.shape
    row, column = int(down * n_rows), int(across * n_columns)
    where = f"{_value_text(y, at_y)}, {_value_text(x, at_x)}: " if y.axis.names and x.axis.names else ""
    return row * n_columns + column, f"{where}{layer.values[row, column]:.4g}"


def enclosed(xs: Floats, ys: Floats, outline: QPolygonF) -> Ints:
    """The points inside an outline. It is painted into a stencil, so a million points cost one look-up each."""
    box = outline.boundingRect()
    if box.isEmpty():
        return np.empty(0, dtype=np.intp)
    inside = np.flatnonzero((xs >= box.left()) & (xs <= box.right()) & (ys >= box.top()) & (ys <= box.bottom()))
    across, down = _STENCIL / box.width(), _STENCIL / box.height()
    stencil = QImage(_STENCIL, _STENCIL, QImage.Format.Format_Grayscale8)
    stencil.fill(0)
    with QPainter(stencil) as painter:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(Qt.GlobalColor.white)
        corners = [QPointF((p.x() - box.left()) * across, (p.y() - box.top()) * down) for p in outline.toList()]
        painter.drawPolygon(corners, Qt.FillRule.WindingFill)
    cells = np.frombuffer(stencil.constBits(), dtype=np.uint8).reshape(_STENCIL, _STENCIL)
    columns = np.minimum((xs[inside] - box.left()) * across, _STENCIL - 1).astype(np.intp)
    rows = np.minimum((ys[inside] - box.top()) * down, _STENCIL - 1).astype(np.intp)
    return inside[cells[rows, columns] > 0]
