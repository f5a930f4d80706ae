"""Rough boxes around what may be faces, from the cascade that comes with scikit-image."""

import cmath
import math
from functools import cache
from typing import Any

from PIL import Image

from eigenlens_engine.sources.pictures.poses import Pose
from eigenlens_engine.sources.pictures.warping import cut_out

Search = tuple[float, float]  # the smallest face, as a share of the picture's shorter side; the tilt in degrees

# Each round is tried only if those before it found no clear face.
ROUNDS: tuple[tuple[Search, ...], ...] = (((1 / 6, 0),), ((1 / 6, -18), (1 / 6, 18)), ((1 / 14, 0),))

_WINDOW = 24  # the cascade's own size in pixels
_SMALLEST = 26  # pixels that the smallest face is given
_MARGIN = 0.1  # lets a face that fills the picture be found
_LONGEST = 4  # a panorama is searched as coarsely as a picture this many times as long as high
_GROWTH = 1.18
_VOTES = 2


@cache
def _cascade() -> Any:
    from skimage.data import lbp_frontal_face_cascade_filename
    from skimage.feature import Cascade

    return Cascade(lbp_frontal_face_cascade_filename())


def boxes(image: Image.Image, search: Search) -> list[Pose]:
    """The largest first. The picture is searched at a fixed size, so a large one takes no longer."""
    share, tilt = search
    side = max(min(image.size), max(image.size) / _LONGEST)
    step = max(share * side / _SMALLEST, _WINDOW / _SMALLEST)
    width, height = (round((length + 2 * _MARGIN * side) / step) for length in image.size)
    if min(width, height) <= _SMALLEST:
        return []
    across = cmath.rect(step, math.radians(tilt))
    grid = Pose(complex(*image.size) / 2 - across * complex(width, height) / 2, across)
    pixels, largest = cut_out(image, grid, (width, height)), min(width, height)
    found = _cascade().detect_multi_scale(pixels, _GROWTH, 1, (_SMALLEST, _SMALLEST), (largest, largest), _VOTES)
    poses = [Pose(complex(box["c"], box["r"]) + box["width"] * (0.5 + 0.5j), box["width"]) for box in found]
    return sorted(map(grid.of, poses), key=lambda pose: -abs(pose.across))
