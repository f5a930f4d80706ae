"""The Broad Institute's GCT, versions 1.2 and 1.3."""

from itertools import chain

from eigenlens_engine.core.errors import ReadError
from eigenlens_engine.formats.exports.features import FeatureRows, Runs, column_called, named_columns
from eigenlens_engine.formats.parsing.cells import Cells
from eigenlens_engine.formats.parsing.rows import Rows
from eigenlens_engine.formats.reading import Reading

_SYMBOLS = ("pr gene symbol", "gene symbol", "genesymbol", "symbol")
_ABOUT = ("description", "pr gene title")
_MISSING = ("-666", "na")


def header_of(top: Rows, row: int) -> int | None:
    below = _filled_rows(top, row + 1, 10)
    is_sized = bool(below) and len(_sizes(top, below[0])) in (2, 4)
    return next((header for header in below[1:] if top.n_filled[header] > 2), None) if is_sized else None


def read(top: Rows, header: int, later: Runs, reading: Reading) -> Cells:
    stated = next(row for row in reversed(range(header)) if len(_sizes(top, row)) in (2, 4))
    n_features, n_samples, n_descriptions, n_about = (*_sizes(top, stated), 1, 0)[:4]
    names = top.row(header)
    first = 1 + n_descriptions
    samples = named_columns(names, first)
    above = _filled_rows(top, header + 1, n_about)
    if len(above) < n_about:
        raise ReadError(f"{reading.name} states {n_about:,} rows about its samples, but they were not all found.")
    padded = [top.row(row) + [""] * len(names) for row in above]
    about = [[row[0], *(_stated(row[at]) for at in samples)] for row in padded]
    rows = FeatureRows(chain([top.part(max([header, *above]) + 1)], later), names, samples, reading)
    if len(samples) != n_samples or (len(rows.is_kept) != n_features and not reading.is_partial):
        reading.warn(
            "stated-size",
            f"{reading.name} states {n_features:,} features and {n_samples:,} samples, but has "
            f"{len(rows.is_kept):,} and {len(samples):,}. It was edited, or is cut short.",
        )
    symbols, abouts = (list(map(_stated, rows.at(column_called(names[:first], *own)))) for own in (_SYMBOLS, _ABOUT))
    # A description of one word is a gene's symbol.
    titles = [symbol or text * (" " not in text) for symbol, text in zip(symbols, abouts, strict=True)]
    return rows.turned("a GCT file", rows.at(0), titles, abouts, about)


def _filled_rows(top: Rows, start: int, most: int) -> list[int]:
    return [start + int(row) for row in top.n_filled[start:].nonzero()[0][:most]]


def _sizes(top: Rows, row: int) -> list[int]:
    texts = " ".join(top.row(row, 5)).split()
    return [int(text) for text in texts] if all(text.isdecimal() and len(text) < 12 for text in texts) else []


def _stated(text: str) -> str:
    return "" if text.casefold() in _MISSING else text
