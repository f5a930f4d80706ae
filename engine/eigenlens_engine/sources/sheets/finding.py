"""Of files that are opened together, or the sheets of a workbook: which is the matrix, and which describe it."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from eigenlens_engine.core.dataset import Dataset
from eigenlens_engine.core.errors import EigenlensError
from eigenlens_engine.core.progress import Progress, silent
from eigenlens_engine.core.stamps import stamp_of
from eigenlens_engine.formats.reading import Reading, choices_in, is_question
from eigenlens_engine.settings.reading import ReadOptions
from eigenlens_engine.settings.source import Source
from eigenlens_engine.settings.study import Sheet, Study
from eigenlens_engine.sources.current import open_source
from eigenlens_engine.sources.identify import source_for
from eigenlens_engine.sources.loading import source_table
from eigenlens_engine.sources.sheets.features import label_column
from eigenlens_engine.sources.sheets.keys import Link, feature_link, row_link
from eigenlens_engine.sources.sheets.reading import is_transposed, read_sheet, sheet_names, sheet_read
from eigenlens_engine.sources.tables.table import read_any_table
from eigenlens_engine.stages import Run

_ENOUGH_CELLS = 500_000
_MOST_SHEET_BYTES = 2**26
_MOST_NUMERIC_COLUMNS = 20  # with more and no words, a table is a second block of measurements
_OF_SAMPLES = re.compile(r"sample|meta(?!bol)|pheno|design|coldata|clinical|file|site|subject|patient|env", re.I)
_OF_FEATURES = re.compile(r"feature|gene|probe|metabol|compound|protein|peak|otu|asv|tax|variable|rowdata", re.I)


@dataclass(frozen=True, eq=False)
class _Candidate:
    sheet: Sheet
    table: Dataset


def study_for(paths: Sequence[Path], progress: Progress = silent) -> tuple[Source, Study]:
    return with_sheets(source_for(paths), Study(), progress)


def with_sheets(source: Source, study: Study, progress: Progress = silent) -> tuple[Source, Study]:
    """Takes the sheets out of the source, and lays the matrix the way round that its sheet asks for."""
    if source.sample or source.options.as_version_1 or any(not Path(path).exists() for path in source.paths):
        return source, study
    given = study.samples
    if len(source.paths) > 1:
        source, study = _among_files(source, study, progress)
    elif not study.samples and source.paths and Path(source.paths[0]).is_dir():
        study = _inside_folder(source, study, progress)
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
            return _turned(source, data)
        if rows:
            return _settled(source, data)
    return source


def _turned(source: Source, data: Dataset) -> Source:
    return replace(source, options=replace(source.options, transpose=not is_transposed(data)))


def _settled(source: Source, data: Dataset) -> Source:
    """The sheet has answered the reader's question of which way round the table lies."""
    asked = any(one.fix and is_question(one) and "transpose" in choices_in(one.fix) for one in data.notices)
    return replace(source, options=replace(source.options, transpose=is_transposed(data))) if asked else source


def _glance(source: Source, progress: Progress) -> Dataset | None:
    if (
        source.kind != "table"
        or source.sample
        or not all(Path(path).is_file() or Path(path).is_dir() for path in source.paths)
    ):
        return None
    try:
        return read_any_table(source, Reading(source.title, source.options, progress, enough_cells=_ENOUGH_CELLS))
    except EigenlensError:
        return None


def _among_files(source: Source, study: Study, progress: Progress) -> tuple[Source, Study]:
    paths = [Path(path) for path in source.paths]
    candidates = {}
    for path in _odd_ones(paths):
        own = Source(paths=(str(path),), stamp=stamp_of([path]))
        with suppress(EigenlensError):
            candidates[path] = _Candidate(Sheet(own), _peek(own, progress))
    # The matrix is among them too, and has the most numbers.
    order = sorted(candidates, key=lambda path: _weight(candidates[path].table))
    order = [path for path in order if _could_describe(candidates[path].table)][: len(paths) - 1]
    for chosen in dict.fromkeys([tuple(order[:2]), *((path,) for path in order)] if order else ()):
        rest = replace(source_for([path for path in paths if path not in chosen]), options=source.options)
        data = _glance(rest, progress)
        if not data or any(_is_alike(candidates[path].table, data) for path in chosen):
            continue
        turned, found = _sorted_out(rest, data, study, [candidates[path] for path in chosen])
        if all(candidates[path].sheet in (found.samples, found.features) for path in chosen):
            return turned, found
        if (
            len(paths) == 2
            and not study.samples
            and chosen[0] == order[0]
            and _is_stranger(candidates[chosen[0]].table, data)
        ):
            # These cannot be stacked either, and the join says best why the ids do not match.
            return rest, replace(study, samples=candidates[chosen[0]].sheet)
    return source, study


def _inside_folder(source: Source, study: Study, progress: Progress) -> Study:
    candidates = []
    with suppress(OSError):
        files = sorted(Path(source.paths[0]).iterdir()) if source.kind == "table" else []
        for path in _odd_ones([path for path in files if not path.name.startswith((".", "~$"))]):
            own = Source(paths=(str(path),), stamp=stamp_of([path]))
            with suppress(EigenlensError):
                if _has_words(table := _peek(own, progress)):
                    candidates.append(_Candidate(Sheet(own), table))
    data = _glance(source, progress) if candidates else None
    return replace(study, samples=_sorted_out(source, data, study, candidates)[1].samples) if data else study


def _odd_ones(paths: list[Path]) -> list[Path]:
    """Among many files, a sheet stands out by its suffix or by its words."""
    files = [path for path in paths if path.is_file() and path.stat().st_size <= _MOST_SHEET_BYTES]
    if len(files) <= 3:
        return files
    suffixes = Counter(path.suffix.lower() for path in files)

    def n_letters(path: Path) -> float:
        with suppress(OSError), path.open("rb") as file:
            start = file.read(4096)
            return len(re.findall(rb"[A-Za-z]", start)) / (len(start) + 1)
        return 0

    rare = [path for path in files if suffixes[path.suffix.lower()] == 1]
    return list(dict.fromkeys([*rare[:3], *sorted(files, key=n_letters)[-2:]]))


def _among_sheets(source: Source, study: Study, names: list[str], progress: Progress) -> tuple[Source, Study]:
    if not (data := _glance(source, progress)):
        return source, study
    candidates = {}
    for name in names:
        if name != sheet_read(data):
            with suppress(EigenlensError):
                candidates[name] = _Candidate(Sheet(None, name), _peek(source, progress, name))
    # The reader takes the first sheet with a few numbers, which may be ages and weights.
    larger = max(candidates, key=lambda name: _weight(candidates[name].table), default=None)
    if larger and source.options.sheet is None and _has_words(data):
        other = replace(source, options=replace(source.options, sheet=larger))
        if _weight(candidates[larger].table) > 2 * _weight(data) and (matrix := _glance(other, progress)):
            first = _Candidate(Sheet(None, sheet_read(data)), _peek(source, progress, sheet_read(data)))
            rest = [first, *(one for name, one in candidates.items() if name != larger)]
            other, found = _sorted_out(other, matrix, study, rest)
            if first.sheet in (found.samples, found.features) or first.sheet == study.samples:
                return other, found
    source, study = _sorted_out(source, data, study, list(candidates.values()))
    if any(sheet and not sheet.source for sheet in (study.samples, study.features)):
        # The reader then has no other sheet to offer in its place.
        source = replace(source, options=replace(source.options, sheet=sheet_read(data)))
    return source, study


def _sorted_out(source: Source, data: Dataset, study: Study, candidates: list[_Candidate]) -> tuple[Source, Study]:
    """One sheet may describe the rows, and one the columns."""
    of_rows = of_columns = None
    votes = 0  # for the rows being the samples
    for one in candidates:
        if not _could_describe(one.table) or _is_alike(one.table, data):
            continue
        if not of_rows and (link := row_link(data, one.table)) and _is_enough(link, data.n_samples):
            of_rows, votes = one.sheet, votes + _leaning(link)
        elif not of_columns and (link := feature_link(data, one.table)) and _describes_columns(link, data):
            of_columns, votes = one.sheet, votes - _leaning(link)
    if votes < 0 and source.options.transpose is None:
        source, of_rows, of_columns = _turned(source, data), of_columns, of_rows
    elif of_rows:
        source = _settled(source, data)
    return source, replace(study, samples=study.samples or of_rows, features=study.features or of_columns)


def _is_enough(link: Link, n_names: int) -> bool:
    return link.share >= 0.5 or link.share * n_names >= max(0.5 * link.table.n_samples, 3)


def _describes_columns(link: Link, data: Dataset) -> bool:
    """A further batch of a matrix with its features in rows has the same ids too, and the same words beside them."""
    table = link.table
    has_own_words = any(one.code == "variable-descriptions" for one in data.notices) or any(
        c.title for c in data.features
    )
    is_batch = not _has_words(table) or (has_own_words and table.numbers.shape[1] > 2 * (table.codes.shape[1] - 1))
    return _is_enough(link, len(data.features)) and (_leaning(link) > 0 or not is_batch)


def _leaning(link: Link) -> int:
    """Above 0 for a sheet of samples, and below for one of features."""
    for text in (link.key.name, link.table.name.removeprefix("the sheet")):
        if leaning := bool(_OF_SAMPLES.search(text)) - bool(_OF_FEATURES.search(text)):
            return leaning
    has_classes = any(column.role == "target" and column.is_categorical for column in link.table.columns)
    return int(has_classes and not label_column(link, None))


def _weight(table: Dataset) -> float:
    n_numbers = np.count_nonzero(~np.isnan(table.numbers))
    return float(n_numbers * (table.numbers.shape[1] / len(table.columns)) ** 2)


def _has_words(table: Dataset) -> bool:
    """Besides its ids."""
    return table.codes.shape[1] > 1 or any(column.kind == "category" for column in table.columns)


def _is_stranger(table: Dataset, data: Dataset) -> bool:
    return _has_words(table) and not feature_link(data, table)


def _could_describe(table: Dataset) -> bool:
    return len(table.columns) > 1 and (_has_words(table) or table.numbers.shape[1] <= _MOST_NUMERIC_COLUMNS)


def _is_alike(table: Dataset, data: Dataset) -> bool:
    """Whether it is more of the same, such as a second batch or the normalised values."""
    own = {name.casefold() for name in table.by_name}
    names = [column.name for column in data.features]
    if is_transposed(data) and data.identifier:
        names += data.groups(data.identifier).labels
    n_shared = len(own.intersection(name.casefold() for name in names))
    return 2 * n_shared >= len(data.features) or (n_shared > 2 and 2 * n_shared >= table.numbers.shape[1])


def part_described(run: Run, path: Path) -> str | None:
    """Whether a file is a sheet of the "samples" or "features" of the open data, or neither."""
    source = open_source(run)
    if source.kind != "table" or str(path) in source.paths or not _odd_ones([path]):
        return None
    own = Source(paths=(str(path),))
    candidates = [_Candidate(Sheet(own), _peek(own, run.progress, name)) for name in sheet_names(own) or [None]]
    _, study = _sorted_out(source, source_table(run), Study(), candidates)
    return "samples" if study.samples else "features" if study.features else None


def _peek(source: Source, progress: Progress, sheet: str | None = None) -> Dataset:
    return read_sheet(source, progress, ReadOptions(sheet=sheet), _ENOUGH_CELLS)
