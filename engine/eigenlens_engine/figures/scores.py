"""A map of the rows, with everything that can be laid over it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

import numpy as np

from eigenlens_engine.core.arrays import Floats
from eigenlens_engine.core.dataset import Column, Dataset
from eigenlens_engine.core.figure import Axis, Figure, Labels, Layer, Points
from eigenlens_engine.core.figure_rows import colour_column, row_describer, sample_points
from eigenlens_engine.core.notices import Notice
from eigenlens_engine.figures.marks import N_SHAPES, RASTER_FROM, finite_span
from eigenlens_engine.figures.outlines import outlined
from eigenlens_engine.stages import Run

_MOST_LABELS = 3000
_SMALLEST, _LARGEST = 4, 20  # marker sizes


def map_figure(run: Run, data: Dataset, scores: Floats, titles: Sequence[str]) -> Figure:
    """`scores` has a column for each title. With only one, the row number takes the place of the second."""
    points = sample_points(data, *on_map(data, scores), run.read(lambda recipe: recipe.pca_view.colour))
    up = Axis(titles[1]) if len(titles) > 1 else Axis("Row", whole=True)
    # Distances and angles only mean something on axes of one scale.
    return Figure("Scores", Axis(titles[0]), up, [points], equal_aspect=len(titles) > 1)


def on_map(data: Dataset, scores: Floats) -> tuple[Floats, Floats]:
    return scores[:, 0], scores[:, 1] if scores.shape[1] > 1 else data.row_ids.astype(float) + 1


def with_overlays(run: Run, figure: Figure, data: Dataset, tips: Floats, features: Sequence[str]) -> Figure:
    """`figure` is a `map_figure`, and `tips` holds each feature's arrow, with a column for each of its scores."""
    view, points = run.read(lambda recipe: recipe.pca_view), cast(Points, figure.layers[0])
    shape, size, label = (data.by_name.get(name) for name in (view.shape, view.size, view.label))
    describe = row_describer(data, colour_column(data, view.colour), shape, size, label)
    is_biplot = view.biplot and len(features) > 0
    points, title = replace(points, describe=describe), "Biplot" if is_biplot else figure.title
    if (shape or size) and data.n_samples >= RASTER_FROM:
        text = f"From {RASTER_FROM:,} rows on, points are drawn as a raster, which shows colour but not shape or size."
        run.note(Notice("raster-marks", text))
    else:
        points = _shaped(run, points, data, shape) if shape else points
        if size:
            points, span = _sized(points, data, size)
            title = f"{title}, sized by {size.name} ({span})"
    is_plane = tips.shape[1] > 1
    layers: list[Layer] = [points, *figure.layers[1:]]
    if view.ellipses and is_plane:
        layers, notices = outlined(layers, points, "ellipses", data.group_codes())
        run.note(*notices)
    if is_biplot and is_plane:
        layers.append(_arrows(run, points, tips, features, view.arrows))
    if label:
        x, y = np.asarray(points.x), np.asarray(points.y)
        rows = np.argsort(-np.hypot(x / (np.ptp(x) or 1), y / (np.ptp(y) or 1)))[:_MOST_LABELS]
        texts = [data.text(row, label) for row in rows.tolist()]
        layers.append(Labels(x[rows], y[rows], texts))
    return replace(figure, title=title, layers=layers)


def _shaped(run: Run, points: Points, data: Dataset, column: Column) -> Points:
    groups = data.groups(column)
    if len(groups.labels) > N_SHAPES:
        text = f"“{column.name}” has more categories than the {N_SHAPES} shapes, so shapes repeat."
        run.note(Notice("shapes-repeat", text))
    return replace(points, shape=groups, shape_name=column.name)


def _sized(points: Points, data: Dataset, column: Column) -> tuple[Points, str]:
    values = data.values(column)
    low, high = finite_span(values)
    areas = _SMALLEST**2 + (values - low) / (high - low or 1) * (_LARGEST**2 - _SMALLEST**2)
    ends = (f"{end:.4g}" if column.kind == "number" else column.labels[int(end)] for end in (low, high))
    return replace(points, size=np.sqrt(areas)), " to ".join(ends)


def _arrows(run: Run, points: Points, tips: Floats, features: Sequence[str], most: int) -> Labels:
    """The longest, all stretched by one factor to fill the cloud of points."""
    lengths = np.hypot(*tips.T)
    longest = np.argsort(-lengths, kind="stable")[:most]
    if most < len(features):
        run.note(Notice("longest-arrows", f"Arrows are drawn for the longest {most} of {len(features):,} features."))
    x, y = tips[longest].T / (lengths.max() or 1) * np.quantile(np.hypot(points.x, points.y), 0.95)
    return Labels(x, y, [features[place] for place in longest], arrows=True)
