"""Of files that are opened together, or the sheets of a workbook: which is the matrix, and which describe it."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from string import ascii_letters

from eigenlens_engine.core.dataset import Dataset
from eigenlens_engine.core.errors import EigenlensError
from eigenlens_engine.core.progress import Progress, silent
from eigenlens_engine.core.stamps import stamp_of
from eigenlens_engine.formats.known import SUFFIXES
from eigenlens_engine.formats.reading import Reading
from eigenlens_engine.settings.reading import ReadOptions
from eigenlens_engine.settings.source import Source
from eigenlens_engine.settings.study import Sheet, Study
from eigenlens_engine.sources.current import open_source
from eigenlens_engine.sources.identify import source_for
from eigenlens_engine.sources.loading import source_table
from eigenlens_engine.sources.sheets.judging import (
    Candidate,
    could_describe,
    has_words,
    is_alike,
    is_stranger,
    settled,
    sorted_out,
    turned,
    weight,
)
from eigenlens_engine.sources.sheets.keys import feature_link, row_link
from eigenlens_engine.sources.sheets.reading import read_sheet, sheet_names, sheet_read
from eigenlens_engine.sources.tables.table import read_any_table
from eigenlens_engine.stages import Run

_ENOUGH_CELLS = 500_000
_MOST_SHEET_BYTES = 2**26


def study_for(paths: Sequence[Path], progress: Progress = silent) -> tuple[Source, Study]:
    return with_sheets(source_for(paths), Study(), progress)


def with_sheets(source: Source, study: Study, progress: Progress = silent) -> tuple[Source, Study]:
    """Takes the sheets out of the source, and lays the matrix the way round that its sheet asks for."""
    if source.sample or source.options.as_version_1 or any(not Path(path).exists() for path in source.paths):
        return source, study
    given = study.samples
    if len(source.paths) > 1 or (source.kind == "table" and any(Path(path).is_dir() for path in source.paths)):
        source, study = _among_files(source, study, progress)
    if len(names := sheet_names(source)) > 1 and not (study.samples and study.features):
        source, study = _among_sheets(source, study, names, progress)
    return (facing(source, given, progress) if given else source), study


def facing(source: Source, sheet: Sheet, progress: Progress) -> Source:
    """Samples are what the sample sheet names, whichever way round the reader would guess."""
    if source.options.transpose is not None or sheet.by_position or not (data := _glance(source, progress)):
        return source
    if sheet.source and not Path(sheet.source.paths[0]).is_file():  # a pipe can be read only once
        return source
    with suppress(EigenlensError):  # the join will say what is wrong
        table = _peek(sheet.source or source, progress, sheet.sheet)
        rows, columns = row_link(data, table), feature_link(data, table)
        if columns and columns.share >= 0.5 and (not rows or rows.share < 0.5):
            return turned(source, data)
        if rows:
            return settled(source, data)
        if source.options.header_row is None:
            # Samples that are named by numbers look like a row of data.
            other = replace(source, options=replace(source.options, header_row=1, transpose=True))
            if (data := _glance(other, progress)) and (rows := row_link(data, table)) and rows.share >= 0.5:
                return other
    return source


def _glance(source: Source, progress: Progress) -> Dataset | None:
    if (
        source.kind != "table"
        or source.sample
        or not all(Path(path).is_file() or Path(path).is_dir() for path in source.paths)
    ):
        return None
    options = replace(source.options, skip_bad_files=True)  # the true reading will ask about them
    try:
        return read_any_table(source, Reading(source.title, options, progress, enough_cells=_ENOUGH_CELLS))
    except EigenlensError:
        return None


def _among_files(source: Source, study: Study, progress: Progress) -> tuple[Source, Study]:
    paths = [Path(path) for path in source.paths]
    is_folder = len(paths) == 1
    if is_folder:
        given = [sheet.source.paths[0] for sheet in (study.samples, study.features) if sheet and sheet.source]
        source = replace(source, left_out=tuple(path.name for path in map(Path, given) if path.parent == paths[0]))
        with suppress(OSError):
            paths = sorted(path for path in paths[0].iterdir() if path.name[0] not in ".~" and str(path) not in given)
    candidates = _candidates(paths, progress)
    # The matrix may be among them too, and has the most numbers.
    order = sorted(candidates, key=lambda path: weight(candidates[path].table))[: len(paths) - 1]
    for chosen in dict.fromkeys([tuple(order[:2]), *((path,) for path in order)] if order else ()):
        if is_folder:
            rest = replace(source, left_out=(*source.left_out, *(path.name for path in chosen)))
        else:
            rest = replace(source_for([path for path in paths if path not in chosen]), options=source.options)
        data, sheets = _glance(rest, progress), [candidates[path] for path in chosen]
        if not data or any(is_alike(one.table, data) for one in sheets):
            continue
        matrix, found = sorted_out(rest, data, study, sheets)
        if all(one.sheet in (found.samples, found.features) for one in sheets):
            return matrix, found
        if len(source.paths) == 2 and not study.samples and is_stranger(sheets[0].table, data):
            # These cannot be stacked either, and the join says best why the ids do not match.
            return facing(rest, sheets[0].sheet, progress), replace(study, samples=sheets[0].sheet)
    return source, study


def _candidates(paths: list[Path], progress: Progress) -> dict[Path, Candidate]:
    """Among many files, a sheet stands out by its suffix or by its words, and is of another shape than the usual."""
    files = [path for path in paths if path.is_file() and path.stat().st_size <= _MOST_SHEET_BYTES]
    usual = None
    if len(files) > 3:
        suffixes, by_words = Counter(path.suffix.lower() for path in files), sorted(files, key=_share_of_letters)
        rare = [path for path in files if suffixes[path.suffix.lower()] == 1 and path.suffix.lower() in SUFFIXES]
        files, usual = [*rare[:3], *by_words[-2:]], _candidate(by_words[(len(files) - 1) // 2], progress)
    found = {path: one for path in dict.fromkeys(files) if (one := _candidate(path, progress))}
    return {
        path: one
        for path, one in found.items()
        if could_describe(one.table) and not (usual and _shape(one.table) == _shape(usual.table))
    }


def _candidate(path: Path, progress: Progress) -> Candidate | None:
    own = Source(paths=(str(path),), stamp=stamp_of([path]))
    try:
        return Candidate(Sheet(own), _peek(own, progress))
    except EigenlensError:
        return None


def _share_of_letters(path: Path) -> float:
    with suppress(OSError), path.open("rb") as file:
        start = file.read(2048)
        return 1 - len(start.translate(None, ascii_letters.encode())) / (len(start) + 1)
    return 0


def _shape(table: Dataset) -> tuple[int, int, int]:
    return table.numbers.shape[1], table.codes.shape[1], table.n_samples.bit_length()


def _among_sheets(source: Source, study: Study, names: list[str], progress: Progress) -> tuple[Source, Study]:
    if not (data := _glance(source, progress)):
        return source, study
    candidates = {}
    for name in names:
        if name != sheet_read(data):
            with suppress(EigenlensError):
                candidates[name] = Candidate(Sheet(None, name), _peek(source, progress, name))
    # The reader takes the first sheet with a few numbers, which may be ages and weights.
    larger = max(candidates, key=lambda name: weight(candidates[name].table), default=None)
    if larger and source.options.sheet is None and has_words(data):
        other = replace(source, options=replace(source.options, sheet=larger))
        if weight(candidates[larger].table) > 2 * weight(data) and (matrix := _glance(other, progress)):
            first = Candidate(Sheet(None, sheet_read(data)), _peek(source, progress, sheet_read(data)))
            rest = [first, *(one for name, one in candidates.items() if name != larger)]
            other, found = sorted_out(other, matrix, study, rest)
            if first.sheet in (found.samples, found.features) or first.sheet == study.samples:
                return other, found
    source, study = sorted_out(source, data, study, list(candidates.values()))
    if any(sheet and not sheet.source for sheet in (study.samples, study.features)):
        # The reader then has no other sheet to offer in its place.
        source = replace(source, options=replace(source.options, sheet=sheet_read(data)))
    return source, study


def part_described(run: Run, path: Path) -> str | None:
    """Whether a file is a sheet of the "samples" or "features" of the open data, or neither."""
    source = open_source(run)
    if (
        source.kind != "table"
        or str(path) in source.paths
        or not path.is_file()
        or path.stat().st_size > _MOST_SHEET_BYTES
    ):
        return None
    own = Source(paths=(str(path),))
    tables = [_peek(own, run.progress, name) for name in sheet_names(own)] or [_peek(own, run.progress)]
    candidates = [Candidate(Sheet(own), table) for table in tables]
    _, study = sorted_out(source, source_table(run), Study(), candidates)
    return "samples" if study.samples else "features" if study.features else None


def _peek(source: Source, progress: Progress, sheet: str | None = None) -> Dataset:
    return read_sheet(source, progress, ReadOptions(sheet=sheet), _ENOUGH_CELLS)
