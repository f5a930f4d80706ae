"""A table of pixel columns, viewed as pictures."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from eigenlens_engine.core.dataset import Dataset, Groups
from eigenlens_engine.core.errors import DataError, SettingsError
from eigenlens_engine.core.notices import Notice, counted
from eigenlens_engine.prepare.stages import full_table
from eigenlens_engine.sources.pictures.framing import Pixels, blank_pixels, frame_for
from eigenlens_engine.sources.pictures.pictures import Pictures, equalised_if_asked, well_pictured
from eigenlens_engine.stages import Run, stage

_FEWEST_SQUARE = 64  # a narrower table whose column count happens to be a square is hardly pictures
_ROW_AND_COLUMN = re.compile(r"(?:pixel|px)\D?(\d+)\D(\d+)", re.IGNORECASE)


class NotPictures(DataError):
    """The table gives no sign of holding pictures."""


@dataclass(frozen=True, eq=False)
class TableImages:
    images: Pixels  # pictures x rows x columns, from 0 to 1


@stage
def table_images(run: Run) -> TableImages:
    data = full_table(run)
    columns = [column for column in data.features if column.kind == "number"]
    width = run.read(lambda recipe: recipe.faces.table_width) or _width([column.name for column in columns], data.name)
    if width < 1 or not columns or len(columns) % width or not data.n_samples:
        raise SettingsError(
            f"{counted(len(columns), 'numeric feature')} do not fill rows of {width} pixels. "
            "Change the picture width (--width), or the columns' roles on the Data tab."
        )
    values = data.matrix(columns)
    if (missing := np.isnan(values)).any():
        run.note(Notice("missing-pixels", f"{counted(missing.sum(), 'missing pixel')} taken as 0.", "warning"))
        values = np.where(missing, 0, values)
    low, high = min(values.min(), 0), max(values.max(), 0)
    # Halved first, so that the span of the largest floats cannot overflow.
    span = high / 2 - low / 2 or 1
    scaled = ((values / 2 - low / 2) / span).astype(np.float32, order="C")
    return TableImages(scaled.reshape(len(values), -1, width))


def _width(names: Sequence[str], title: str) -> int:
    places = [match.groups() for name in names if (match := _ROW_AND_COLUMN.fullmatch(name))]
    if names and len(places) == len(names):
        return len({column for _, column in places})
    if len(names) >= _FEWEST_SQUARE and math.isqrt(len(names)) ** 2 == len(names):
        return math.isqrt(len(names))
    raise NotPictures(
        f"{title} does not look like pictures: it has {counted(len(names), 'numeric feature')}. Open a folder or "
        "archive of pictures or, if the columns are pixels, give the picture width (--width)."
    )


@stage
def table_pictures(run: Run) -> Pictures:
    """Every row as a picture, excluded ones too. The target names what it shows."""
    from eigenlens_engine.sources.pictures.decoding import reframe

    data, images = full_table(run), table_images(run).images
    classes, origin = _classes(run, data)
    frame = frame_for((images.shape[2], images.shape[1]), run.read(lambda recipe: recipe.faces.framing))
    run.note(*frame.notices)
    if frame.full == frame.resized == frame.size == (frame.crop.width, frame.crop.height):
        values = images.reshape(len(images), -1)
    else:
        values = blank_pixels(len(images), frame)
        for position, image in enumerate(images):
            run.progress(position / len(images), "Resizing pictures")
            values[position] = reframe(image, frame)
    names = tuple(map(data.row_name, range(data.n_samples)))
    pictures = Pictures(values, frame, names, classes, data.row_ids, origin, ("class", "classes"))
    kept = well_pictured(run, classes)
    return equalised_if_asked(run, pictures if len(kept) == len(pictures) else pictures.take(kept))


def _classes(run: Run, data: Dataset) -> tuple[Groups, str]:
    if data.target is None:
        return Groups(np.zeros(data.n_samples, dtype=np.intp), (data.name,)), "since no column is the target"
    groups = data.groups(data.target)
    if n_blank := int((groups.codes < 0).sum()):
        text = f"{counted(n_blank, 'row')} with no “{data.target.name}” put in a class of their own, “(missing)”."
        run.note(Notice("missing-class", text, "warning"))
    codes = np.where(groups.codes < 0, len(groups.labels), groups.codes)
    return Groups(codes, (*groups.labels, "(missing)")).present(), f"by the column “{data.target.name}”"
