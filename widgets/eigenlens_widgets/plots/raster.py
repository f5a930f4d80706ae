"""Very many points, counted into an image that is made anew for each view."""

import math
from typing import Any

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from eigenlens_engine.core.arrays import Floats, Ints

_RUNS = 10_000
_CHUNK = 2**15  # keeps the working arrays in the processor's cache
_OPACITY_BY_COUNT = (np.array([0, 150, 195, 220, 235, 245, 255], dtype=np.uint32)) << 24


class Raster(pg.GraphicsObject):
    def __init__(self, x: Floats, y: Floats, shades: Ints, colours: list[QColor], dot_scale: float = 1) -> None:
        super().__init__()
        self._dot_scale = dot_scale
        self.x_values, self.y_values, self._shades = (_shuffled(values) for values in (x, y, shades))
        for values in (self.x_values, self.y_values):
            values[np.isnan(values)] = np.inf  # out of every view
        self._colours = np.array([colour.rgb() & 0xFFFFFF for colour in colours], dtype=np.uint32)
        self._key: object = None
        self._image = QImage()

    def boundingRect(self) -> QRectF:
        return QRectF(self.viewRect() or QRectF())

    def viewTransformChanged(self) -> None:
        super().viewTransformChanged()
        self.prepareGeometryChange()

    def paint(self, painter: QPainter, *_: Any) -> None:
        view = self.boundingRect()
        on_device = painter.deviceTransform().mapRect(view)
        width, height = round(on_device.width()), round(on_device.height())
        if width < 1 or height < 1:
            return
        # A file is drawn at its own resolution, with dots that look as large as on screen.
        zoom = self._dot_scale * on_device.width() / max(self.getViewBox().width(), 1)
        key = (view.getRect(), width, height)
        if key != self._key:
            pixels = self._pixels(view, width, height, zoom)
            self._key, self._image = key, QImage(pixels.data, width, height, QImage.Format.Format_ARGB32).copy()
        painter.drawImage(view, self._image)

    def _pixels(self, view: QRectF, width: int, height: int, zoom: float) -> NDArray[np.uint32]:
        # A border of one cell collects whatever is out of view, which is quicker than picking it out.
        shape = (height + 2, width + 2)
        cells = np.empty(len(self._shades), dtype=np.intp)
        for start in range(0, len(cells), _CHUNK):
            part = slice(start, start + _CHUNK)
            rows = _cell(self.y_values[part], view.top(), view.height(), height)
            cells[part] = rows * shape[1] + _cell(self.x_values[part], view.left(), view.width(), width)
        shades = np.zeros(shape[0] * shape[1], dtype=np.uint8)
        shades[cells] = self._shades
        counts = np.bincount(cells, minlength=len(shades)).reshape(shape)[1:-1, 1:-1]
        in_view = counts.sum()
        radius = zoom * (3 if in_view < 2000 else 2.3 if in_view < 8000 else 1.5 if in_view < 60_000 else 0.5)
        if in_view < 300_000:
            radius = max(radius, zoom)
        depth, shown = _spread(np.minimum(counts, 6).astype(np.uint8), shades.reshape(shape)[1:-1, 1:-1], radius)
        return np.ascontiguousarray(self._colours.take(shown) | _OPACITY_BY_COUNT.take(depth))


def _cell(values: Floats, start: float, span: float, n_cells: int) -> Ints:
    places = (values - start) * (n_cells / span)
    places += 1
    return np.clip(places, 0.0, n_cells + 1.0, out=places).astype(np.int32)


def _spread(counts: Ints, shades: Ints, radius: float) -> tuple[Ints, Ints]:
    """Grow each occupied cell into a disc."""
    reach = math.floor(radius)
    if not reach:
        return counts, shades
    height, width = counts.shape
    wide_counts, wide_shades = np.pad(counts, reach), np.pad(shades, reach)
    depth, shown = np.zeros_like(counts), np.zeros_like(shades)
    steps = range(-reach, reach + 1)
    # From the rim inwards, so that each cell takes the colour of its nearest point.
    for distance, down, across in sorted(((math.hypot(i, j), i, j) for i in steps for j in steps), reverse=True):
        if distance <= radius:
            window = np.s_[reach + down : reach + down + height, reach + across : reach + across + width]
            depth += wide_counts[window]
            np.minimum(depth, 6, out=depth)
            shown += (wide_shades[window] - shown) * (wide_counts[window] > 0)
    return depth, shown


def _shuffled(values: NDArray[Any]) -> NDArray[Any]:
    """The last point on a cell gives it its colour. In file order, the last class would hide all the others.

    Short runs of rows move together, which is many times quicker than moving each row.
    """
    run = max(len(values) // _RUNS, 1)
    rest = len(values) % run
    shuffled = np.empty(len(values), dtype=values.dtype)
    shuffled[:rest] = values[:rest]
    runs = shuffled[rest:].reshape(-1, run)
    runs[np.random.default_rng(0).permutation(len(runs))] = values[rest:].reshape(-1, run)
    return shuffled
