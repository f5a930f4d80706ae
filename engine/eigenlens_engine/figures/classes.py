"""Which colours of a figure stand for classes, and the colour and marker that each class has everywhere."""

import re
from collections.abc import Mapping, Sequence
from typing import get_args

import numpy as np

from eigenlens_engine.core.dataset import Groups
from eigenlens_engine.core.figure import Bars, ClassMark, Curve, Figure, Guide, Hex, Layer, Points, Strip, Thumbnails
from eigenlens_engine.settings.looks import Looks, Marker

Classes = Mapping[str, Mapping[str, str]]
"""For each column, the target first: its classes in order, as shown and as read."""
Marks = dict[int, ClassMark]

MARKERS: tuple[Marker, ...] = get_args(Marker)
_MOST_MARKED = 500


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
        elif isinstance(layer, Points | Curve | Bars) and isinstance(layer.colour, int | np.integer):
            named = ((column, layer.name) for column in classes if layer.name in classes[column])
            if own := layer.of_class or next(named, None):
                place = _places(classes, own[0]).get(own[1], int(layer.colour))
                found[layer] = {int(layer.colour): _mark(*own, place, classes, looks)}
    named_marks = {code: mark for marks in found.values() for code, mark in marks.items()}
    found |= {one: named_marks for one in figure.layers if isinstance(one, Guide) and isinstance(one.colour, int)}
    return {part: marks for part, marks in found.items() if marks}


def _of_groups(title: str, labels: Sequence[str], classes: Classes, looks: Looks) -> Marks:
    if len(labels) > _MOST_MARKED:
        return {}
    named = [name for name in classes if title == name or title.startswith(f"{name} (")]
    # A title that names no column, such as "Higher in", may still head the target's classes.
    alike = [name for name in list(classes)[: 1 if title else None] if all(label in classes[name] for label in labels)]
    column = max(named, key=len) if named else next(iter(alike), title)
    # Groups that begin with blanks have been moved along the palette on purpose.
    places = {} if "" in labels else _places(classes, column)
    shown = [(code, label) for code, label in enumerate(labels) if label]
    return {code: _mark(column, label, places.get(label, code), classes, looks) for code, label in shown}


def _places(classes: Classes, column: str) -> dict[str, int]:
    return {label: place for place, label in enumerate(classes.get(column, ()))}


def _mark(column: str, label: str, place: int, classes: Classes, looks: Looks) -> ClassMark:
    own = looks.of_class(column, classes.get(column, {}).get(label, label))
    colour = Hex(own.colour) if re.fullmatch("#[0-9a-fA-F]{6}", own.colour) else place
    marker = own.marker or (MARKERS[place % len(MARKERS)] if looks.shapes or looks.palette == "grey" else "")
    return ClassMark(column, own.label, label, colour, marker)
