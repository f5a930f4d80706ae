"""Sheets of xlsx, xls and ods workbooks, as rows of text."""

import datetime
import posixpath
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, islice
from typing import IO, Any, BinaryIO
from xml.etree import ElementTree

import numpy as np
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, PasswordError, SheetVisibleEnum

from eigenlens_engine.core import limits
from eigenlens_engine.core.errors import LimitError, ReadError, SettingsError
from eigenlens_engine.core.notices import counted, listed
from eigenlens_engine.formats.guess.head import Head
from eigenlens_engine.formats.parsing.rows import Rows
from eigenlens_engine.formats.reading import Reading, option_fix, quoted

_CELLS_AT_ONCE = 100_000
_FEWEST_ROWS_AT_ONCE = 30
_STATED_RANGE = re.compile(rb'<(?:\w+:)?dimension ref="[A-Z]+\d+:([A-Z]+)(\d+)"')
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]{1,3})(\d+)"[^>]*(?<!/)>')
_ERROR_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]+\d+)"[^>]* t="e"')
_LINK = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"


def sheet_rows(file: BinaryIO, reading: Reading) -> Iterator[Rows]:
    reading.report(None)
    if is_zipped := zipfile.is_zipfile(file):
        _check_size(file, reading)
    file.seek(0)
    try:
        with CalamineWorkbook.from_filelike(file) as workbook:
            sheet = _chosen_sheet(workbook, reading)
    except PasswordError as error:
        raise ReadError(f"{reading.name} is locked with a password. Save a copy without one.") from error
    except CalamineError as error:
        raise ReadError(f"{reading.name} is damaged or not a workbook ({error}). Save it again.") from error
    limits.check_table(reading.name, sheet.height, sheet.width, limits.MOST_SHEET_CELLS)
    if is_zipped:
        _report_errors(file, sheet.name, reading)
    for rows in _runs(sheet, _unmerged(sheet, reading)):
        reading.report(min(rows.first / (sheet.total_height + 1), 1))
        yield rows


def _chosen_sheet(workbook: CalamineWorkbook, reading: Reading) -> CalamineSheet:
    reading.sheets = tuple(workbook.sheet_names)
    if (chosen := reading.options.sheet) is not None:
        name = sheet_named(chosen, reading)
        return workbook.get_sheet_by_name(name)
    shown = [about.name for about in workbook.sheets_metadata if about.visible == SheetVisibleEnum.Visible]
    best, most = None, -1
    for name in shown or reading.sheets:
        reading.report(None)
        sheet = workbook.get_sheet_by_name(name)
        n_numbers = Head.of(next(_runs(sheet, sheet.iter_rows()))).is_number.sum(axis=1)
        # A cover sheet has a number here and there; a table has several rows with more than one.
        merit = int(n_numbers.sum()) + bool(sheet.height)
        if merit > most:
            best, most = sheet, merit
        if np.count_nonzero(n_numbers > 1) >= 3:
            best = sheet
            break
    if best is None:
        raise ReadError(f"{reading.name} has no sheets.")
    reading.settle(sheet=best.name)
    if others := [name for name in shown if name != best.name]:
        reading.note(
            "sheet",
            f"The sheet {quoted(best.name)} was read. "
            f"For {listed([quoted(name) for name in others])}, use Import options or --sheet.",
            option_fix(f"Read {quoted(others[0])}", sheet=others[0]) if len(others) == 1 else None,
        )
    return best


def sheet_named(chosen: str, reading: Reading) -> str:
    """By its name, in any case, or else by its number from 1."""
    names = {str(number): name for number, name in enumerate(reading.sheets, 1)}
    names |= {name.casefold(): name for name in reading.sheets}
    if chosen not in reading.sheets and chosen.casefold() not in names:
        known = listed([quoted(name) for name in reading.sheets], 10)
        raise SettingsError(f"{reading.name} has nothing called {quoted(chosen)}. It has {known}.")
    name = chosen if chosen in reading.sheets else names[chosen.casefold()]
    reading.settle(sheet=name)
    return name


def _unmerged(sheet: CalamineSheet, reading: Reading) -> Iterator[list[Any]]:
    """A cell that is merged down over several samples holds for each of them."""
    left = sheet.start[1] if sheet.start else 0
    merges = defaultdict(list)
    for (top, column), (bottom, right) in sheet.merged_cell_ranges or ():
        if column == right and 0 <= column - left < sheet.width:
            merges[top].append((column - left, bottom))
    carried: dict[int, tuple[Any, int]] = {}
    for number, row in enumerate(sheet.iter_rows()):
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


def _check_size(file: BinaryIO, reading: Reading) -> None:
    """The library holds a sheet as a full rectangle, so one stray cell far away would take all memory."""
    with zipfile.ZipFile(file) as archive:
        members = archive.infolist()
        limits.check_bytes(reading.name, sum(member.file_size for member in members), limits.MOST_WORKBOOK_BYTES)
        for member in members:
            if re.fullmatch(r"xl/worksheets/[^/]+\.xml", member.filename):
                with archive.open(member) as sheet:
                    letters, n_rows = _last_cell(sheet, reading)
                if _n_cells(letters, n_rows) > limits.MOST_SHEET_CELLS:
                    raise LimitError(
                        f"A sheet of {reading.name} reaches to cell {letters.decode()}{n_rows}, past the limit of "
                        f"{limits.MOST_SHEET_CELLS:,} cells. Delete any stray cells, or save the table as CSV."
                    )


def _last_cell(sheet: IO[bytes], reading: Reading) -> tuple[bytes, int]:
    pieces = _xml_pieces(sheet, reading)
    first = next(pieces, b"")
    stated = _STATED_RANGE.search(first)
    if stated and _n_cells(stated[1], int(stated[2])) <= limits.MOST_SHEET_CELLS:
        return stated[1], int(stated[2])
    # The stated range includes cells that are only formatted, which cost nothing.
    letters, n_rows = b"A", 0
    for xml in chain([first], pieces):
        if cells := _FILLED_CELL.findall(xml):
            letters = max(letters, *{column for column, _ in cells}, key=lambda column: (len(column), column))
            n_rows = max(n_rows, int(cells[-1][1]))
    return letters, n_rows


def _report_errors(file: BinaryIO, name: str, reading: Reading) -> None:
    """The library hands over a formula's error as a blank, so an xlsx sheet is searched for them."""
    with zipfile.ZipFile(file) as archive:
        try:
            sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
            links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
            targets = {link.get("Id"): link.get("Target", "") for link in links}
            link = next(sheet.get(_LINK) for sheet in sheets if sheet.get("name") == name)
            member = archive.getinfo(posixpath.join("/xl", targets[link]).lstrip("/"))
        except (KeyError, StopIteration, ElementTree.ParseError):
            return  # another kind of workbook
        with archive.open(member) as sheet:
            pieces = (xml for xml in _xml_pieces(sheet, reading) if b't="e"' in xml)
            places = [place.decode() for xml in pieces for place in _ERROR_CELL.findall(xml)]
    if places:
        text = f"{counted(len(places), 'cell')} with an error such as #DIV/0! read as missing: {listed(places)}."
        reading.note("error-cells", text)


def _xml_pieces(sheet: IO[bytes], reading: Reading) -> Iterator[bytes]:
    """Cut between tags."""
    rest = b""
    while more := sheet.read(1 << 18):
        reading.report(None)
        whole, bracket, after = more.rpartition(b">")
        yield rest + whole + bracket
        rest = after


def _n_cells(letters: bytes, n_rows: int) -> int:
    return n_rows * sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(letters[::-1]))
