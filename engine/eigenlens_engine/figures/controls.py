"""QC samples and blanks on a map that was fitted without them."""

from collections.abc import Callable
from dataclasses import replace

from eigenlens_engine.core.arrays import Floats
from eigenlens_engine.core.dataset import Dataset
from eigenlens_engine.core.errors import DataError
from eigenlens_engine.core.figure import Points
from eigenlens_engine.core.figure_rows import row_describer
from eigenlens_engine.core.notices import Notice
from eigenlens_engine.figures.scores import on_map
from eigenlens_engine.prepare.controls import NOUNS
from eigenlens_engine.prepare.preparer import Preparer
from eigenlens_engine.stages import Run


def control_points(run: Run, data: Dataset, preparer: Preparer, place: Callable[[Floats], Floats]) -> list[Points]:
    """`place` gives the scores of values that `preparer` has prepared."""
    layers = []
    for kind, noun in NOUNS.items():
        try:
            block = preparer.apply(rows, run.progress) if (rows := getattr(data, kind)) else None
        except DataError as error:
            run.note(Notice("controls-not-shown", f"The {noun}s are not shown. {error}"))
            continue
        if block:
            x, y = on_map(block.data, place(block.values))
            look = Points(x, y, "ink" if kind == "qc" else "muted", size=6, name=f"{noun}s", hollow=kind == "blanks")
            layers.append(replace(look, row_ids=block.data.row_ids, describe=row_describer(block.data)))
    return layers
