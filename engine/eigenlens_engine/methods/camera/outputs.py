"""The reduced camera events as tables and in words."""

from dataclasses import fields

import numpy as np

from eigenlens_engine.core.notices import counted
from eigenlens_engine.core.tables import Cells, ResultTable, cells_of
from eigenlens_engine.maths.data_budget import size_text
from eigenlens_engine.methods.camera import accuracy
from eigenlens_engine.prepare.stages import table
from eigenlens_engine.sources.camera.hillas import UNITS, Hillas
from eigenlens_engine.sources.camera.stages import measured, reconstruction, recording, step_sizes
from eigenlens_engine.stages import Run


def showers_sentence(run: Run) -> str:
    sizes, direction = step_sizes(run), reconstruction(run).direction
    return (
        f"{size_text(sizes[0][1])} of waveforms became {size_text(sizes[3][1])} of Hillas parameters, and a direction "
        f"for {np.isfinite(direction[:, 0]).sum():,} of {counted(len(direction), 'event')}."
    )


def errors_sentence(run: Run) -> str:
    parts = [f"{name} {float(f'{error:.2g}'):g}{accuracy.UNITS[name]}" for name, error in accuracy.errors(run).items()]
    return f"Against the truth, {accuracy.CONTAINED:.0%} of the errors are within: {', '.join(parts)}." if parts else ""


def events_table(run: Run) -> ResultTable:
    data = table(run)
    titles = (f"{column.name} ({column.unit})" if column.unit else column.name for column in data.columns)
    return ResultTable(
        "Events", [(title, cells_of(data, column)) for title, column in zip(titles, data.columns, strict=True)]
    )


def images_table(run: Run) -> ResultTable:
    events, images = recording(run), measured(run)
    chosen = np.argsort(images.event, kind="stable")
    columns: list[tuple[str, Cells]] = [
        ("row", images.event[chosen] + 1),
        ("event", events.event_ids[images.event[chosen]]),
        ("telescope", [events.telescopes[which].name for which in images.telescope[chosen]]),
    ]
    for field in fields(Hillas):
        unit = f" ({UNITS[field.name]})" if field.name in UNITS else ""
        columns.append((field.name.replace("_", " ") + unit, getattr(images.hillas, field.name)[chosen]))
    return ResultTable("Hillas parameters", columns)


def sizes_table(run: Run) -> ResultTable:
    steps, sizes = zip(*step_sizes(run), strict=True)
    return ResultTable("Data reduction", [("step", steps), ("bytes", sizes)])
