"""What a telescope array recorded. Waveforms are far larger than all else, so they are only ever streamed."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from eigenlens_engine.core.arrays import Floats, Ints
from eigenlens_engine.core.dataset import Groups
from eigenlens_engine.core.notices import Notice

Waveforms = NDArray[Any]  # images x gains x pixels x samples, in counts
Images = NDArray[np.float32]  # images x pixels

_MOSAIC_SIDE = 480


@dataclass(frozen=True, eq=False)
class Telescope:
    name: str
    rows: Ints  # for each of its images, the event's row
    pixels: Floats  # pixels x 2, in degrees on the sky
    position: Floats  # x and y in metres, across the pointing direction; NaN if unknown
    gain: Floats  # gains x pixels, in counts for each photoelectron; the most sensitive channel first
    pedestal: Floats | None  # gains x pixels, in counts for each sample
    saturation: float  # the count at which the next channel takes over
    sample_ns: float
    raw_bytes: int  # of one image's waveforms
    waveforms: Callable[[int], Iterator[Waveforms]]  # in batches, from the image at this position on

    @cached_property
    def spacing(self) -> float:
        """The usual distance between neighbouring pixels."""
        from scipy.spatial import KDTree

        return float(np.median(KDTree(self.pixels).query(self.pixels, k=2)[0][:, 1]))

    @cached_property
    def neighbours(self) -> Any:
        """A sparse pixels x pixels matrix of ones. The reach stops short of a square grid's diagonal."""
        from scipy.sparse import csr_array
        from scipy.spatial import KDTree

        pairs = KDTree(self.pixels).query_pairs(1.3 * self.spacing, output_type="ndarray")
        both_ways = np.vstack([pairs, pairs[:, ::-1]])
        return csr_array((np.ones(len(both_ways), np.int16), tuple(both_ways.T)), shape=(len(self.pixels),) * 2)

    @cached_property
    def extent(self) -> tuple[float, float, float, float]:
        """x from, x to, y from, y to."""
        (left, bottom), (right, top) = self.pixels.min(axis=0) - self.spacing, self.pixels.max(axis=0) + self.spacing
        return float(left), float(right), float(bottom), float(top)

    @cached_property
    def mosaic(self) -> Ints:
        """The camera as a picture over `extent`: each place holds its nearest pixel, or -1 outside the camera."""
        from scipy.spatial import KDTree

        left, right, bottom, top = self.extent
        steps = (np.arange(_MOSAIC_SIDE) + 0.5) / _MOSAIC_SIDE
        places = np.dstack(np.meshgrid(left + steps * (right - left), bottom + steps * (top - bottom)))
        _, nearest = KDTree(self.pixels).query(places, distance_upper_bound=0.72 * self.spacing)
        return np.where(nearest < len(self.pixels), nearest, -1)


@dataclass(frozen=True, eq=False)
class Recording:
    event_ids: Ints
    telescopes: tuple[Telescope, ...]
    labels: Groups | None = None
    annotations: tuple[tuple[str, Floats], ...] = ()  # a value for each event, such as a simulation's truth
    notices: tuple[Notice, ...] = ()
