"""The stages from waveforms to the shower's direction."""

from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np

from eigenlens_engine.core.arrays import Floats, Ints
from eigenlens_engine.core.errors import DataError, SettingsError
from eigenlens_engine.core.notices import Notice, counted
from eigenlens_engine.settings.camera import MOST_SIMULATED_EVENTS
from eigenlens_engine.sources.camera.hillas import Hillas, clean, measure
from eigenlens_engine.sources.camera.npz import read_recording
from eigenlens_engine.sources.camera.pulses import find_pulses, pedestal_of
from eigenlens_engine.sources.camera.recording import Images, Recording
from eigenlens_engine.sources.camera.simulator import simulate
from eigenlens_engine.sources.camera.stereo import SMALLEST_CROSSING, axis_weight, crossings
from eigenlens_engine.sources.current import check_unchanged, open_source
from eigenlens_engine.stages import Run, source_stage, stage

STEPS = ("Waveforms", "Amplitude and time", "Cleaned pixels", "Hillas parameters", "Direction and impact")
_VALUES_AT_ONCE = 2**20
_NUMBER_BYTES, _INDEX_BYTES = 4, 2


@dataclass(frozen=True, eq=False)
class Calibrated:
    """One telescope's images."""

    amplitude: Images
    time: Images
    pedestal: Floats


@dataclass(frozen=True, eq=False)
class Measured:
    """The images of all telescopes, one telescope after the other."""

    event: Ints  # rows
    telescope: Ints
    hillas: Hillas


@dataclass(frozen=True, eq=False)
class Reconstruction:
    n_images: Ints  # of each event, that were measured
    direction: Floats  # events x 2, in degrees
    impact: Floats  # in metres


@source_stage
def recording(run: Run) -> Recording:
    source = open_source(run)
    if source.kind != "camera":
        raise DataError("The open data holds no camera events. Open an npz file of waveforms, or the toy simulator.")
    if source.sample:
        count, seed = run.read(lambda recipe: (recipe.camera.simulated_events, recipe.camera.seed))
        if not 1 <= count <= MOST_SIMULATED_EVENTS or seed < 0:
            raise SettingsError(f"Simulate 1 to {MOST_SIMULATED_EVENTS:,} events, with a seed of 0 or more.")
        return simulate(count, seed)
    if len(source.paths) > 1:
        raise DataError("Camera events are read from one file at a time. Open a single npz.")
    found = read_recording(Path(source.paths[0]))
    check_unchanged(source)
    return found


@source_stage
def calibrated(run: Run) -> tuple[Calibrated, ...]:
    """In the order of the telescopes."""
    telescopes, window = recording(run).telescopes, run.read(lambda recipe: recipe.camera.window)
    if window < 1:
        raise SettingsError(f"The window must hold at least one sample, not {window}.")
    total = sum(len(telescope.rows) for telescope in telescopes)
    found, n_done, n_broken = [], 0, 0
    for telescope in telescopes:
        amplitude, time = (np.empty((len(telescope.rows), len(telescope.pixels)), np.float32) for _ in range(2))
        pedestal = pedestal_of(telescope) if len(telescope.rows) else np.zeros_like(telescope.gain)
        first = 0
        for batch in telescope.waveforms(0):
            run.progress((n_done + first) / total, "Finding pulses")
            if window > batch.shape[3]:
                text = f"The waveforms have only {counted(batch.shape[3], 'sample')}, so the window covers them whole."
                run.note(Notice("short-waveforms", text))
            pulses = find_pulses(batch, telescope, pedestal, window)
            rows = slice(first, first + len(batch))
            amplitude[rows], time[rows] = pulses.amplitude, pulses.time
            first, n_broken = rows.stop, n_broken + pulses.n_broken
        n_done += first
        found.append(Calibrated(amplitude, time, pedestal))
    if n_broken:
        text = f"{counted(n_broken, 'waveform')} with a missing or absurdly large sample taken as dark."
        run.note(Notice("broken-pixels", text, "warning"))
    return tuple(found)


def cleaning_levels(run: Run) -> tuple[float, float]:
    core, boundary = run.read(lambda recipe: (recipe.camera.core, recipe.camera.boundary))
    if min(core, boundary) <= 0:
        raise SettingsError("The core and boundary levels of the cleaning must be above 0.")
    if boundary > core:
        run.note(Notice("high-boundary", "The boundary level is above the core level, so only core pixels are kept."))
    return core, boundary


@stage
def measured(run: Run) -> Measured:
    telescopes, levels = recording(run).telescopes, cleaning_levels(run)
    min_pixels = max(run.read(lambda recipe: recipe.camera.min_pixels), 2)
    parts = []
    for done, (telescope, images) in enumerate(zip(telescopes, calibrated(run), strict=True)):
        step = max(_VALUES_AT_ONCE // len(telescope.pixels), 1)
        for first in range(0, len(telescope.rows), step):
            run.progress((done + first / len(telescope.rows)) / len(telescopes), "Measuring images")
            amplitude, time = images.amplitude[first : first + step], images.time[first : first + step]
            parts.append(measure(amplitude, time, clean(amplitude, telescope, *levels), telescope, min_pixels))
    hillas = Hillas(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(Hillas)))
    if n_empty := int(np.isnan(hillas.size).sum()):
        text = (
            f"{n_empty:,} of {counted(len(hillas.size), 'image')} left empty by the cleaning, or with fewer than "
            f"{min_pixels} pixels: their parameters are missing."
        )
        run.note(Notice("empty-images", text, "warning" if 2 * n_empty > len(hillas.size) else "info"))
    counts = [len(telescope.rows) for telescope in telescopes]
    rows = np.concatenate([telescope.rows for telescope in telescopes])
    return Measured(rows, np.repeat(np.arange(len(telescopes)), counts), hillas)


@stage
def reconstruction(run: Run) -> Reconstruction:
    events, images = recording(run), measured(run)
    hillas, n_events = images.hillas, len(events.event_ids)
    weight = axis_weight(hillas.size, hillas.length, hillas.width)
    positions = np.array([telescope.position for telescope in events.telescopes])[images.telescope]
    direction = crossings(images.event, n_events, np.column_stack([hillas.x, hillas.y]), hillas.angle, weight)
    n_images = np.bincount(images.event[~np.isnan(hillas.size)], minlength=n_events)
    if n_single := int(np.sum(n_images < 2)):
        text = f"{counted(n_single, 'event')} measured by a single telescope or none: direction and impact are missing."
        run.note(Notice("single-telescope", text))
    if n_parallel := int(np.isnan(direction[:, 0]).sum()) - n_single:
        found = f"{counted(n_parallel, 'event')} whose axes cross at under {SMALLEST_CROSSING:g}°"
        run.note(Notice("parallel-axes", f"{found}: direction and impact are missing."))
    return Reconstruction(n_images, direction, crossings(images.event, n_events, positions, hillas.angle, weight))


def step_sizes(run: Run, row: int | None = None) -> tuple[tuple[str, int], ...]:
    """The bytes after each of STEPS, of one event or of all. Results count as 32-bit numbers."""
    telescopes, images, direction = recording(run).telescopes, measured(run), reconstruction(run).direction
    chosen = np.ones(len(images.event), bool) if row is None else images.event == row
    which = images.telescope[chosen]
    sizes = (
        np.array([telescope.raw_bytes for telescope in telescopes])[which].sum(),
        np.array([len(telescope.pixels) for telescope in telescopes])[which].sum() * 2 * _NUMBER_BYTES,
        images.hillas.pixels[chosen].sum() * (2 * _NUMBER_BYTES + _INDEX_BYTES),
        np.isfinite(images.hillas.size[chosen]).sum() * len(fields(Hillas)) * _NUMBER_BYTES,
        np.isfinite(direction if row is None else direction[row]).sum() * 2 * _NUMBER_BYTES,
    )
    return tuple(zip(STEPS, map(int, sizes), strict=True))
