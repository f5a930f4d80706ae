"""Which colours of a figure stand for classes, and the colour and marker that each class has everywhere."""

import re
from collections.abc import Mapping, Sequence
from typing import get_args

from eigenlens_engine.core.dataset import Groups
from eigenlens_engine.core.figure import Bars, ClassMark, Curve, Figure, Hex, Layer, Points, Strip, Thumbnails
from eigenlens_engine.settings.looks import Looks, Marker

Classes = Mapping[str, Mapping[str, str]]
"""For each column, the target first: its classes in order, as shown and as read."""
Marks = dict[int, ClassMark]

MARKERS: tuple[Marker, ...] = get_args(Marker)
_MOST_MARKED = 500
_REMARK = re.compile(r"(:| \(|, AUC| against | vs)")  # as in "cancer (AUC 0.93)"


def class_marks(figure: Figure, classes: Classes, looks: Looks) -> dict[Layer | Strip, Marks]:
    """A class's place among all of its column decides its colour, so that it stays when others are filtered out."""
    found: dict[Layer | Strip, Marks] = {}
    parts: list[Layer | Strip] = [*figure.layers, *figure.x.strips]
    for part in parts:
        if isinstance(part, Points | Strip) and isinstance(part.colour, Groups):
            found[part] = _of_groups(part.name, part.colour.labels, classes, looks)
    around = next(iter(found.values()), {})
    for layer in figure.layers:
        if isinstance(layer, Thumbnails) or (isinstance(layer, Curve) and layer.outline):
            found[layer] = around
        elif isinstance(layer, Points | Curve | Bars) and isinstance(layer.colour, int) and layer.name:
            names = (layer.name, _REMARK.split(layer.name)[0])
            for column, label in [(column, label) for label in names for column in classes if label in classes[column]]:
                found[layer] = {layer.colour: _of_groups(column, [label], classes, looks)[0]}
                break
    return {part: marks for part, marks in found.items() if marks}


def _of_groups(title: str, labels: Sequence[str], classes: Classes, looks: Looks) -> Marks:
    if len(labels) > _MOST_MARKED:
        return {}
    named = [name for name in classes if title == name or title.startswith(f"{name} (")]
    alike = [name for name in classes if not title and all(label in classes[name] for label in labels)]
    column = max(named, key=len) if named else next(iter(alike), title)
    as_read = classes.get(column, {})
    # Groups that begin with blanks have been moved along the palette on purpose.
    places = {} if "" in labels else {label: place for place, label in enumerate(as_read)}
    marks = {}
    for code, label in enumerate(labels):
        if label:
            place, own = places.get(label, code), looks.of_class(column, as_read.get(label, label))
            marker = own.marker or (MARKERS[place % len(MARKERS)] if looks.shapes or looks.palette == "grey" else "")
            marks[code] = ClassMark(column, own.label, label, Hex(own.colour) if _is_hex(own.colour) else place, marker)
    return marks


def _is_hex(colour: str) -> bool:
    return re.fullmatch("#[0-9a-fA-F]{6}", colour) is not None
