"""Cutting a turned and scaled piece out of a grey picture. Only stages import this, since it brings Pillow."""

import numpy as np
from PIL import Image

from eigenlens_engine.sources.pictures.framing import Pixels, Size
from eigenlens_engine.sources.pictures.poses import Pose


def sampled(image: Image.Image, grid: Pose, size: Size) -> Pixels:
    """`grid` leads from the pixels of the result to those of the image. Beyond the image lie zeros."""
    step, corner = grid.across, grid.centre
    matrix = (step.real, -step.imag, corner.real, step.imag, step.real, corner.imag)
    return np.asarray(image.transform(size, Image.Transform.AFFINE, matrix, Image.Resampling.BILINEAR))


def cut_out(image: Image.Image, grid: Pose, size: Size) -> Pixels:
    """The same without aliasing, and with the image's edge continued beyond it."""
    from scipy.ndimage import map_coordinates

    shrunk = image
    if (step := abs(grid.across)) > 1:
        smaller = max(round(image.width / step), 1), max(round(image.height / step), 1)
        shrunk = image.resize(smaller, Image.Resampling.BICUBIC)
    points = grid.centre + grid.across * (np.arange(size[0]) + 0.5 + 1j * (np.arange(size[1])[:, None] + 0.5))
    places = [points.imag * shrunk.height / image.height - 0.5, points.real * shrunk.width / image.width - 0.5]
    return np.asarray(map_coordinates(np.asarray(shrunk), places, order=1, mode="nearest"))
