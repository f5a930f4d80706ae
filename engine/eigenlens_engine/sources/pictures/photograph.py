"""One photograph: finding its face and cutting it out. Gallery, query and saved model all come this way."""

from dataclasses import dataclass

import numpy as np
from PIL import Image

from eigenlens_engine.core.arrays import Floats
from eigenlens_engine.core.tiles import Grey, grey
from eigenlens_engine.settings.faces import Eyes
from eigenlens_engine.sources.pictures.decoding import describe, reframe, upright_grey
from eigenlens_engine.sources.pictures.detection import ROUNDS, boxes
from eigenlens_engine.sources.pictures.framing import Frame, Pixels, Size
from eigenlens_engine.sources.pictures.poses import ALIGNED_SIZE, Pose, pose_of
from eigenlens_engine.sources.pictures.registration import Matcher, Patch, patch_of
from eigenlens_engine.sources.pictures.warping import cut_out

_FINE_SIDE = 700  # a larger photograph is read coarser, down to this along its shorter side
_MOST_BOXES = 12
# Correlations with the mean face. A box that only a wider search finds must be a clear face.
_POSSIBLE, _CLEAR = 0.4, 0.58
_AS_GOOD = 0.15


@dataclass(frozen=True, eq=False)
class Photograph:
    size: Size  # upright; poses are in these pixels
    image: Image.Image  # grey from 0 to 1, and maybe coarser

    @property
    def _fineness(self) -> float:
        return self.image.width / self.size[0]

    def rough_face(self) -> Patch | None:
        found = boxes(self.image, ROUNDS[0][0])
        return patch_of(self.image, found[0]) if found else None

    def faces(self, matcher: Matcher) -> tuple[Pose, ...]:
        """First the one to use, which is the largest of the likeliest; then any other clear faces."""
        found: list[tuple[float, Pose]] = []
        for searches in ROUNDS:
            for box in (box for search in searches for box in boxes(self.image, search)[:_MOST_BOXES]):
                patch = patch_of(self.image, box)
                move = matcher.move(patch)
                if (likeness := matcher.likeness(patch, move)) >= (_POSSIBLE if searches is ROUNDS[0] else _CLEAR):
                    found.append((likeness, box.of(move).scaled(1 / self._fineness)))
            if any(likeness >= _CLEAR for likeness, _ in found):
                break
        apart: list[tuple[float, Pose]] = []
        for likeness, pose in sorted(found, key=lambda one: -one[0]):
            if not any(pose.overlaps(other) for _, other in apart) and (likeness >= _CLEAR or not apart):
                apart.append((likeness, pose))
        best = apart[0][0] if apart else 0
        apart.sort(key=lambda one: (one[0] < best - _AS_GOOD, -abs(one[1].across)))
        return tuple(pose for _, pose in apart)

    def cut(self, pose: Pose) -> Pixels:
        return cut_out(self.image, pose.cut.scaled(self._fineness), ALIGNED_SIZE)

    def preview(self, side: int) -> Grey:
        """The whole picture, with this many pixels along its longer side."""
        width, height = (max(round(length * side / max(self.size)), 1) for length in self.size)
        pixels = np.asarray(self.image.resize((width, height), Image.Resampling.BILINEAR))
        return grey(pixels, (0, float(pixels.max()) or 1))


def photograph(data: bytes, name: str, white: float | None) -> Photograph:
    return Photograph(describe(data, name)[0], upright_grey(data, name, white, _FINE_SIDE))


def aligned_pixels(
    data: bytes, name: str, frame: Frame, template: Floats, eyes: Eyes | None = None
) -> tuple[Pixels, int]:
    """A new picture's framed face, and how many faces it has. With none, its middle stands in."""
    photo = photograph(data, name, frame.white)
    faces = (pose_of(eyes),) if eyes else photo.faces(Matcher(template))
    return reframe(photo.cut(faces[0] if faces else Pose(complex(*photo.size) / 2, min(photo.size))), frame), len(faces)
