"""From a figure's abstract colours to real ones."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPen

from eigenlens_engine.core.arrays import Ints
from eigenlens_engine.core.dataset import Groups
from eigenlens_engine.core.figure import Colour, Heat, Points, Shades
from eigenlens_engine.figures.marks import finite_span
from eigenlens_widgets.theme import Theme

SYMBOLS = ("o", "t1", "s", "d", "t", "p", "star", "+", "x", "h")

_N_COLOURS = 50  # after so many groups, the theme's colours repeat
_N_SHADES = 64
_RAMPS = {
    "diverging": ("#2166ac", "#92c5de", "#f7f7f7", "#f4a582", "#b2182b"),
    "blues": ("#f7fbff", "#6baed6", "#08306b"),
    "grey": ("#000000", "#ffffff"),
}


@dataclass(frozen=True)
class Style:
    theme: Theme
    font: QFont  # sized in pixels, so that it is laid out alike on screen and in a file

    @property
    def metrics(self) -> QFontMetricsF:
        return QFontMetricsF(self.font)

    def colour(self, colour: Colour | str, opacity: float = 1) -> QColor:
        real = self.theme.colour(colour)
        real.setAlphaF(opacity)
        return real

    def pen(self, colour: Colour | str, width: float = 1, dashed: bool = False) -> QPen:
        pen: QPen = pg.mkPen(self.colour(colour), width=width)
        pen.setStyle(Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine)
        return pen

    def sized(self, pixels: int) -> "Style":
        font = QFont(self.font)
        font.setPixelSize(pixels)
        return Style(self.theme, font)

    def elided(self, text: str, width: float) -> str:
        return self.metrics.elidedText(" ".join(text.split()), Qt.TextElideMode.ElideMiddle, width)


@cache
def ramp(palette: str, length: int = 256) -> NDArray[np.uint8]:
    """Rows of red, green and blue."""
    colours = pg.ColorMap(None, _RAMPS[palette]) if palette in _RAMPS else pg.colormap.get("viridis")
    return np.asarray(colours.getLookupTable(nPts=length, alpha=False), dtype=np.uint8)


def heat_limits(layer: Heat) -> tuple[float, float]:
    low, high = layer.limits or finite_span(layer.values)
    if layer.palette == "diverging" and not layer.limits:
        high = max(-low, high) or 1
        low = -high
    return low, high if high > low else low + max(abs(low), 1)


def heat_pixels(values: NDArray[Any], palette: str, limits: tuple[float, float]) -> NDArray[np.uint8]:
    """Red, green, blue and opacity. A missing value is clear."""
    shares = np.clip((np.asarray(values, dtype=np.float64) - limits[0]) / (limits[1] - limits[0]), 0, 1)
    colours = np.vstack([np.insert(ramp(palette), 3, 255, axis=1), np.zeros(4, np.uint8)])
    return colours.take(np.nan_to_num(shares * 255 + 0.5, nan=256).astype(np.intp), axis=0)


def point_colours(layer: Points, style: Style) -> tuple[Ints, list[QColor]]:
    """A few colours to share, and the one that each point takes. The last is for a missing value."""
    if isinstance(layer.colour, Groups):
        codes = layer.colour.codes
        colours = [style.colour(code) for code in range(min(len(layer.colour.labels), _N_COLOURS))]
        shade_of = np.append(np.arange(len(layer.colour.labels)) % _N_COLOURS, len(colours)).astype(np.uint8)
        return shade_of[codes], [*colours, style.colour(-1)]
    if isinstance(layer.colour, Shades):
        low, high = finite_span(layer.colour.values)
        shares = (layer.colour.values - low) / (high - low or 1)
        steps = np.where(np.isfinite(shares), shares * (_N_SHADES - 1) + 0.5, _N_SHADES).astype(np.uint8)
        return steps, [*(QColor(*map(int, shade)) for shade in ramp("sequential", _N_SHADES)), style.colour(-1)]
    return np.zeros(len(layer.x), dtype=np.uint8), [style.colour(layer.colour)]


def group_symbol(code: int, style: Style) -> str:
    """Past the palette's last colour, the shape changes too."""
    return SYMBOLS[max(code, 0) // len(style.theme.series) % len(SYMBOLS)]


def shape_symbol(code: int) -> str:
    return "x" if code < 0 else SYMBOLS[code % len(SYMBOLS)]
