"""The legend: entries that flow in lines above the plot, where they never cover data."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Literal

import numpy as np
from pyqtgraph.graphicsItems.ScatterPlotItem import Symbols
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QLinearGradient, QPainter, QPen, QTransform

from eigenlens_engine.core.dataset import Groups
from eigenlens_engine.core.figure import Bars, Colour, Curve, Figure, Heat, Points, Shades
from eigenlens_engine.figures.marks import RASTER_FROM, finite_span
from eigenlens_widgets.plots.style import Style, group_symbol, heat_limits, ramp, shape_symbol

_MOST_GROUPS = 200
_GAP = 12
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter


@dataclass(frozen=True, eq=False)
class Entry:
    text: str
    mark: Literal["none", "marker", "ring", "line", "dashes", "box", "ramp"] = "none"
    colour: Colour = "ink"
    look: str = "o"  # a marker's symbol, or a ramp's palette
    lead: str = ""  # before the mark: the low end of a ramp
    members: tuple[Points, Groups, int] | None = None  # what a click selects


def entries_of(figure: Figure, style: Style) -> list[Entry]:
    entries: list[Entry] = []
    for layer in figure.layers:
        if isinstance(layer, Points) and layer.legend:
            entries += _point_entries(layer, style)
        elif isinstance(layer, Curve) and layer.name:
            entries.append(Entry(layer.name, "dashes" if layer.dashed else "line", layer.colour))
        elif isinstance(layer, Bars) and layer.name and len(layer.heights):
            colour = layer.colour if isinstance(layer.colour, int | str | np.integer) else layer.colour[0]
            entries.append(Entry(layer.name, "box", colour))
        elif isinstance(layer, Heat) and layer.name:
            low, high = _ends(layer)
            entries += [Entry(f"{layer.name}:"), Entry(high, "ramp", look=layer.palette, lead=low)]
    for strip in figure.x.strips:
        if isinstance(strip.colour, Groups | Shades):
            marks = _point_entries(Points((), (), strip.colour, name=strip.name), style)
            entries += [replace(entry, mark="box") if entry.mark == "marker" else entry for entry in marks]
    return entries


def _ends(layer: Heat) -> tuple[str, str]:
    """An end says so if cells lie beyond it."""
    (low, high), (least, most) = heat_limits(layer), finite_span(layer.values)
    slack = 1e-3 * (high - low)
    texts = [(f"{end:,.0f}" if 1e3 <= abs(end) < 1e7 else f"{end:.3g}").replace("-", "−") for end in (low, high)]
    return ("≤ " if least < low - slack else "") + texts[0], ("≥ " if most > high + slack else "") + texts[1]


def _point_entries(layer: Points, style: Style) -> Iterator[Entry]:
    has_shapes = len(layer.x) < RASTER_FROM
    shape = layer.shape if has_shapes else None
    mark: Literal["ring", "marker"] = "ring" if layer.hollow else "marker"
    is_both = shape is not None and bool(layer.name) and layer.shape_name == layer.name
    if isinstance(layer.colour, Groups | Shades) and layer.name:
        yield Entry(f"{layer.name}:")
    if isinstance(layer.colour, Groups):
        for code, label in _present(layer.colour):
            own = group_symbol(code, style) if has_shapes and shape is None else "o"
            symbol = shape_symbol(code) if is_both else own
            yield Entry(label, mark, code, symbol, members=(layer, layer.colour, code))
    elif isinstance(layer.colour, Shades):
        low, high = map(layer.colour.describe, finite_span(layer.colour.values))
        yield Entry(high, "ramp", look="sequential", lead=low)
        if np.isnan(layer.colour.values).any():
            yield Entry("missing", mark, -1)
    elif layer.name:
        yield Entry(layer.name, mark, layer.colour)
    if shape is not None and not is_both:
        yield Entry(f"{layer.shape_name or 'Shape'}:")
        for code, label in _present(shape):
            yield Entry(label, mark, "muted", shape_symbol(code), members=(layer, shape, code))


def _present(groups: Groups) -> list[tuple[int, str]]:
    is_present = np.zeros(len(groups.labels) + 1, dtype=bool)  # the last stands for code -1
    is_present[groups.codes] = True
    present = [(int(code), groups.labels[code]) for code in np.flatnonzero(is_present[:-1])[:_MOST_GROUPS]]
    return [*present, (-1, "missing")] if is_present[-1] else present


def lay_out(entries: list[Entry], area: QRectF, style: Style) -> list[tuple[QRectF, Entry]]:
    """Each entry's box. What does not fit in the area is summed up in a last entry."""
    line = style.metrics.height() + 2
    placed: list[tuple[QRectF, Entry]] = []
    left, top = area.left(), area.top()
    widths = [min(_mark_width(e, style) + style.metrics.horizontalAdvance(e.text) + 2, area.width()) for e in entries]
    for place, (entry, width) in enumerate(zip(entries, widths, strict=True)):
        needed = width
        if entry.mark == "none":
            # A title stays with its first entry, and that of an annotation bar with all that fit on a line.
            n_boxes = len(list(takewhile(lambda one: one.mark == "box", entries[place + 1 :])))
            whole = sum(widths[place : place + 1 + n_boxes]) + _GAP * n_boxes
            needed = whole if n_boxes and whole <= area.width() else sum(widths[place : place + 2]) + _GAP / 2
        if left + needed > area.right() and placed:
            left, top = area.left(), top + line
            if top + line > max(area.bottom(), area.top() + 2 * line):
                return [*placed, (QRectF(left, top, area.width(), line), Entry("… and more: hover to identify"))]
        placed.append((QRectF(left, top, width, line), entry))
        left += width + (_GAP / 2 if entry.mark == "none" else _GAP)
    return placed


def _mark_width(entry: Entry, style: Style) -> float:
    in_lines = {"none": 0, "marker": 0.9, "ring": 0.9, "box": 1, "line": 1.7, "dashes": 1.7, "ramp": 6}[entry.mark]
    return in_lines * style.metrics.height() + style.metrics.horizontalAdvance(entry.lead)


def paint_entry(painter: QPainter, box: QRectF, entry: Entry, style: Style) -> None:
    text = box.adjusted(_mark_width(entry, style), 0, 0, 0)
    painter.setPen(style.colour("muted" if entry.mark == "none" else "ink"))
    painter.drawText(text, _LEFT, style.elided(entry.text, text.width()))
    painter.drawText(box, _LEFT, entry.lead)
    size = 0.6 * style.metrics.height()
    left = box.left() + (style.metrics.horizontalAdvance(entry.lead) + 4 if entry.lead else 0)
    mark = QRectF(left, box.center().y() - size / 2, text.left() - left - 4, size)
    colour = style.colour(entry.colour)
    if entry.mark in ("marker", "ring"):
        outline = QTransform(size, 0, 0, size, mark.center().x(), mark.center().y()).map(Symbols[entry.look])
        painter.fillPath(outline, colour) if entry.mark == "marker" else painter.strokePath(outline, QPen(colour, 1.5))
    elif entry.mark in ("line", "dashes"):
        painter.setPen(QPen(colour, 2, Qt.PenStyle.DashLine if entry.mark == "dashes" else Qt.PenStyle.SolidLine))
        painter.drawLine(QLineF(mark.left(), mark.center().y(), mark.right(), mark.center().y()))
    elif entry.mark == "box":
        painter.fillRect(mark, colour)
    elif entry.mark == "ramp":
        gradient = QLinearGradient(mark.topLeft(), mark.topRight())
        for step, shade in enumerate(ramp(entry.look, 9)):
            gradient.setColorAt(step / 8, QColor(*map(int, shade)))
        painter.fillRect(mark, gradient)
