"""The geometry of cropping, resizing and trimming, and histogram equalisation."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from eigenlens_engine.core.errors import LimitError, SettingsError
from eigenlens_engine.core.notices import Fix, Notice, counted
from eigenlens_engine.settings.faces import Crop, Framing

Pixels = NDArray[np.float32]
Size = tuple[int, int]  # width, height

MOST_VALUES = 400_000_000  # pixels of all pictures together
MOST_PIXELS = 4_200_000  # of one picture in the fit
EASY_PIXELS = 16_384


@dataclass(frozen=True)
class Frame:
    """A framing, worked out for pictures of one size."""

    full: Size
    crop: Crop
    resized: Size
    trim: int
    factor: float
    notices: tuple[Notice, ...] = ()
    # For TIFFs that state no range. With 0 each finds its own; None, in older models, is 1 or for integers 65,535.
    white: float | None = None

    @property
    def size(self) -> Size:
        return self.resized[0] - 2 * self.trim, self.resized[1] - 2 * self.trim

    def after_crop(self) -> "Frame":
        """For a picture that has been cropped already."""
        size = self.crop.width, self.crop.height
        return Frame(size, Crop(0, 0, *size), self.resized, self.trim, self.factor, white=self.white)

    def box_in(self, size: Size) -> tuple[int, int, int, int]:
        """The crop's edges in a picture of any size, which is centred and scaled to just cover the full frame."""
        scale = min(size[0] / self.full[0], size[1] / self.full[1])
        left = (size[0] - self.full[0] * scale) / 2 + self.crop.left * scale
        top = (size[1] - self.full[1] * scale) / 2 + self.crop.top * scale
        x, y = min(round(left), size[0] - 1), min(round(top), size[1] - 1)
        right, bottom = round(left + self.crop.width * scale), round(top + self.crop.height * scale)
        return x, y, max(right, x + 1), max(bottom, y + 1)


def size_text(size: Size) -> str:
    return f"{size[0]} × {size[1]}"


def usual_size(sizes: Sequence[Size]) -> Size:
    """The most common size; of several equally common, the middle one by area."""
    counts = Counter(sizes)
    most = max(counts.values())
    usual = sorted((size for size, count in counts.items() if count == most), key=math.prod)
    return usual[(len(usual) - 1) // 2]


def frame_for(full: Size, framing: Framing, white: float = 0) -> Frame:
    notices = []
    crop = _inside(framing.crop, full) if framing.crop else Crop(0, 0, *full)
    if framing.crop and crop != framing.crop:
        text = f"The crop reaches past the {size_text(full)} pictures, and was cut to {crop.width} × {crop.height}."
        notices.append(Notice("crop-cut", text, "warning"))
    factor = framing.resize
    if factor is None:
        factor = min(math.sqrt(EASY_PIXELS / (crop.width * crop.height)), 1)
    if not 0 < factor <= 16:
        raise SettingsError(f"Resize by a factor above 0 and up to 16, not {factor:g}.")
    # The nudge keeps 0.29 * 100 from being rounded down to 28.
    resized = max(int(crop.width * factor + 1e-9), 1), max(int(crop.height * factor + 1e-9), 1)
    if framing.resize is None and factor < 1:
        text = f"Pictures were shrunk from {crop.width} × {crop.height} to {size_text(resized)} pixels, for speed."
        notices.append(Notice("pictures-shrunk", text, fix=Fix("Use full size", (("faces.framing.resize", 1.0),))))
    if not 0 <= 2 * framing.trim < min(resized):
        raise SettingsError(f"Trimming {framing.trim} pixels from each side of {size_text(resized)} leaves nothing.")
    return Frame(full, crop, resized, framing.trim, factor, tuple(notices), white)


def blank_pixels(count: int, frame: Frame) -> Pixels:
    """Room for that many framed pictures, one a row."""
    n_pixels = math.prod(frame.size)
    room = min(MOST_PIXELS, MOST_VALUES // count)
    if n_pixels > room:
        factor = 0.95 * math.sqrt(room / (frame.crop.width * frame.crop.height))
        raise LimitError(
            f"{counted(count, 'picture')} of {size_text(frame.size)} pixels are past the limit of {MOST_PIXELS:,} "
            f"pixels each and {MOST_VALUES:,} in all. Crop them, or resize them (--resize) to {factor:.2g} or less."
        )
    return np.empty((count, n_pixels), dtype=np.float32)


def equalised(pixels: Pixels) -> Pixels:
    """One picture with its greys spread evenly from 0 to 1. A flat picture becomes mid-grey."""
    _, levels, counts = np.unique(pixels, return_inverse=True, return_counts=True)
    darker = np.cumsum(counts) - counts[0]
    return (darker / darker[-1])[levels].astype(np.float32) if darker[-1] else np.full_like(pixels, 0.5)


def _inside(crop: Crop, full: Size) -> Crop:
    left, top = max(crop.left, 0), max(crop.top, 0)
    width, height = min(crop.left + crop.width, full[0]) - left, min(crop.top + crop.height, full[1]) - top
    if width < 1 or height < 1:
        raise SettingsError(
            f"The crop lies outside the pictures, which are {size_text(full)} pixels. Move or clear it."
        )
    return Crop(left, top, width, height)
