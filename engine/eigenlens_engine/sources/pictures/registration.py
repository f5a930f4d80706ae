"""Refining a rough box: the place, size and tilt at which a face is most like the mean face (Lucas-Kanade)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image

from eigenlens_engine.core.arrays import Floats
from eigenlens_engine.core.progress import Progress
from eigenlens_engine.sources.pictures.poses import Pose
from eigenlens_engine.sources.pictures.warping import cut_out, sampled

TEMPLATE_SHAPE = (2, 36, 28)  # a coarse and a fine view; rows; columns

_PIXEL = 1 / 32  # in widths of the box
_PATCH_SIDE = 64
_PATCH = Pose(-_PATCH_SIDE * _PIXEL * (0.5 + 0.5j), _PIXEL)
_GRID = Pose(complex(-14, -19) * _PIXEL, _PIXEL)
_BLURS = (1.6, 0.8)
_SURROUND = 5
_STEPS = 12
_SETTLED = 0.002
_LEARNING_ROUNDS = 4
_UNMOVED = Pose(0, 1)

_ROWS, _COLUMNS = np.indices(TEMPLATE_SHAPE[1:]) + 0.5
_PLACES = _GRID.centre + _PIXEL * (_COLUMNS + 1j * _ROWS)
# An oval, which keeps the background out of the comparison.
_WEIGHTS = np.sqrt(np.clip(1.1 - (_COLUMNS / 14 - 1) ** 2 - (_ROWS / 18 - 1) ** 2, 0, 0.5)).ravel()


@dataclass(frozen=True, eq=False)
class Patch:
    """The surroundings of a box, with the lighting evened out."""

    box: Pose
    views: tuple[Image.Image, ...]

    def seen(self, level: int, move: Pose) -> Floats:
        grid = _PATCH.inverse().of(move).of(_GRID)
        return sampled(self.views[level], grid, TEMPLATE_SHAPE[:0:-1]).astype(np.float64)


def patch_of(image: Image.Image, box: Pose) -> Patch:
    from scipy.ndimage import gaussian_filter

    pixels = cut_out(image, box.of(_PATCH), (_PATCH_SIDE, _PATCH_SIDE))
    detail = pixels - gaussian_filter(pixels, _SURROUND)
    energy = gaussian_filter(detail**2, _SURROUND)
    detail /= np.sqrt(energy + 0.1 * energy.mean() + 1e-12)
    return Patch(box, tuple(Image.fromarray(gaussian_filter(detail, blur)) for blur in _BLURS))


class Matcher:
    def __init__(self, template: Floats) -> None:
        self._solvers = [self._solver(view) for view in template]

    @staticmethod
    def _solver(view: Floats) -> Floats:
        """Splits a face into the template, and the template's changes under a small shift, growth and turn."""
        down, across = np.gradient(view, _PIXEL)
        slope = across + 1j * down
        turned = slope * _PLACES.conj()
        parts = np.array([view, slope.real, slope.imag, turned.real, turned.imag, np.ones_like(view)])
        return np.asarray(np.linalg.pinv((parts.reshape(len(parts), -1) * _WEIGHTS).T) * _WEIGHTS)

    def move(self, patch: Patch) -> Pose:
        """From the box to the face. It stays within what the detector can be wrong by."""
        move = _UNMOVED
        for level, solver in enumerate(self._solvers):
            for _ in range(_STEPS):
                gain, x, y, growth, turn, _ = solver @ patch.seen(level, move).ravel()
                step = np.clip(np.array([x, y, growth, turn]) / max(gain, 0.5), -0.1, 0.1)
                moved = move.of(Pose(complex(*step[:2]), 1 + complex(*step[2:])).inverse())
                if abs(moved.centre) > 0.3 or abs(moved.across - 1) > 0.5:
                    break
                move = moved
                if np.abs(step).max() < _SETTLED:
                    break
        return move


def learn_template(patches: Sequence[Patch], progress: Progress) -> Floats:
    """The mean face, sharpened by aligning the faces to it in turn. It knows nothing of who is who."""
    if not patches:
        return np.zeros(TEMPLATE_SHAPE)
    template = _mean(patches, [_UNMOVED] * len(patches))
    for done in range(_LEARNING_ROUNDS):
        matcher, moves = Matcher(template), []
        for patch in patches:
            progress(done / _LEARNING_ROUNDS, "Learning the mean face")
            moves.append(matcher.move(patch))
        # On average the detector is right; without this the mean face would drift, and its eyes with it.
        lower, larger = np.median([(move.centre.imag, abs(move.across)) for move in moves], axis=0)
        drift = Pose(lower * 1j, larger)
        template = _mean(patches, [move.of(drift.inverse()) for move in moves])
    return template


def _mean(patches: Sequence[Patch], moves: Sequence[Pose]) -> Floats:
    """Made symmetric, which holds it upright."""
    views = [
        [patch.seen(level, move) for level in range(len(_BLURS))] for patch, move in zip(patches, moves, strict=True)
    ]
    mean = np.mean(views, axis=0)
    return np.asarray(mean + mean[..., ::-1]) / 2
