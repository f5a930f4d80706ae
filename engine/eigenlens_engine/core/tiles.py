"""Captioned pictures as plain data. Like a figure, they are built on a worker."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from eigenlens_engine.core.arrays import Ints

Grey = NDArray[np.uint8]
Mark = Literal["good", "bad", "accent", ""]

TINY_HEIGHT = 32  # up to here, pictures are shown smaller and keep their square pixels

_MOST_SIDE = 1024


@dataclass(frozen=True, eq=False)
class Tiles:
    title: str
    shape: tuple[int, int]  # rows and columns of every picture
    image: Callable[[int], Grey]  # asked only for the pictures in view
    captions: Sequence[str]
    details: Sequence[str] = ()  # a second line
    marks: Sequence[Mark] = ()
    describe: Callable[[int], str] | None = None  # the hover text
    row_ids: Ints | None = None
    wraps: bool = False  # long captions may take two lines
    hint: str = "No pictures."  # shown when there are none

    def __len__(self) -> int:
        return len(self.captions)


def grey(image: NDArray[Any], levels: tuple[float, float] = (0, 1)) -> Grey:
    """With these values as black and white."""
    step = max(max(image.shape) // _MOST_SIDE, 1)
    scaled = (image[::step, ::step] - np.float64(levels[0])) * (255 / (levels[1] - levels[0]))
    return np.clip(scaled + 0.5, 0, 255).astype(np.uint8)
