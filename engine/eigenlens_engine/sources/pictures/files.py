"""The stages from picture files to framed pictures."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from eigenlens_engine.core.arrays import Ints
from eigenlens_engine.core.dataset import Groups
from eigenlens_engine.core.errors import LimitError, ReadError
from eigenlens_engine.core.notices import Notice, counted, listed
from eigenlens_engine.formats.collection import Member, members
from eigenlens_engine.settings.faces import GROUPING_NAMES, SYNTHETIC_FACES
from eigenlens_engine.sources.current import check_unchanged, open_source
from eigenlens_engine.sources.identify import PICTURE_SUFFIXES, is_picture
from eigenlens_engine.sources.pictures.framing import (
    Frame,
    Pixels,
    Size,
    blank_pixels,
    frame_for,
    size_text,
    usual_size,
)
from eigenlens_engine.sources.pictures.people import guess_grouping, people_of
from eigenlens_engine.sources.pictures.pictures import Pictures, equalised_if_asked, well_pictured
from eigenlens_engine.sources.pictures.synthetic import drawn_faces
from eigenlens_engine.stages import Run, source_stage, stage

MOST_FILE_BYTES = 4 * 2**30  # of all picture files together

_MOST_THREADS = 4


@dataclass(frozen=True, eq=False)
class PictureFiles:
    """Still encoded, which is far smaller, so that a new crop need not go back to the disk."""

    paths: tuple[str, ...]
    contents: tuple[bytes, ...]
    sizes: tuple[Size, ...]
    usual_size: Size
    white: float  # one for all, or a dark picture would be brightened


@source_stage
def picture_files(run: Run) -> PictureFiles:
    from eigenlens_engine.sources.pictures.decoding import describe, white_of

    found: list[tuple[str, bytes, Size]] = []
    stray, damaged, layered = [], [], []
    n_bytes, white = 0, 0.0
    for member in _members(run):
        if not is_picture(member.data) and not member.path.lower().endswith(PICTURE_SUFFIXES):
            stray.append(member.path)
            continue
        try:
            size, has_more_frames = describe(member.data, member.path)
            white = max(white, white_of(member.data, member.path))
        except ReadError:
            damaged.append(f"{member.path} ({member.problem})" if member.problem else member.path)
            continue
        layered += [member.path] * has_more_frames
        found.append((member.path, member.data, size))
        if (n_bytes := n_bytes + len(member.data)) > MOST_FILE_BYTES:
            raise LimitError(f"The pictures take more than {MOST_FILE_BYTES / 2**30:g} GB. Open fewer, or shrink them.")
    if not found:
        raise _no_pictures(run, damaged)
    if stray:
        run.note(Notice("stray-files", f"Skipped {counted(len(stray), 'file')} of another kind: {listed(stray, 3)}."))
    if layered:
        run.note(Notice("first-frame", f"Only the first frame is used of {listed(layered, 3)}.", "warning"))
    if white > 1:
        run.note(Notice("white-level", f"These TIFFs state no range of greys, so {white:,.0f} is taken as white."))
    _note_damaged(run, damaged)
    paths, contents, sizes = zip(*found, strict=True)
    return PictureFiles(paths, contents, sizes, usual_size(sizes), white)


def _members(run: Run) -> Iterator[Member]:
    from eigenlens_engine.sources.pictures.decoding import png_bytes

    source = open_source(run)
    if source.sample != SYNTHETIC_FACES:
        yield from members([Path(path) for path in source.paths], run.progress, "Reading pictures")
        check_unchanged(source)
        return
    run.note(Notice("synthetic-faces", "These faces are synthetic: drawn by Eigenlens, and of no real person."))
    for path, grey in drawn_faces():
        run.progress(None, "Drawing faces")
        yield Member(path, png_bytes(grey))


def _no_pictures(run: Run, damaged: list[str]) -> ReadError:
    title = open_source(run).title
    if damaged:
        return ReadError(f"No picture in {title} could be read. Damaged: {listed(damaged)}.")
    return ReadError(f"{title} holds no pictures. Eigenlens reads PGM, PNG, JPEG, GIF, BMP, TIFF and WebP.")


def _note_damaged(run: Run, damaged: list[str]) -> None:
    if damaged:
        text = f"{counted(len(damaged), 'damaged picture')} left out: {listed(damaged, 10)}."
        run.note(Notice("damaged-pictures", text, "warning"))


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
        try:
            values[position] = decode(files.contents[row_ids[position]], files.paths[row_ids[position]], frame)
        except ReadError:
            return False
        return True

    is_sound = np.empty(len(row_ids), dtype=bool)
    # Pillow decodes without the GIL. Batches keep the work cancellable.
    with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS)) as pool:
        batch = int(np.clip(20_000_000 // np.prod(frame.full), _MOST_THREADS, 64))
        for start in range(0, len(row_ids), batch):
            run.progress(start / len(row_ids), "Decoding pictures")
            is_sound[start : start + batch] = list(pool.map(fill, range(len(row_ids))[start : start + batch]))
    damaged = [files.paths[row_id] for row_id in row_ids[~is_sound]]
    if not is_sound.any():
        raise _no_pictures(run, damaged)
    _note_damaged(run, damaged)
    run.note(*frame.notices)
    _note_odd_sizes(run, files, row_ids[is_sound])
    return _Decoded(values[is_sound] if damaged else values, frame, row_ids[is_sound])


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
    left_out = np.delete(np.arange(len(files.paths)), well_pictured(run, people))
    decoded = _decoded(run, tuple(left_out.tolist()))
    paths = tuple(files.paths[row_id] for row_id in decoded.row_ids)
    present = Groups(people.codes[decoded.row_ids], people.labels).present()
    return equalised_if_asked(run, Pictures(decoded.values, decoded.frame, paths, present, decoded.row_ids, origin))
