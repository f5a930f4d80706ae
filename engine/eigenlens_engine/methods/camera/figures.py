"""The six steps of one event. Each title says how many bytes the whole event takes after that step."""

from dataclasses import replace

import numpy as np

from eigenlens_engine.core.arrays import Floats
from eigenlens_engine.core.errors import DataError
from eigenlens_engine.core.figure import Axis, Curve, Figure, Guide, Heat, Labels, Layer, Points
from eigenlens_engine.maths.data_budget import size_text
from eigenlens_engine.methods.camera.viewer import EventView, ImageView, event_view
from eigenlens_engine.sources.camera.recording import Images, Telescope
from eigenlens_engine.stages import Run

_X, _Y = Axis("x (°)"), Axis("y (°)")
_MOST_TRACES = 40


def _image(run: Run) -> tuple[EventView, ImageView]:
    view = event_view(run)
    if view.image is None:
        raise DataError("No telescope recorded this event.")
    return view, view.image


def _size(view: EventView, step: int) -> str:
    return size_text(view.sizes[step][1])


def waveform_figure(run: Run, chosen: tuple[int, Telescope, int] | None = None) -> Figure:
    """`chosen` is a clicked pixel, with its event and telescope. In any other image the brightest one stands out."""
    view, image = _image(run)
    pixel = chosen[2] if chosen and chosen[:2] == (view.row, image.telescope) else int(image.amplitude.argmax())
    others = image.traces[np.argsort(-image.amplitude)[:_MOST_TRACES]]
    strokes = np.column_stack([others, np.full(len(others), np.nan)]).ravel()
    gain = ", low gain" if image.channel[pixel] else ""
    layers: list[Layer] = [
        Curve(np.tile([*image.clock, np.nan], len(others)), strokes, "line", width=1),
        *(Guide(edge) for edge in image.windows[pixel]),
        Curve(
            image.clock,
            image.traces[pixel],
            0,
            f"pixel {pixel}: {image.amplitude[pixel]:,.1f} p.e.{gain}",
            markers=True,
        ),
    ]
    return Figure(f"1. Waveforms: {_size(view, 0)}", Axis("Time (ns)"), Axis("p.e. a sample"), layers)


def _camera(image: ImageView, values: Images | Floats, unit: str) -> Heat:
    mosaic = image.telescope.mosaic

    def describe(index: int) -> str:
        pixel = mosaic.flat[index]
        return "" if pixel < 0 else f"Pixel {pixel}: {image.amplitude[pixel]:,.1f} p.e. at {image.time[pixel]:.1f} ns"

    # Pixel -1, outside the camera, picks the blank at the end.
    return Heat(np.append(values, np.nan)[mosaic], unit, extent=image.telescope.extent, describe=describe)


def amplitude_figure(run: Run) -> Figure:
    _, image = _image(run)
    title = f"2. Amplitude, telescope {image.telescope.name}"
    return Figure(title, _X, _Y, [_camera(image, image.amplitude, "p.e.")], equal_aspect=True)


def time_figure(run: Run) -> Figure:
    view, image = _image(run)
    title = f"3. Time; both images: {_size(view, 1)}"
    return Figure(title, _X, _Y, [_camera(image, image.time, "ns")], equal_aspect=True)


def cleaned_figure(run: Run) -> Figure:
    view, image = _image(run)
    if not image.kept.any():
        raise DataError("No pixel of this image survives the cleaning. Lower the levels, or choose another image.")
    layers: list[Layer] = [_camera(image, np.where(image.kept, image.amplitude, np.nan), "p.e.")]
    for axis in view.axes:
        if axis.telescope is image.telescope:
            name = f"length {axis.length:.2f}°, width {axis.width:.2f}°"
            layers.append(Curve(axis.outline[:, 0], axis.outline[:, 1], 1, name))
    kept, margin = image.telescope.pixels[image.kept], 1.5 * image.telescope.spacing
    x, y = (
        replace(axis, limits=(places.min() - margin, places.max() + margin))
        for axis, places in zip((_X, _Y), kept.T, strict=True)
    )
    return Figure(f"4. Cleaned: {_size(view, 2)}", x, y, layers, equal_aspect=True)


def _crossing(found: Floats, true: Floats, name: str) -> list[Layer]:
    marks = [
        Points(found[:1], found[1:], "ink", size=8, name=name),
        Points(true[:1], true[1:], "ink", size=15, name="true", hollow=True),
    ]
    return [mark for mark in marks if np.isfinite(mark.x).all()]


def sky_figure(run: Run) -> Figure:
    view = event_view(run)
    if not view.axes:
        raise DataError("No image is left to measure. Lower the cleaning levels, or go to another event.")
    layers: list[Layer] = []
    for axis in view.axes:
        layers.append(Curve(axis.outline[:, 0], axis.outline[:, 1], axis.which, width=1.5, filled=True))
        layers.append(Curve(axis.on_sky[:, 0], axis.on_sky[:, 1], axis.which, dashed=True, width=1.2))
    layers += _crossing(view.direction, view.true_direction, "direction")
    return Figure(f"5. Hillas ellipses: {_size(view, 3)}", _X, _Y, layers, equal_aspect=True)


def ground_figure(run: Run) -> Figure:
    view = event_view(run)
    if not view.positions:
        raise DataError("The file gives no positions of the telescopes, so there is no impact point.")
    x, y = np.array(list(view.positions.values())).T
    layers: list[Layer] = [Points(x, y, "muted", size=10, hollow=True)]
    for axis in view.axes:
        layers.append(Curve(axis.on_ground[:, 0], axis.on_ground[:, 1], axis.which, dashed=True, width=1.2))
        layers.append(Points(axis.telescope.position[:1], axis.telescope.position[1:], axis.which, size=11))
    layers += [*_crossing(view.impact, view.true_impact, "impact"), Labels(x, y, list(view.positions))]
    return Figure(f"6. Direction, impact: {_size(view, 4)}", Axis("x (m)"), Axis("y (m)"), layers, equal_aspect=True)
