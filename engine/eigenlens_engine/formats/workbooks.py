"""Sheets of xlsx, xls and ods workbooks, as rows of text."""

import datetime
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import Any, BinaryIO

import numpy as np
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, PasswordError, SheetVisibleEnum

from eigenlens_engine.core import limits
from eigenlens_engine.core.errors import LimitError, ReadError
from eigenlens_engine.formats.guess.head import Head
from eigenlens_engine.formats.parsing.body import read_rows
from eigenlens_engine.formats.parsing.cells import Cells
from eigenlens_engine.formats.parsing.names import FRACTION
from eigenlens_engine.formats.parsing.rows import Rows
from eigenlens_engine.formats.parsing.sheet_xml import SheetXml, sheets_in
from eigenlens_engine.formats.reading import Reading

_FEWEST_NUMBERS = 6  # in a sheet that is more than a cover
_CELLS_AT_ONCE = 100_000
_FEWEST_ROWS_AT_ONCE = 30


def read_workbook(file: BinaryIO, reading: Reading) -> Cells:
    reading.report(None)
    archive = zipfile.ZipFile(file) if zipfile.is_zipfile(file) else None
    size = sum(member.file_size for member in archive.infolist()) if archive else 0
    limits.check_bytes(reading.name, size, limits.MOST_WORKBOOK_BYTES)
    marked_up = sheets_in(archive, reading) if archive else {}
    file.seek(0)
    try:
        with CalamineWorkbook.from_filelike(file) as workbook:
            sheet = _chosen_sheet(workbook, marked_up, reading)
    except PasswordError as error:
        raise ReadError(f"{reading.name} is locked with a password. Save a copy without one.") from error
    except CalamineError as error:
        raise ReadError(f"{reading.name} is damaged or not a workbook ({error}). Save it again.") from error
    limits.check_table(reading.name, sheet.height, sheet.width, limits.MOST_SHEET_CELLS)
    percentages = marked_up[sheet.name].survey() if sheet.name in marked_up else set()
    cells = read_rows(_runs(sheet, _unmerged(sheet, reading)), reading)
    left = sheet.start[1] if sheet.start else 0
    if not reading.found.transpose and not reading.found.pivot:
        cells.units = [FRACTION if left + at in percentages else unit for at, unit in enumerate(cells.units)]
    return cells


def _chosen_sheet(workbook: CalamineWorkbook, marked_up: dict[str, SheetXml], reading: Reading) -> CalamineSheet:
    chosen = reading.chosen_table(workbook.sheet_names)
    shown = [about.name for about in workbook.sheets_metadata if about.visible == SheetVisibleEnum.Visible]
    best, most, refusal = None, -1, None
    for name in [chosen] if chosen is not None else shown or reading.sheets:
        reading.report(None)
        try:
            if name in marked_up:
                marked_up[name].check_size()
        except LimitError as error:
            # A stray cell in one sheet is no reason to refuse the others.
            refusal = refusal or error
            continue
        sheet = workbook.get_sheet_by_name(name)
        n_numbers = Head.of(next(_runs(sheet, sheet.iter_rows()))).is_number.sum(axis=1)
        # A cover sheet has a number here and there; a table has several rows with more than one.
        merit = int(n_numbers.sum()) + bool(sheet.height)
        if merit > most:
            best, most = sheet, merit
        if np.count_nonzero(n_numbers > 1) >= 3:
            best = sheet
            break
    if refusal and most < _FEWEST_NUMBERS:
        raise refusal
    if refusal:
        reading.warn("sheet-too-large", str(refusal))
    if best is None:
        raise ReadError(f"{reading.name} has no sheets.")
    reading.took_table(best.name, [name for name in shown if name != best.name], "sheet")
    return best


def _unmerged(sheet: CalamineSheet, reading: Reading) -> Iterator[list[Any]]:
    """A cell that is merged down over several samples holds for each of them."""
    left = sheet.start[1] if sheet.start else 0
    merges = defaultdict(list)
    for (top, column), (bottom, right) in sheet.merged_cell_ranges or ():
        if column == right and 0 <= column - left < sheet.width:
            merges[top].append((column - left, bottom))
    carried: dict[int, tuple[Any, int]] = {}
    for number, row in enumerate(sheet.iter_rows()):
        if not number % _FEWEST_ROWS_AT_ONCE:
            reading.report(min(number / (sheet.total_height + 1), 1))
        for column, (value, bottom) in carried.items():
            if number <= bottom:
                row[column] = value
        # In a row without numbers, it is a name merged over its unit.
        if number in merges and any(type(cell) in (int, float) for cell in row):
            if not carried:
                reading.note("merged-rows", "A cell that is merged over several rows was read in each of them.")
            carried |= {column: (row[column], bottom) for column, bottom in merges[number]}
        yield row


def _runs(sheet: CalamineSheet, rows: Iterator[list[Any]]) -> Iterator[Rows]:
    if not sheet.height:
        yield Rows.of([[""]], 0)
        return
    first = 0
    while run := list(islice(rows, max(_CELLS_AT_ONCE // sheet.width, _FEWEST_ROWS_AT_ONCE))):
        is_typed = np.array([type(cell) is float for row in run for cell in row or [""]])
        yield Rows.of([[_text(cell) for cell in row] for row in run], first, is_typed)
        first += len(run)


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, datetime.datetime):
        return cell.isoformat(" ", "seconds").removesuffix(" 00:00:00")
    return str(cell)
