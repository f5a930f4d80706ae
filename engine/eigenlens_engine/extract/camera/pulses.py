"""From waveforms to an amplitude and a time for each pixel."""

from dataclasses import dataclass

import numpy as np

from eigenlens_engine.arrays import Floats, Ints
from eigenlens_engine.extract.camera.recording import Images, Telescope, Waveforms

_IMAGES_FOR_PIXEL_PEDESTALS = 10
_LARGEST_COUNT = 1e12


@dataclass(frozen=True, eq=False)
class Pulses:
    amplitude: Images  # photoelectrons
    time: Images  # ns from the first sample
    channel: Ints  # the gain that was used
    start: Ints  # the first sample of the window
    n_broken: int  # pixels with a sample that is no number; their amplitude is 0


def _usable(waveforms: Waveforms) -> Waveforms:
    return np.abs(waveforms) < _LARGEST_COUNT


def pedestal_of(telescope: Telescope) -> Floats:
    """As given, or else the median level in the first images: most pixels see no shower most of the time."""
    if telescope.pedestal is not None:
        return telescope.pedestal
    waveforms = next(telescope.waveforms(0)).astype(np.float64)
    levels = np.where(_usable(waveforms), waveforms, 0).mean(axis=3)
    if len(levels) >= _IMAGES_FOR_PIXEL_PEDESTALS:
        return np.median(levels, axis=0)
    return np.broadcast_to(np.median(levels, axis=(0, 2))[:, None], telescope.gain.shape)


def find_pulses(waveforms: Waveforms, telescope: Telescope, pedestal: Floats, window: int) -> Pulses:
    """The largest sum of `window` samples in a row, in the most sensitive channel that is not saturated."""
    n_images, n_gains, n_pixels, n_samples = waveforms.shape
    window = min(window, n_samples)
    n_broken = 0
    if waveforms.dtype.kind == "f":
        waveforms = waveforms.astype(np.float64)
        broken = ~_usable(waveforms).all(axis=(1, 3), keepdims=True)
        waveforms, n_broken = np.where(broken, pedestal[..., None], waveforms), int(broken.sum())
    traces = waveforms[:, 0].astype(np.float32)
    channel = np.zeros((n_images, n_pixels), dtype=np.intp)
    for following in range(1, n_gains):
        saturated = np.divmod(np.unique(np.flatnonzero(traces >= telescope.saturation) // n_samples), n_pixels)
        traces[saturated] = waveforms[saturated[0], following, saturated[1]]
        channel[saturated] = following
    pixel = np.arange(n_pixels)
    traces -= pedestal.astype(np.float32)[channel, pixel][..., None]
    traces = traces.reshape(-1, n_samples)

    # Every window's sum at once, as a product with a band of ones.
    offsets = np.arange(n_samples)[:, None] - np.arange(n_samples - window + 1)
    start = (traces @ ((offsets >= 0) & (offsets < window)).astype(np.float32)).argmax(axis=1)
    pulse = np.lib.stride_tricks.sliding_window_view(traces, window, axis=1)[np.arange(len(traces)), start]
    ones, ramp = np.ones(window, np.float32), np.arange(window, dtype=np.float32)
    amplitude = (pulse @ ones).reshape(channel.shape) / telescope.gain[channel, pixel]
    # Negative samples are noise, and would throw the mean time out of the window.
    np.maximum(pulse, 0, out=pulse)
    time = (start + pulse @ ramp / np.maximum(pulse @ ones, 1e-30)).reshape(channel.shape) * telescope.sample_ns
    return Pulses(
        amplitude.astype(np.float32), time.astype(np.float32), channel, start.reshape(channel.shape), n_broken
    )
