"""A toy: four telescopes that see showers as Gaussian ellipses. It has the geometry of the method, but no physics."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from eigenlens_engine.core.arrays import Bools, Floats
from eigenlens_engine.core.dataset import Groups
from eigenlens_engine.core.notices import Notice
from eigenlens_engine.sources.camera.recording import Recording, Telescope, Waveforms

_POSITIONS = 60.0 * np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])  # metres
_RINGS, _SPACING = 13, 0.16  # a hexagonal camera of 547 pixels; degrees
_N_SAMPLES, _SAMPLE_NS, _PULSE_NS = 16, 1.0, 1.0
_GAINS = np.array([40.0, 2.0])
_PEDESTAL, _SATURATION = 200.0, 4095
_NOISE = 0.35  # photoelectrons in each sample
_HEIGHT = 10_000.0  # metres from the telescopes to the shower's brightest point
_TRIGGER = 90.0  # photoelectrons
_BATCH = 64
_NOISE_TRACES = 2**15


@dataclass(frozen=True, eq=False)
class Showers:
    """The truth. What differs between telescopes has a column for each."""

    is_hadron: Bools
    direction: Floats  # degrees
    impact: Floats  # metres
    size: Floats
    centre: Floats  # events x telescopes x 2
    length: Floats
    width: Floats
    angle: Floats  # radians, from the source towards the image
    gradient: Floats  # ns a degree along the image
    seen: Bools


def hexagonal_pixels() -> Floats:
    q, r = np.mgrid[-_RINGS : _RINGS + 1, -_RINGS : _RINGS + 1]
    inside = np.abs(q + r) <= _RINGS
    return _SPACING * np.column_stack([(q + r / 2)[inside], r[inside] * np.sqrt(3) / 2])


def draw_showers(n_events: int, seed: int) -> Showers:
    """Gamma rays come from one source and make slim images; hadrons come from anywhere and make broad ones."""
    rng = np.random.default_rng(seed)

    def in_disc(radius: float) -> Floats:
        points = radius * np.sqrt(rng.random(n_events)) * np.exp(2j * np.pi * rng.random(n_events))
        return np.column_stack([points.real, points.imag])

    def scatter(spread: float) -> Floats:
        return rng.lognormal(0, spread, (n_events, 1))

    is_hadron = rng.random(n_events) < 0.5
    direction = np.where(is_hadron[:, None], in_disc(0.6), [0.3, 0.0])
    impact = in_disc(110)
    offset = impact[:, None] - _POSITIONS
    distance = np.linalg.norm(offset, axis=2)
    size = 900 * scatter(0.6) * np.exp(-((distance / 140) ** 2)) * rng.lognormal(0, 0.15, distance.shape)
    width = np.where(is_hadron, 0.125, 0.09)[:, None] * scatter(0.13) * rng.lognormal(0, 0.05, distance.shape)
    length = width + np.where(is_hadron, 1.2, 1.0)[:, None] * scatter(0.2) * (0.05 + distance / 900)
    return Showers(
        is_hadron,
        direction,
        impact,
        size,
        direction[:, None] + np.degrees(offset / _HEIGHT),
        length,
        width,
        np.arctan2(offset[..., 1], offset[..., 0]),
        (distance - 60) / 50,
        # The brightest telescope always triggers, or there would be no event.
        (size > _TRIGGER) & (rng.random(distance.shape) < 0.9) | (size == size.max(axis=1, keepdims=True)),
    )


def _waveforms(showers: Showers, seed: int, which: int, start: int) -> Iterator[Waveforms]:
    rows = np.flatnonzero(showers.seen[:, which])
    pixels = hexagonal_pixels()
    clock = np.arange(_N_SAMPLES) * _SAMPLE_NS
    # Dealing out ready-made traces of noise is several times quicker than drawing every sample.
    noise = _NOISE * np.random.default_rng([seed, which, 0, 2]).standard_normal(
        (_NOISE_TRACES, _N_SAMPLES), dtype=np.float32
    )
    # Each batch has a generator of its own, so that one event can be looked at without simulating those before it.
    for first in range(start - start % _BATCH, len(rows), _BATCH):
        rng = np.random.default_rng([seed, which, first, 1])
        at = (rows[first : first + _BATCH, None], which)
        dx, dy = pixels[:, 0] - showers.centre[..., 0][at], pixels[:, 1] - showers.centre[..., 1][at]
        cos, sin = np.cos(showers.angle[at]), np.sin(showers.angle[at])
        along, across = dx * cos + dy * sin, dy * cos - dx * sin
        length, width = showers.length[at], showers.width[at]
        density = np.exp(-0.5 * ((along / length) ** 2 + (across / width) ** 2)) / (2 * np.pi * length * width)
        light = rng.poisson(showers.size[at] * density * _SPACING**2 * np.sqrt(3) / 2)
        lit = np.nonzero(light)
        arrival = clock.mean() + (showers.gradient[at] * along)[lit] + rng.normal(0, 0.3, len(lit[0]))
        pulses = np.exp(-0.5 * ((clock - arrival[:, None]) / _PULSE_NS) ** 2) * _SAMPLE_NS / _PULSE_NS
        signal = noise[rng.integers(len(noise), size=light.shape)]
        signal[lit] += light[lit][:, None] * pulses / np.sqrt(2 * np.pi)
        counts = signal[:, None] * _GAINS.astype(np.float32)[:, None, None]
        counts += _PEDESTAL + 0.5
        yield np.clip(counts, 0, _SATURATION, out=counts).astype(np.uint16)[max(start - first, 0) :]


def simulate(n_events: int, seed: int = 0) -> Recording:
    showers, pixels = draw_showers(n_events, seed), hexagonal_pixels()
    channels = np.ones((len(_GAINS), len(pixels)))
    telescopes = tuple(
        Telescope(
            str(which + 1),
            np.flatnonzero(showers.seen[:, which]),
            pixels,
            position,
            channels * _GAINS[:, None],
            channels * _PEDESTAL,
            _SATURATION,
            _SAMPLE_NS,
            channels.size * _N_SAMPLES * np.dtype(np.uint16).itemsize,
            partial(_waveforms, showers, seed, which),
        )
        for which, position in enumerate(_POSITIONS)
    )
    truth = {"direction": showers.direction, "impact": showers.impact}
    return Recording(
        np.arange(1, n_events + 1),
        telescopes,
        Groups(showers.is_hadron.astype(np.intp), ("gamma", "hadron")),
        tuple((f"true {name} {axis}", xy[:, at]) for name, xy in truth.items() for at, axis in enumerate("xy")),
        (Notice("made-up", "These showers are made up by a toy simulator: Gaussian ellipses, not shower physics."),),
    )
