"""How large a table may be. Each limit is checked before the memory is spent."""

from eigenlens_engine.core.errors import LimitError

MOST_ROWS = 10_000_000
MOST_COLUMNS = 500_000
MOST_CELLS = 250_000_000
MOST_TEXT_BYTES = 6_000_000_000  # of a text file, unpacked
MOST_LINE_CHARACTERS = 32_000_000
MOST_LABEL_BYTES = 1_000_000_000  # of all the cells that are not numbers
MOST_SHEET_CELLS = 50_000_000  # a sheet is held whole, at several times the size of its numbers
FREE_SHEET_CELLS = 4_000_000  # past these, about one cell in a hundred must be filled
MOST_WORKBOOK_BYTES = 1_000_000_000  # unpacked; also of any other gzipped file that is not text


def check_table(name: str, n_rows: float, n_columns: int, most_cells: int = MOST_CELLS) -> None:
    for count, most, what in (
        (n_rows, MOST_ROWS, "rows"),
        (n_columns, MOST_COLUMNS, "columns"),
        (n_rows * n_columns, most_cells, "cells"),
    ):
        if count > most:
            raise LimitError(f"{name} has more than {most:,} {what}, which is the limit. Save a part of it.")


def check_bytes(name: str, size: float, most: int) -> None:
    if size > most:
        raise LimitError(f"{name} holds more than {most / 1e9:g} GB of data, which is the limit. Save a part of it.")
