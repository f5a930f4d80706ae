"""One event, step by step."""

from dataclasses import dataclass

import numpy as np

from eigenlens_engine.core.arrays import Bools, Floats, Ints
from eigenlens_engine.core.notices import Notice, counted
from eigenlens_engine.sources.camera.hillas import clean, ellipse
from eigenlens_engine.sources.camera.pulses import find_pulses
from eigenlens_engine.sources.camera.recording import Images, Telescope, Waveforms
from eigenlens_engine.sources.camera.stages import (
    calibrated,
    cleaning_levels,
    measured,
    reconstruction,
    recording,
    step_sizes,
)
from eigenlens_engine.stages import Run, stage


@dataclass(frozen=True, eq=False)
class ImageView:
    telescope: Telescope
    clock: Floats  # the samples' times
    traces: Floats  # pixels x samples, in photoelectrons, from the channel that was used
    windows: Floats  # pixels x 2: when each pixel's sum starts and ends
    channel: Ints
    amplitude: Images
    time: Images
    kept: Bools


@dataclass(frozen=True, eq=False)
class ImageAxis:
    """One telescope's measured image."""

    which: int  # the telescope's position in the recording
    telescope: Telescope
    length: float
    width: float
    outline: Floats
    on_sky: Floats  # the two ends of a line
    on_ground: Floats


@dataclass(frozen=True, eq=False)
class EventView:
    row: int
    n_events: int
    title: str
    seen_by: tuple[str, ...]
    image: ImageView | None  # None if no telescope recorded the event
    axes: tuple[ImageAxis, ...]
    positions: dict[str, Floats]  # of all telescopes whose place is known
    direction: Floats
    impact: Floats
    true_direction: Floats  # NaN unless the recording knows it
    true_impact: Floats
    sizes: tuple[tuple[str, int], ...]

    @property
    def sentence(self) -> str:
        seen = f"{self.title}, in {counted(len(self.seen_by), 'telescope')}"
        if not self.axes:
            return f"{seen}: no image is left after the cleaning."
        shrunk = f"{seen}, shrinks {self.sizes[0][1] / self.sizes[3][1]:,.0f}-fold to its Hillas parameters."
        if np.isnan(self.direction[0]):
            return f"{shrunk} A direction needs two axes that cross."
        where = f"Direction ({self.direction[0]:z.2f}°, {self.direction[1]:z.2f}°)"
        landing = "" if np.isnan(self.impact[0]) else f", impact ({self.impact[0]:z.0f} m, {self.impact[1]:z.0f} m)"
        return f"{shrunk} {(where + landing).replace('-', '−')}."


def truth(run: Run, name: str) -> Floats:
    """Every event's true direction or impact, from the annotations "true direction x" and so on."""
    events = recording(run)
    known = dict(events.annotations)
    return np.column_stack([known.get(f"true {name} {axis}", np.full(len(events.event_ids), np.nan)) for axis in "xy"])


@stage
def _waveforms(run: Run, which: int, position: int) -> Waveforms:
    return next(recording(run).telescopes[which].waveforms(position))[:1].copy()


def _image_view(run: Run, which: int, row: int) -> ImageView:
    telescope, pedestal = recording(run).telescopes[which], calibrated(run)[which].pedestal
    waveforms = _waveforms(run, which, int(np.flatnonzero(telescope.rows == row)[0]))
    window = min(run.read(lambda recipe: recipe.camera.window), waveforms.shape[3])
    pulses = find_pulses(waveforms, telescope, pedestal, window)
    used = (pulses.channel[0], np.arange(len(telescope.pixels)))
    return ImageView(
        telescope,
        np.arange(waveforms.shape[3], dtype=np.float64) * telescope.sample_ns,
        np.nan_to_num(waveforms[0][used] - pedestal[used][:, None], posinf=0, neginf=0) / telescope.gain[used][:, None],
        (pulses.start[0][:, None] + np.array([-0.5, window - 0.5])) * telescope.sample_ns,
        pulses.channel[0],
        pulses.amplitude[0],
        pulses.time[0],
        clean(pulses.amplitude, telescope, *cleaning_levels(run))[0],
    )


def _line(through: Floats, angle: float, towards: Floats, margin: float) -> Floats:
    """A stretch of a line that passes both its own point and the crossing."""
    step = np.array([np.cos(np.radians(angle)), np.sin(np.radians(angle))])
    reach = np.nan_to_num((towards - through) @ step)
    return through + np.outer([min(reach, 0) - margin, max(reach, 0) + margin], step)


@stage
def event_view(run: Run) -> EventView:
    events, images, shower = recording(run), measured(run), reconstruction(run)
    n_events, hillas = len(events.event_ids), images.hillas
    row = min(max(run.read(lambda recipe: recipe.camera.event), 1), n_events) - 1
    mine = np.flatnonzero(images.event == row)
    names = [events.telescopes[which].name for which in images.telescope[mine]]
    wanted = run.read(lambda recipe: recipe.camera.telescope)
    image = None
    if names:
        shown = mine[names.index(wanted) if wanted in names else np.nan_to_num(hillas.size[mine]).argmax()]
        image = _image_view(run, int(images.telescope[shown]), row)
        if wanted and wanted not in names:
            text = f"Telescope {wanted} did not record this event, so telescope {image.telescope.name} is shown."
            run.note(Notice("telescope-missed", text))
    positions = {one.name: one.position for one in events.telescopes if np.isfinite(one.position).all()}
    ground_margin = max(float(np.ptp(np.array([*positions.values(), np.zeros(2)]), axis=0).max()) / 3, 10)
    axes = []
    for at in mine[~np.isnan(hillas.size[mine])]:
        telescope, centre = events.telescopes[images.telescope[at]], np.array([hillas.x[at], hillas.y[at]])
        on_sky = _line(centre, hillas.angle[at], shower.direction[row], 3 * hillas.length[at])
        on_ground = _line(telescope.position, hillas.angle[at], shower.impact[row], ground_margin)
        shape = hillas.length[at], hillas.width[at], ellipse(hillas, at)
        axes.append(ImageAxis(int(images.telescope[at]), telescope, *shape, on_sky, on_ground))
    label = "" if events.labels is None else f" ({events.labels.labels[events.labels.codes[row]]})"
    return EventView(
        row,
        n_events,
        f"Event {events.event_ids[row]}{label}",
        tuple(names),
        image,
        tuple(axes),
        positions,
        shower.direction[row],
        shower.impact[row],
        truth(run, "direction")[row],
        truth(run, "impact")[row],
        step_sizes(run, row),
    )
