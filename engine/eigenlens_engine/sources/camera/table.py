"""Camera events as a table for the other tabs."""

import numpy as np

from eigenlens_engine.core.arrays import Floats
from eigenlens_engine.core.dataset import Dataset, Groups, build_dataset
from eigenlens_engine.sources.camera.stages import measured, reconstruction, recording
from eigenlens_engine.sources.current import open_source
from eigenlens_engine.stages import Run


def camera_table(run: Run) -> Dataset:
    """A row for each event. The shapes of its images are averaged, each weighted by its size."""
    events, images, shower = recording(run), measured(run), reconstruction(run)
    hillas, n_events = images.hillas, len(events.event_ids)
    known = ~np.isnan(hillas.size)
    event, size = images.event[known], hillas.size[known]
    total = np.where(shower.n_images > 0, np.bincount(event, size, n_events), np.nan)

    def mean(values: Floats) -> Floats:
        return np.bincount(event, size * values[known], n_events) / total

    # An axis has no head or tail, so the signs of skewness and gradient would cancel between telescopes.
    features = [
        ("telescopes", "", shower.n_images),
        ("log10 size", "", np.log10(total)),
        ("pixels", "", mean(hillas.pixels)),
        ("length", "°", mean(hillas.length)),
        ("width", "°", mean(hillas.width)),
        ("abs skewness", "", mean(np.abs(hillas.skewness))),
        ("kurtosis", "", mean(hillas.kurtosis)),
        ("concentration", "", mean(hillas.concentration)),
        ("leakage", "", mean(hillas.leakage)),
        ("abs time gradient", "ns/°", mean(np.abs(hillas.time_gradient))),
        ("direction x", "°", shower.direction[:, 0]),
        ("direction y", "°", shower.direction[:, 1]),
        ("impact x", "m", shower.impact[:, 0]),
        ("impact y", "m", shower.impact[:, 1]),
    ]
    names, units, columns = zip(*features, strict=True)
    return build_dataset(
        open_source(run).title,
        np.column_stack(columns),
        names,
        identifier=("event", Groups(np.arange(n_events), [str(number) for number in events.event_ids.tolist()])),
        target=None if events.labels is None else ("label", events.labels),
        annotations=events.annotations,
        units=units,
    )
