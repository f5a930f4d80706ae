"""MS-DIAL's alignment results, of LC-MS or GC-MS."""

from eigenlens_engine.core.notices import counted
from eigenlens_engine.formats.exports.features import FeatureRows, Runs, column_called, named_columns
from eigenlens_engine.formats.parsing.cells import Cells
from eigenlens_engine.formats.parsing.rows import Rows
from eigenlens_engine.formats.reading import Reading

_UNNAMED = ("unknown", "null", "w/o ms2", "no ms2")


def header_of(top: Rows, row: int) -> int | None:
    return None if _last_description(top, row) is None else row


def read(top: Rows, header: int, later: Runs, reading: Reading) -> Cells:
    names, edge = top.row(header), _last_description(top, header) or 0
    above = [(top.row(row) + [""] * len(names))[: len(names)] for row in range(header)]
    above = [row for row in above if row[edge] and not any(row[:edge])]
    every = named_columns(names, edge + 1)
    samples = {at: name for at, name in every.items() if not any(row[at] in ("Average", "Stdev") for row in above)}
    if n_summaries := len(every) - len(samples):
        reading.note("summary-columns", f"{counted(n_summaries, 'column')} of class means and deviations left out.")
    rows = FeatureRows.below(top, header, later, samples, reading)
    peaks, places = rows.peaks(("alignment id",), ("average mz", "quant mass"), ("average rt min",))
    titles = ["" if name.casefold().startswith(_UNNAMED) else name for name in rows.texts("metabolite name")]
    about = [[row[at] for at in (edge, *samples)] for row in above]
    return rows.turned("MS-DIAL's alignment", peaks, titles, places, about)


def _last_description(top: Rows, header: int) -> int | None:
    """The rows about the samples have their names over it."""
    for row in range(max(header - 12, 0), header):
        if (column := column_called(top.row(row), "class")) and column < top.lengths[header]:
            return column
    return column_called(top.row(header), "ms ms spectrum", "ei spectrum")
