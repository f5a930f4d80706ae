"""The stages from picture files to framed pictures."""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from eigenlens_engine.core.arrays import Ints
from eigenlens_engine.core.dataset import Groups
from eigenlens_engine.core.notices import Notice, counted, listed
from eigenlens_engine.settings.faces import GROUPING_NAMES
from eigenlens_engine.sources.current import open_source
from eigenlens_engine.sources.pictures.aligning import face_cuts, is_aligned
from eigenlens_engine.sources.pictures.encoded import PictureFiles, each_picture, note_damaged, picture_files
from eigenlens_engine.sources.pictures.framing import (
    Frame,
    Pixels,
    blank_pixels,
    frame_for,
    size_text,
)
from eigenlens_engine.sources.pictures.people import guess_grouping, people_of
from eigenlens_engine.sources.pictures.pictures import Pictures, equalised_if_asked, well_pictured
from eigenlens_engine.sources.pictures.poses import ALIGNED_SIZE
from eigenlens_engine.stages import Run, stage


@stage
def _grouped(run: Run) -> tuple[Groups, str]:
    paths = picture_files(run).paths
    grouping = run.read(lambda recipe: recipe.faces.grouping)
    rule = guess_grouping(paths) if grouping == "auto" else grouping
    origin = "not grouped" if rule == "none" else f"by {GROUPING_NAMES[rule].lower()}"
    return people_of(paths, rule, Path(open_source(run).title).stem), origin


@dataclass(frozen=True, eq=False)
class _Decoded:
    values: Pixels
    frame: Frame
    row_ids: Ints


@stage
def _decoded(run: Run, left_out: tuple[int, ...]) -> _Decoded:
    """Apart from the grouping, so that another rule for names decodes nothing again."""
    from eigenlens_engine.sources.pictures.decoding import decode

    files = picture_files(run)
    row_ids = np.delete(np.arange(len(files.paths)), list(left_out))
    frame = frame_for(files.usual_size, run.read(lambda recipe: recipe.faces.framing), files.white)
    values = blank_pixels(len(row_ids), frame)

    def fill(position: int) -> bool:
        values[position] = decode(files.contents[row_ids[position]], files.paths[row_ids[position]], frame)
        return True

    batch = min(20_000_000 // math.prod(frame.full), 64)
    is_sound = np.array(each_picture(run, range(len(row_ids)), fill, "Decoding pictures", batch), dtype=bool)
    damaged = [files.paths[row_id] for row_id in row_ids[~is_sound]]
    note_damaged(run, damaged, int(is_sound.sum()))
    run.note(*frame.notices)
    _note_odd_sizes(run, files, row_ids[is_sound])
    return _Decoded(values[is_sound] if damaged else values, frame, row_ids[is_sound])


@stage
def _aligned(run: Run, left_out: tuple[int, ...]) -> _Decoded:
    from eigenlens_engine.sources.pictures.decoding import reframe

    cuts = face_cuts(run)
    row_ids = np.setdiff1d(list(cuts), left_out).astype(np.intp)
    frame = frame_for(ALIGNED_SIZE, run.read(lambda recipe: recipe.faces.framing), picture_files(run).white)
    values = blank_pixels(len(row_ids), frame)
    for position, row_id in enumerate(row_ids.tolist()):
        run.progress(position / len(row_ids), "Framing the faces")
        values[position] = reframe(cuts[row_id], frame)
    run.note(*frame.notices)
    return _Decoded(values, frame, row_ids)


def _note_odd_sizes(run: Run, files: PictureFiles, row_ids: Ints) -> None:
    odd = [row_id for row_id in row_ids if files.sizes[row_id] != files.usual_size]
    if odd:
        names = [f"{files.paths[row_id]} ({size_text(files.sizes[row_id])})" for row_id in odd]
        text = (
            f"{counted(len(odd), 'picture')} of another size resized to cover the usual {size_text(files.usual_size)} "
            f"pixels, centred and with the overhang cut off: {listed(names, 3)}."
        )
        run.note(Notice("mixed-sizes", text, "warning"))


@stage
def file_pictures(run: Run) -> Pictures:
    """The source's pictures, excluded ones too."""
    files = picture_files(run)
    people, origin = _grouped(run)
    everything = np.arange(len(files.paths))
    usable = np.array(list(face_cuts(run))) if is_aligned(run) else everything
    left_out = np.delete(everything, usable[well_pictured(run, Groups(people.codes[usable], people.labels))])
    decoded = (_aligned if is_aligned(run) else _decoded)(run, tuple(left_out.tolist()))
    paths = tuple(files.paths[row_id] for row_id in decoded.row_ids)
    present = Groups(people.codes[decoded.row_ids], people.labels).present()
    return equalised_if_asked(run, Pictures(decoded.values, decoded.frame, paths, present, decoded.row_ids, origin))
