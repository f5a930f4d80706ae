"""Reading a sheet. Its ids settle what a small table of words leaves open: which sheet, and which way round."""

import csv
import io
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np

from eigenlens_engine.core.dataset import Dataset
from eigenlens_engine.core.errors import EigenlensError
from eigenlens_engine.core.notices import Notice
from eigenlens_engine.core.progress import Progress
from eigenlens_engine.formats.parsing.resolved import ReadTable, with_roles_of
from eigenlens_engine.formats.reading import Reading, quoted
from eigenlens_engine.settings.reading import STORED_LAYOUT, ReadOptions, ResolvedReading
from eigenlens_engine.settings.source import Source
from eigenlens_engine.settings.study import ResolvedSheet, Sheet
from eigenlens_engine.sources.sheets.keys import Link, texts_of
from eigenlens_engine.sources.tables.table import read_any_table

_WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_MOST_SHEETS = 12
_FEW_ROWS = 5000
_MOST_TURNED_ROWS = 200
_AS_WRITTEN = ReadOptions(separator=",", decimal=".", header_row=1)
_LAYOUTS = (ReadOptions(), ReadOptions(header_row=0), ReadOptions(transpose=True))
# The join gives the roles, and chooses the sheet.
_BESIDE_THE_POINT = ("guessed-role", "doubtful-feature", "sheet", "mixed-columns", "labels-only")
# The reader's options are those of the data, so its advice on them would mislead.
_ADVICE = re.compile(r"(?<=\.) [^.]* --[a-z].*")


def sheet_names(source: Source) -> list[str]:
    """Of a lone workbook. What is wrong with a file is for its reader to say."""
    if len(source.paths) != 1 or Path(source.paths[0]).suffix.lower() not in _WORKBOOKS:
        return []
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        with CalamineWorkbook.from_path(source.paths[0]) as workbook:
            shown = [about.name for about in workbook.sheets_metadata if about.visible == SheetVisibleEnum.Visible]
    except (CalamineError, OSError):
        return []
    return shown[:_MOST_SHEETS]


def read_sheet(
    source: Source,
    progress: Progress,
    layout: ReadOptions,
    enough_cells: int | None = None,
    like: ResolvedReading | None = None,
) -> ReadTable:
    """Its reading's `given` is the layout that gives this table again."""
    options = replace(layout, transpose=False, pivot=False, answers=())
    reading = Reading(source.title, options, progress, enough_cells)
    if like and not layout.transpose:
        reading.options = options.laid_out_like(like.found, STORED_LAYOUT)
        reading.like, reading.wanted = like, like.names
    data = read_any_table(source, reading)
    if data.reading.found.header_row == 0 and layout.header_row is None and not like:
        return read_sheet(source, progress, replace(layout, header_row=1), enough_cells)
    if layout.transpose:
        turned = read_sheet(_turned(data), progress, _AS_WRITTEN, like=like)
        return replace(turned, name=source.title, reading=replace(turned.reading, given=layout))
    title = f"the sheet {quoted(data.reading.found.sheet or layout.sheet)}" if layout.sheet else source.title
    notices = [Notice(one.code, f"In {title}: {_ADVICE.sub('', one.text)}", one.level) for one in data.notices]
    return replace(data, name=title, notices=tuple(one for one in notices if one.code not in _BESIDE_THE_POINT))


def _turned(data: Dataset) -> Source:
    """The reader turns only tables of numbers round."""
    lines = io.StringIO()
    top = data.take(np.arange(min(data.n_samples, _MOST_TURNED_ROWS)))
    csv.writer(lines).writerows([column.name, *texts_of(top, column)] for column in data.columns)
    return Source(pasted=lines.getvalue())


def linked(
    sheet: Sheet, data_source: Source, data: Dataset, link: Callable[[Dataset], Link | None], progress: Progress
) -> tuple[Dataset, Link | None]:
    """The reading that matches best, or else the likeliest one."""
    source, names = sheet.source or data_source, [sheet.sheet]
    if sheet.sheet is None and len(every := sheet_names(source)) > 1:
        names = [name for name in every if source.paths != data_source.paths or name != sheet_read(data)]
    best, first, failures = None, None, []
    for layout in (replace(layout, sheet=name) for layout in _LAYOUTS for name in names):
        if best and (best.share == 1 or layout.transpose):
            break
        # A first row that is no header gives one match more, which is not worth reading a long table again.
        if layout.header_row == 0 and not (best and best.table.n_samples < _FEW_ROWS):
            continue
        try:
            table = read_sheet(source, progress, layout)
            first = first or table
            found = link(table)
        except EigenlensError as error:
            failures.append(error)
            continue
        if found and (not best or found.share > best.share):
            best = found
    if best:
        return best.table, best
    if not first or (sheet.key and sheet.key not in first.by_name):
        raise failures[0]
    return first, None


def stored_for(sheet: Sheet, data: Dataset) -> ResolvedSheet | None:
    """How a saved project joined it, unless the user has since chosen otherwise or read the data in another way."""
    stored = sheet.resolved
    return stored if stored and stored.choices == sheet.choices and stored.own in ("", *data.by_name) else None


def as_stored(source: Source, stored: ResolvedReading, progress: Progress) -> Dataset:
    table = read_sheet(source, progress, stored.given)
    if table.reading == stored:
        return table
    return with_roles_of(replace(read_sheet(source, progress, stored.given, like=stored), reading=stored), stored)


def sheet_read(data: Dataset) -> str | None:
    return data.reading.found.sheet if isinstance(data, ReadTable) else None


def is_transposed(data: Dataset) -> bool:
    return isinstance(data, ReadTable) and bool(data.reading.found.transpose)
