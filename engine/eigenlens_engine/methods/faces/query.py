"""The picture to recognise, and a fit that has never seen it."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from eigenlens_engine.core.arrays import Ints
from eigenlens_engine.core.errors import DataError, ReadError
from eigenlens_engine.core.notices import Fix, Notice, listed
from eigenlens_engine.formats.collection import is_archive, members
from eigenlens_engine.methods.faces.holding_out import fit_without
from eigenlens_engine.methods.faces.reconstruction import chosen_position
from eigenlens_engine.methods.faces.space import Fit
from eigenlens_engine.methods.faces.stages import depth_for, eigenfaces, gallery, gallery_space
from eigenlens_engine.settings.faces import Framing, Query
from eigenlens_engine.sources.current import open_source
from eigenlens_engine.sources.pictures.framing import Pixels, equalised, frame_for, size_text
from eigenlens_engine.sources.pictures.pictures import Pictures
from eigenlens_engine.stages import Run, stage


@dataclass(frozen=True, eq=False)
class Probe:
    name: str
    pixels: Pixels
    position: int | None  # in the gallery, if it is one of its pictures


@dataclass(frozen=True, eq=False)
class ProbeFit:
    probe: Probe
    train: Ints  # the gallery's pictures that it is compared with
    fit: Fit


@stage
def probe(run: Run) -> Probe:
    pictures, query = gallery(run), run.read(lambda recipe: recipe.faces.query)
    position = _position_of_file(run, pictures, query.path) if query.path else chosen_position(run)
    if position is None:
        found = Probe(Path(query.path).name, _read_picture(run, pictures, Path(query.path)), None)
    else:
        found = Probe(pictures.paths[position], pictures.values[position], position)
    if query.path and position is not None:
        run.note(Notice("query-held-out", f"{found.name} is one of the gallery's pictures, so it was held out."))
    _note_copies(run, pictures, found)
    return found


def _position_of_file(run: Run, pictures: Pictures, path: str) -> int | None:
    """A file of the open folder, or the path of a picture inside the open archive."""
    file, roots = Path(path), [Path(root).resolve() for root in open_source(run).paths]
    names = [] if file.exists() else [file.as_posix()]
    for root in roots:
        if file.resolve().is_relative_to(root):
            names.append(file.resolve().relative_to(root if len(roots) == 1 else root.parent).as_posix())
    return next((pictures.paths.index(name) for name in names if name in pictures.paths), None)


def _read_picture(run: Run, pictures: Pictures, file: Path) -> Pixels:
    from eigenlens_engine.sources.pictures.decoding import decode, describe

    if not file.is_file() or is_archive(file):
        cause = "is not a single picture" if file.exists() else "does not exist"
        raise ReadError(f"The query {file} {cause}. Choose a picture file.")
    (member,) = members([file])
    if member.problem:
        raise ReadError(f"Could not read the query {file.name}: {member.problem}.")
    frame = pictures.frame
    size, _ = describe(member.data, file.name)
    if size != frame.full and size in (frame.size, (frame.crop.width, frame.crop.height)):
        run.note(Notice("query-size", f"{file.name} has the size of a cropped picture, so it was not cropped again."))
        frame = frame_for(size, Framing(resize=1)) if size == frame.size else frame.after_crop()
    elif size != frame.full:
        text = (
            f"{file.name} ({size_text(size)}) was resized to cover the gallery's {size_text(frame.full)} pixels. "
            "The face must lie where the gallery's faces lie."
        )
        run.note(Notice("query-size", text))
    pixels = decode(member.data, file.name, frame)
    return equalised(pixels) if run.read(lambda recipe: recipe.faces.equalise) else pixels


def _note_copies(run: Run, pictures: Pictures, found: Probe) -> None:
    # A few pixels rule out nearly all pictures at once.
    spots = slice(None, None, max(len(found.pixels) // 32, 1))
    likely = np.flatnonzero((pictures.values[:, spots] == found.pixels[spots]).all(axis=1))
    copies = [int(at) for at in likely if at != found.position and np.array_equal(pictures.values[at], found.pixels)]
    if copies:
        names = listed([pictures.paths[position] for position in copies], 3)
        hold_out = Fix("Hold it out", (("faces.query", Query(int(pictures.row_ids[copies[0]]))),))
        text = f"{found.name} is identical to {names} in the gallery, so its match proves nothing."
        run.note(Notice("query-copy", text, "warning", hold_out if found.position is None else None))


@stage
def probe_fit(run: Run) -> ProbeFit:
    found, fitted = probe(run), eigenfaces(run)
    everyone = np.arange(len(fitted.scores))
    if found.position is None:
        centred = found.pixels - fitted.model.mean
        scores, square = fitted.model.components @ centred, np.array([centred @ centred])
        return ProbeFit(found, everyone, Fit(fitted.scores, scores[None], fitted.model.explained_variance, square))
    if len(everyone) < 3:
        raise DataError("Holding one of two pictures out leaves too few for a fit. Add pictures, or query a new one.")
    count = run.read(lambda recipe: depth_for(recipe.faces.n_components))
    fit = fit_without(gallery_space(run), fitted.scores, found.position, count, run.progress)
    return ProbeFit(found, np.delete(everyone, found.position), fit)
