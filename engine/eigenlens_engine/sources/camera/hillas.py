"""Cleaning an image, and its Hillas parameters: a PCA of the pixels' places, weighted by their light."""

from dataclasses import dataclass

import numpy as np

from eigenlens_engine.core.arrays import Bools, Floats
from eigenlens_engine.sources.camera.recording import Images, Telescope

_ROUNDING = 1e-12  # a variance below this share of a pixel's squared size is none


@dataclass(frozen=True, eq=False)
class Hillas:
    """A value for each image: NaN, `pixels` aside, where too little of it survived the cleaning."""

    pixels: Floats
    size: Floats  # photoelectrons
    x: Floats  # degrees
    y: Floats
    length: Floats  # the standard deviation along the first principal axis, in degrees
    width: Floats  # along the second
    angle: Floats  # of the first axis, from x towards y, between -90 and 90 degrees
    skewness: Floats  # along the first axis
    kurtosis: Floats
    concentration: Floats  # the brightest pixel's share of the light
    leakage: Floats  # the share in the camera's outermost pixels
    time_gradient: Floats  # ns a degree along the first axis


UNITS = {"size": "p.e.", "x": "°", "y": "°", "length": "°", "width": "°", "angle": "°", "time_gradient": "ns/°"}


def clean(amplitude: Images, telescope: Telescope, core: float, boundary: float) -> Bools:
    """Tail cuts: pixels at the core level that touch another such, and their neighbours at the boundary level."""

    def touching(mask: Bools) -> Bools:
        return (telescope.neighbours @ mask.T.astype(np.int16, order="C")).T > 0

    bright = amplitude >= core
    bright &= touching(bright)
    return bright | ((amplitude >= boundary) & touching(bright))


def measure(amplitude: Images, time: Images, kept: Bools, telescope: Telescope, min_pixels: int) -> Hillas:
    """All images at once, with work only for the pixels that were kept."""
    n_images = len(amplitude)
    image, pixel = np.nonzero(kept)
    light = amplitude[image, pixel].astype(np.float64)
    pixels, size = np.bincount(image, minlength=n_images), np.bincount(image, light, n_images)
    weight = light / size[image]

    def mean(values: Floats | Bools) -> Floats:
        return np.bincount(image, weight * values, n_images).astype(np.float64)

    x, y = (mean(places[pixel]) for places in telescope.pixels.T)
    dx, dy = telescope.pixels[pixel, 0] - x[image], telescope.pixels[pixel, 1] - y[image]
    xx, xy, yy = mean(dx * dx), mean(dx * dy), mean(dy * dy)
    # The eigenvalues and the first eigenvector of a 2 x 2 covariance matrix, in closed form.
    middle, half_gap = (xx + yy) / 2, np.hypot((xx - yy) / 2, xy)
    angle = np.arctan2(2 * xy, xx - yy) / 2
    length, width = (
        np.sqrt(np.where(variance > _ROUNDING * telescope.spacing**2, variance, 0))
        for variance in (middle + half_gap, middle - half_gap)
    )
    scale = np.where(length > 0, length, np.nan)
    along = (dx * np.cos(angle)[image] + dy * np.sin(angle)[image]) / scale[image]
    squares = along * along
    brightest = np.zeros(n_images)
    np.maximum.at(brightest, image, weight)
    n_neighbours = telescope.neighbours.sum(axis=1)
    shape = (
        *(size, x, y, length, width, np.degrees(angle), mean(squares * along), mean(squares * squares), brightest),
        mean((n_neighbours < np.median(n_neighbours))[pixel]),
        mean(along * time[image, pixel]) / scale,
    )
    return Hillas(pixels.astype(np.float64), *(np.where(pixels >= min_pixels, values, np.nan) for values in shape))


def ellipse(images: Hillas, at: int) -> Floats:
    """Points around one image, two standard deviations from its centre."""
    turn = np.linspace(0, 2 * np.pi, 73)
    shape = 2 * (images.length[at] * np.cos(turn) + 1j * images.width[at] * np.sin(turn))
    points = shape * np.exp(1j * np.radians(images.angle[at]))
    return np.column_stack([images.x[at] + points.real, images.y[at] + points.imag])
