"""What the workbook library does not tell of an xlsx sheet: its extent, its errors and its percentages."""

import posixpath
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from xml.etree import ElementTree

from eigenlens_engine.core import limits
from eigenlens_engine.core.errors import LimitError
from eigenlens_engine.core.notices import counted, listed
from eigenlens_engine.formats.reading import Reading, quoted

_STATED_RANGE = re.compile(rb'<(?:\w+:)?dimension ref="[A-Z]+\d+:([A-Z]+)(\d+)"')
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]{1,3})(\d+)"[^>]*(?<!/)>')
_ERROR_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]+\d+)"[^>]* t="e"')
_LINK = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"
_BUILT_IN_PERCENTAGES = {"9", "10"}
_PERCENTAGE = re.compile(r"[0#?] ?%")  # a sign in quotes or after a backslash is only printed


@dataclass(frozen=True)
class SheetXml:
    archive: zipfile.ZipFile
    member: zipfile.ZipInfo
    name: str
    reading: Reading

    def check_size(self) -> None:
        """The library holds a sheet as a full rectangle, so one stray cell far away would take all memory."""
        most = min(limits.FREE_SHEET_CELLS + 2 * self.member.file_size, limits.MOST_SHEET_CELLS)
        pieces = self._pieces()
        first = next(pieces, b"")
        if (stated := _STATED_RANGE.search(first)) and _column_number(stated[1]) * int(stated[2]) <= most:
            return
        # The stated range includes cells that are only formatted, which cost nothing.
        letters, n_rows = b"A", 0
        for xml in chain([first], pieces):
            if cells := _FILLED_CELL.findall(xml):
                letters = max(letters, *{column for column, _ in cells}, key=_column_number)
                n_rows = max(n_rows, int(cells[-1][1]))
        if _column_number(letters) * n_rows > most:
            kind = "a sheet" if most == limits.MOST_SHEET_CELLS else "so empty a sheet"
            raise LimitError(
                f"{quoted(self.name)} in {self.reading.name} reaches to cell {letters.decode()}{n_rows}, past the "
                f"limit of {most:,} cells for {kind}. Delete any stray cells, or save the table as CSV."
            )

    def survey(self) -> set[int]:
        """Reports the errors, which the library hands over as blanks. Returns the columns of percentages, from 0."""
        styles = "|".join(self._percent_styles())
        percentage = re.compile(rf'<(?:\w+:)?c r="([A-Z]+)\d+" s="(?:{styles})"(?: t="n")?>'.encode())
        places, columns = [], set()
        for xml in self._pieces():
            if b't="e"' in xml:
                places += [place.decode() for place in _ERROR_CELL.findall(xml)]
            columns |= set(percentage.findall(xml) if styles else ())
        if places:
            text = f"{counted(len(places), 'cell')} with an error such as #DIV/0! read as missing: {listed(places)}."
            self.reading.note("error-cells", text)
        return {_column_number(letters) - 1 for letters in columns}

    def _percent_styles(self) -> list[str]:
        try:
            styles = ElementTree.fromstring(self.archive.read("xl/styles.xml"))
        except (KeyError, ElementTree.ParseError):
            return []
        own = [each for each in styles.iterfind(".//{*}numFmt") if _PERCENTAGE.search(each.get("formatCode", ""))]
        ids = _BUILT_IN_PERCENTAGES | {each.get("numFmtId") for each in own}
        return [str(at) for at, each in enumerate(styles.iterfind("{*}cellXfs/{*}xf")) if each.get("numFmtId") in ids]

    def _pieces(self) -> Iterator[bytes]:
        """Cut between tags."""
        rest = b""
        with self.archive.open(self.member) as sheet:
            while more := sheet.read(1 << 18):
                self.reading.report(None)
                whole, bracket, after = more.rpartition(b">")
                yield rest + whole + bracket
                rest = after


def sheets_in(archive: zipfile.ZipFile, reading: Reading) -> dict[str, SheetXml]:
    """By name. Another kind of workbook has none."""
    try:
        sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
        links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    except (KeyError, ElementTree.ParseError):
        return {}
    members = {member.filename.lower(): member for member in archive.infolist()}
    paths = {link.get("Id"): posixpath.join("/xl", link.get("Target", "")).lstrip("/").lower() for link in links}
    named = {sheet.get("name", ""): members.get(paths.get(sheet.get(_LINK), "")) for sheet in sheets}
    return {name: SheetXml(archive, member, name, reading) for name, member in named.items() if member}


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(letters[::-1]))
