"""All result tables in one xlsx file."""

import math
import re
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from eigenlens_engine.core.errors import WriteError
from eigenlens_engine.core.files import replacing
from eigenlens_engine.core.notices import Notice, counted
from eigenlens_engine.core.progress import Progress, silent
from eigenlens_engine.core.tables import ResultTable

MOST_CELLS = 2_000_000  # of one sheet
_MOST_ROWS, _MOST_COLUMNS, _LONGEST_NAME, _LONGEST_TEXT = 1_048_575, 16_384, 31, 32_767  # Excel's
_CELLS_AT_ONCE = 2_000
_WIDEST = 60
_CUT_MARK = "[cut]"


def shown_title(table: ResultTable) -> str:
    return f"{table.title} (sample)" if table.write_all else table.title


def write_workbook(
    tables: Sequence[ResultTable], path: Path, progress: Progress = silent, notices: Sequence[Notice] = ()
) -> list[Notice]:
    """One sheet a table, after a list of contents, and then the notices. Returns those on what had to be cut."""
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    parts = [_fitting(table) for table in tables]
    cuts = [_cut_notice(table, part) for table, part in zip(tables, parts, strict=True) if part is not table]
    cuts += filter(None, map(_long_text_notice, parts))
    if texts := [notice.text for notice in (*cuts, *notices)]:
        parts.append(ResultTable("Notices", [("notice", texts)]))
    names = _sheet_names(["Contents", *map(shown_title, parts)])
    contents = ResultTable("Contents", [("sheet", names[1:]), ("rows", [part.n_rows for part in parts])])
    # Rows go through files, and not through memory.
    with replacing(path) as draft, TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        book = Workbook(draft, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
        heading = book.add_format({"bold": True, "bottom": 1})
        try:
            for name, table in zip(names, [contents, *parts], strict=True):
                _fill(book.add_worksheet(name), table, heading, progress)
            book.close()
        except FileCreateError as error:
            raise WriteError(f"Could not write {path}: {error}. Choose another place.") from error
        finally:
            for sheet in book.worksheets():
                sheet.row_data_fh.close()
    return cuts


def _fitting(table: ResultTable) -> ResultTable:
    columns = table.columns[:_MOST_COLUMNS]
    n_rows = min(_MOST_ROWS, MOST_CELLS // len(columns))
    if table.n_rows <= n_rows and len(columns) == len(table.columns):
        return table
    return ResultTable(f"{table.title} (part)", [(name, cells[:n_rows]) for name, cells in columns])


def _cut_notice(table: ResultTable, part: ResultTable) -> Notice:
    text = (
        f"“{table.title}” has {table.n_rows:,} rows and {len(table.columns):,} columns, too many for a sheet, which "
        f"holds the first {part.n_rows:,} and {len(part.columns):,}. Export the tables as CSV for all of it."
    )
    return Notice("sheet-cut", text, "warning")


def _long_text_notice(table: ResultTable) -> Notice | None:
    texts = (cells for _, cells in table.columns if not (isinstance(cells, np.ndarray) and cells.dtype.kind in "fiub"))
    cells = chain((name for name, _ in table.columns), *texts)
    count = sum(isinstance(cell, str) and _cell_text(cell) is not cell for cell in cells)
    text = (
        f"“{table.title}” has {counted(count, 'text')} of more than {_LONGEST_TEXT:,} characters, too long for a cell, "
        f"which holds the start and “{_CUT_MARK}”. Export the tables as CSV for all of it."
    )
    return Notice("cell-cut", text, "warning") if count else None


def _cell_text(text: str) -> str:
    """Excel counts in UTF-16, where an emoji is two characters."""
    if len(units := text.encode("utf-16-le", "replace")) <= 2 * _LONGEST_TEXT:
        return text
    return units[: 2 * (_LONGEST_TEXT - len(_CUT_MARK))].decode("utf-16-le", "ignore") + _CUT_MARK


def _sheet_names(titles: Sequence[str]) -> list[str]:
    names: dict[str, str] = {}
    for number, title in enumerate(titles):
        name = re.sub(r"[\[\]:*?/\\']", " ", title)[:_LONGEST_NAME].strip()
        if not name or name.lower() in names:
            name = f"{name[: _LONGEST_NAME - 5]} {number}".strip()
        names[name.lower()] = name
    return list(names.values())


def _fill(sheet: Any, table: ResultTable, heading: Any, progress: Progress) -> None:
    sheet.freeze_panes(1, 0)
    for place, (name, cells) in enumerate(table.columns):
        longest = max(len(text) for text in (name, *cells[:50]) if isinstance(text, str))
        sheet.set_column(place, place, min(max(longest + 2, 12), _WIDEST))
        _write_text(sheet, 0, place, name, heading)
    step = max(_CELLS_AT_ONCE // len(table.columns), 1)
    for start in range(0, table.n_rows, step):
        progress(start / table.n_rows, f"Writing the sheet {table.title}")
        parts = (cells[start : start + step] for _, cells in table.columns)
        columns = (part.tolist() if isinstance(part, np.ndarray) else part for part in parts)
        for row, values in enumerate(zip(*columns, strict=True), start + 1):
            for place, value in enumerate(values):
                if isinstance(value, str):
                    _write_text(sheet, row, place, value)
                elif value is not None and math.isfinite(value):
                    sheet.write_number(row, place, float(value))
                elif value is not None and math.isinf(value):
                    sheet.write_string(row, place, str(value))


def _write_text(sheet: Any, row: int, place: int, text: str, style: Any = None) -> None:
    """Never as a formula, a link or a number, which is what `write` would make of some texts."""
    if text.startswith("<r>") and text.endswith("</r>"):
        text += " "  # xlsxwriter would take it for its own markup, and leave it unescaped
    sheet.write_string(row, place, _cell_text(text).encode(errors="replace").decode(), style)
