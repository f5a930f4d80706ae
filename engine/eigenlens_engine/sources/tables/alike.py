"""A further file, read as the first one was: new rows, or a file that is stacked under it."""

import re
from collections.abc import Callable
from dataclasses import replace

from eigenlens_engine.core.errors import ReadError, SettingsError
from eigenlens_engine.core.notices import counted, listed
from eigenlens_engine.formats.parsing.cells import Cells
from eigenlens_engine.formats.parsing.matching import matched_names, unit_factor
from eigenlens_engine.formats.parsing.names import FRACTION, unique_names, unit_in
from eigenlens_engine.formats.reading import Reading, quoted
from eigenlens_engine.settings.reading import LAYOUT, ReadOptions, ResolvedReading
from eigenlens_engine.sources.spectra.regrid import regridded

_NUMBER = re.compile(r"[-+]?[\d.,]+%?")


def read_alike(read: Callable[[Reading], Cells], reading: Reading, first: ResolvedReading) -> Cells:
    """A few rows say little about their layout, so of the likely ones that is taken which gives the wanted names."""
    wanted, given, found = set(reading.wanted), reading.options, first.found
    guessed = given.laid_out_like(ReadOptions(), LAYOUT)
    as_first = guessed.laid_out_like(found, ("header_row", "transpose", "annotation_rows"))
    layouts = [given, guessed, as_first, as_first.laid_out_like(found, ("separator", "sheet"))]
    layouts += [replace(guessed, transpose=way) for way in (True, False)]
    best, most, failures, off_grid = None, -1, [], None
    for options in dict.fromkeys(layouts):
        trial = replace(reading, options=options, found=ReadOptions(), notices=[])
        try:
            cells = read(trial)
        except (ReadError, SettingsError) as error:
            failures.append(error)
            continue
        as_written, n_notices = replace(cells), len(trial.notices)
        names = _rename(cells, trial, first)
        if not wanted <= set(names):
            anew = replace(trial, notices=trial.notices[:n_notices])
            try:
                if resampled := regridded(as_written, anew, first):
                    cells, trial = resampled, anew
                    names = _rename(cells, trial, first)
            except ReadError as error:
                off_grid = off_grid or error
        has_lost_a_row = 2 * sum(bool(_NUMBER.fullmatch(unit)) for unit in cells.units) > len(names)
        count = 0 if has_lost_a_row or not cells.n_rows else len(wanted.intersection(names))
        if count > most:
            best, most = (cells, names, trial), count
        if count == len(wanted):
            break
    if off_grid and most < len(wanted):
        raise off_grid
    if best is None or (not most and len(failures) > 1):
        raise failures[0]
    cells, names, trial = best
    reading.notices += trial.notices
    reading.format, reading.found, reading.is_partial = trial.format, trial.found, trial.is_partial
    places = {name: at for at, name in enumerate(names) if name in wanted}
    _convert_units(cells, places, reading, first)
    repeated = trial.repeated | {column.name for column in first.columns if column.is_repeated}
    if unsure := [quoted(name) for name in places if name in repeated]:
        reading.warn(
            "matched-by-position",
            f"Columns of one name were matched by position, the first with the first: {listed(unsure)}. "
            "If their order differs between the files, give them names of their own.",
        )
    return cells


def _rename(cells: Cells, reading: Reading, first: ResolvedReading) -> list[str]:
    """Gives the columns the first table's spellings, and returns their unique names."""
    quiet = Reading(reading.name, reading.options)
    names = unique_names(cells.names, quiet)
    units = {name: unit or unit_in(name) for name, unit in zip(names, cells.units, strict=True)}
    renamed = matched_names(units, first.names)
    reading.repeated = {renamed.get(name, name) for name in quiet.repeated}
    if renamed:
        pairs = listed([f"{quoted(found)} as {quoted(name)}" for found, name in renamed.items()], 2)
        text = f"{counted(len(renamed), 'column')} matched in spite of the spelling or rounding: {pairs}."
        reading.note("matched-names", text)
        cells.names = [renamed.get(name, written) for name, written in zip(names, cells.names, strict=True)]
        cells.units = list(units.values())
    return [renamed.get(name, name) for name in names]


def _convert_units(cells: Cells, places: dict[str, int], reading: Reading, first: ResolvedReading) -> None:
    converted, unstated = [], []
    for name, at in places.items():
        unit, first_unit = cells.units[at] or unit_in(name), first.special[name].unit if name in first.special else ""
        if (factor := unit_factor(name, unit, reading.name, first_unit)) != 1:
            for part in cells.parts:
                part[:, at] *= factor
            cells.units[at] = first_unit
            converted.append(quoted(name))
        elif {unit, first_unit} in ({"%", ""}, {FRACTION, ""}) and first.is_complete:
            unstated.append(quoted(name))
    if converted:
        text = f"A workbook holds 10% as 0.1, so {listed(converted)} was brought to the scale of the first table."
        reading.note("percentages", text)
    if unstated:
        text = f"Only one of the tables marks {listed(unstated)} as a percentage. Check that both write 10% alike."
        reading.warn("percentages", text)
