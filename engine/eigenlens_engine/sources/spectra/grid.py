"""Spectra brought onto one grid: the commonest of their own, or that of a fit."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence

import numpy as np

from eigenlens_engine.core.arrays import Bools, Floats
from eigenlens_engine.core.axis import SpectralAxis, axis_of
from eigenlens_engine.core.errors import ReadError
from eigenlens_engine.core.notices import counted, listed
from eigenlens_engine.formats.reading import Reading
from eigenlens_engine.formats.spectra.spectrum import Spectrum
from eigenlens_engine.maths.resampling import covered, resampled
from eigenlens_engine.settings.reading import ResolvedReading

REACH = 3  # steps beyond its end, over which a new spectrum's last value is held
_SAME = 0.01  # of a step: positions that differ by less are one
_FEWEST_POINTS = 8


def fitted_axis(like: ResolvedReading, wanted: Sequence[str] = ()) -> tuple[SpectralAxis, list[str]] | None:
    """The axis of a first table's numeric features and its points' names; if any are wanted, only those."""
    names = tuple(name for name in like.names if name not in like.special or like.special[name].kind == "number")
    axis = axis_of(names, tuple(like.special[name].unit if name in like.special else "" for name in names))
    if axis is None or len(axis.places) < _FEWEST_POINTS:
        return None
    needed = set(wanted or names)
    kept = [at for at, place in enumerate(axis.places) if names[place] in needed]
    return (axis.at(axis.positions[kept]), [names[axis.places[at]] for at in kept]) if kept else None


def commonest_axis(spectra: Sequence[Spectrum]) -> SpectralAxis:
    keys = [(len(each.x), each.x[0], each.x[-1]) for each in spectra]
    counts = Counter(keys)
    # Where every file has its own, one of middling length, so that a short file does not set it.
    tied = sorted(key for key, count in counts.items() if count == counts.most_common(1)[0][1])
    usual = spectra[keys.index(tied[len(tied) // 2])]
    return SpectralAxis.of_points(usual.x, next(filter(None, (each.unit for each in spectra)), ""))


def within(spectrum: Spectrum, positions: Floats) -> Bools:
    """Which positions lie between its ends."""
    x = spectrum.x
    low, high = sorted((x[0] - _SAME * (x[1] - x[0]), x[-1] + _SAME * (x[-1] - x[-2])))
    return (positions >= low) & (positions <= high)


def is_same(x: Floats, positions: Floats) -> bool:
    if len(x) != len(positions):
        return False
    return x is positions or bool(np.abs(x - positions).max() <= _SAME * abs(x[-1] - x[0]) / len(x))


def span(positions: Floats, unit: str) -> str:
    return f"{positions.min():.6g} to {positions.max():.6g} {unit}".strip()


def shared_axis(spectra: Sequence[Spectrum], files: Sequence[str], reading: Reading) -> SpectralAxis:
    """The part of the commonest grid that every spectrum covers: nothing is made up beyond a file's ends."""
    axis = commonest_axis(spectra)
    is_shared, short = np.ones(len(axis.positions), dtype=bool), {}
    for spectrum, file in zip(spectra, files, strict=True):
        if spectrum.x is not axis.positions and not (inside := within(spectrum, axis.positions)).all():
            is_shared &= inside
            short[file] = int(inside.sum())
    shortest = listed(sorted(short, key=short.__getitem__), 3)
    if short and is_shared.sum() < _FEWEST_POINTS:
        raise ReadError(
            f"The spectra share no range: {shortest} leave out most of {span(axis.positions, axis.unit)}. "
            "Open each kind of spectrum on its own."
        )
    if short:
        (reading.note if is_shared.mean() > 0.98 else reading.warn)(
            "spectra-cropped",
            f"Only {span(axis.positions[is_shared], axis.unit)} is in every file, so "
            f"{counted(int((~is_shared).sum()), 'point')} were left out. Shortest: {shortest}.",
        )
    return axis.at(axis.positions[is_shared]) if short else axis


def fill(
    values: Floats,
    spectra: Sequence[Spectrum],
    files: Sequence[str],
    axis: SpectralAxis,
    reading: Reading,
    onto: Callable[[Floats, SpectralAxis, str], Floats],
) -> None:
    """A row of `values` for each spectrum. `onto` resamples rows that share a grid of their own."""
    grids = defaultdict(list)
    for row, spectrum in enumerate(spectra):
        grids[id(spectrum.x)].append(row)
    moved: list[str] = []
    for done, rows in enumerate(grids.values()):
        reading.progress(done / len(grids), "Bringing the spectra onto one grid")
        x, unit = spectra[rows[0]].x, spectra[rows[0]].unit
        start = int(np.abs(x - axis.positions[0]).argmin())
        if is_same(x[(part := slice(start, start + len(axis.positions)))], axis.positions):
            for row in rows:
                values[row] = spectra[row].y[part]
        else:
            own = np.array([spectra[row].y for row in rows], dtype=float)
            values[rows] = onto(own, SpectralAxis.of_points(x, unit), files[rows[0]])
            moved += [files[row] for row in rows]
    if moved:
        note_resampled(
            f"{counted(len(moved), 'spectrum', 'spectra')} ({listed(list(dict.fromkeys(moved)), 3)})", axis, reading
        )


def note_resampled(what: str, axis: SpectralAxis, reading: Reading) -> None:
    grid = f"{counted(len(axis.positions), 'point')} from {span(axis.positions, axis.unit)}"
    whose = "the first table's" if reading.like else "the commonest"
    reading.note("resampled", f"{what} had another grid, and came onto {whose} by linear interpolation: {grid}.")


def check_unit(unit: str, fitted: SpectralAxis, file: str) -> None:
    if unit and fitted.unit and unit != fitted.unit:
        raise ReadError(f"{file} has its axis in {unit}, but the first table in {fitted.unit}. Convert it.")


def onto_fitted(fitted: SpectralAxis, reading: Reading, rows: Floats, own: SpectralAxis, file: str) -> Floats:
    """A small shift leaves a point or two beyond one end, which is said. More than that is refused."""
    if not (is_measured := covered(own, fitted.positions)).all():
        if not (is_near := covered(own, fitted.positions, REACH)).all():
            raise ReadError(
                f"{file} covers {span(own.positions, own.unit)}{' with gaps' * (len(own.stretches) > 1)}, and so lacks "
                f"{counted(int((~is_near).sum()), 'point')} of the first table, within "
                f"{span(fitted.positions[~is_near], fitted.unit)}. Measure that range too, or fit without it."
            )
        if all(notice.code != "spectrum-held" for notice in reading.notices):
            reading.warn(
                "spectrum-held",
                f"{counted(int((~is_measured).sum()), 'point')} of the first table lay just beyond what {file} "
                "covers, and got the nearest measured value. To avoid that, fit without the ends of the spectra.",
            )
    return resampled(rows, own, fitted.positions, REACH)
