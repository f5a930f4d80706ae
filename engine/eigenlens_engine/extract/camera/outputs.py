"""The reduced camera events as tables and in words."""

from dataclasses import fields

import numpy as np

from eigenlens_engine.export.tables import Cells, ResultTable, cells_of
from eigenlens_engine.extract.camera import accuracy
from eigenlens_engine.extract.camera.hillas import UNITS, Hillas
from eigenlens_engine.extract.camera.stages import measured, recording, step_sizes
from eigenlens_engine.prepare.stages import table
from eigenlens_engine.stages import Run


def accuracy_sentence(run: Run) -> str:
    """Empty unless the truth is known."""
    parts = [f"{name} {float(f'{error:.2g}'):g}{accuracy.UNITS[name]}" for name, error in accuracy.errors(run).items()]
    return f"Against the truth, {accuracy.CONTAINED:.0%} are within: {', '.join(parts)}." if parts else ""


def events_table(run: Run) -> ResultTable:
    data = table(run)
    titles = (f"{column.name} ({column.unit})" if column.unit else column.name for column in data.columns)
    return ResultTable(
        "Events", [(title, cells_of(data, column)) for title, column in zip(titles, data.columns, strict=True)]
    )


def images_table(run: Run, row: int | None = None) -> ResultTable:
    """The Hillas parameters of one event's images, or of all."""
    events, images = recording(run), measured(run)
    chosen = np.argsort(images.event, kind="stable") if row is None else np.flatnonzero(images.event == row)
    columns: list[tuple[str, Cells]] = [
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


def tables(run: Run) -> list[ResultTable]:
    return [events_table(run), images_table(run), sizes_table(run)]
