"""From waveforms to an amplitude and a time for each pixel."""

from dataclasses import dataclass

import numpy as np

from eigenlens_engine.core.arrays import Floats, Ints
from eigenlens_engine.sources.camera.recording import Images, Telescope, Waveforms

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
    # Samples first: numpy is many times quicker along the long axis of images and pixels than along a few samples.
    traces = waveforms[:, 0].transpose(2, 0, 1).astype(np.float32, order="C")
    channel = np.zeros((n_images, n_pixels), dtype=np.intp)
    baseline, gain = (np.tile(values[0].astype(np.float32), (n_images, 1)) for values in (pedestal, telescope.gain))
    for following in range(1, n_gains):
        image, pixel = saturated = np.nonzero(traces.max(axis=0) >= telescope.saturation)
        traces[:, image, pixel] = waveforms[image, following, pixel].T
        channel[saturated] = following
        baseline[saturated], gain[saturated] = pedestal[following, pixel], telescope.gain[following, pixel]
    traces -= baseline
    traces = traces.reshape(n_samples, -1)

    # Every window's sum at once, as a product with a band of ones.
    offsets = np.arange(n_samples) - np.arange(n_samples - window + 1)[:, None]
    sums = ((offsets >= 0) & (offsets < window)).astype(np.float32) @ traces
    charge = sums.max(axis=0)
    countdown = np.arange(len(sums), 0, -1, dtype=np.int16)[:, None]
    start = len(sums) - ((sums == charge) * countdown).max(axis=0).astype(np.intp)  # argmax, along the slow axis
    first = start * channel.size + np.arange(channel.size)
    # Negative samples are noise, and would throw the mean time out of the window.
    pulse = np.maximum([traces[step:].take(first) for step in range(window)], 0)
    time = start + np.arange(window, dtype=np.float32) @ pulse / np.maximum(pulse.sum(axis=0), 1e-30)
    return Pulses(
        charge.reshape(channel.shape) / gain,
        (time * telescope.sample_ns).astype(np.float32).reshape(channel.shape),
        channel,
        start.reshape(channel.shape),
        n_broken,
    )
