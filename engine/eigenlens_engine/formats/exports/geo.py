"""GEO's series matrices."""

from itertools import chain

from eigenlens_engine.core.errors import ReadError
from eigenlens_engine.formats.exports.features import FeatureRows, Runs, Samples, named_columns
from eigenlens_engine.formats.exports.marked_rows import without_rows
from eigenlens_engine.formats.parsing.cells import Cells
from eigenlens_engine.formats.parsing.rows import Rows
from eigenlens_engine.formats.reading import Reading

_END = "!series_matrix_table_end"


def header_of(top: Rows, row: int) -> int | None:
    return next((below for below in range(row + 1, len(top)) if top.n_filled[below]), None)


def read(top: Rows, header: int, later: Runs, reading: Reading) -> Cells:
    if header + 1 < len(top) and top.row(header + 1, 1) == [_END]:
        raise ReadError(
            f"{reading.name} describes its samples but holds no values, as is usual for sequencing. "
            "Open the table of counts among the series' supplementary files."
        )
    names = top.row(header)
    samples = named_columns(names, 1)
    ends: list[str] = []
    rows = FeatureRows(without_rows(chain([top.part(header + 1)], later), (_END,), ends), names, samples, reading)
    if not ends and not reading.is_partial:
        reading.warn("stated-size", f"{reading.name} lacks its last line, so it may be cut short.")
    return rows.turned("a GEO series matrix", rows.at(0), on_top=_about(top.part(0, header), samples))


def _about(above: Rows, samples: Samples) -> list[list[str]]:
    """Cells such as “tissue: liver” go by their key, since a sample that lacks one has the others moved up."""
    about: dict[str, list[str]] = {}
    for row in range(len(above)):
        cells = above.row(row) + [""] * (max(samples, default=0) + 1)
        name = cells[0].removeprefix("!Sample_")
        if name == cells[0] or not name.startswith(("title", "source_name", "characteristics")):
            continue
        for place, at in enumerate(samples):
            key, colon, value = cells[at].partition(": ")
            if not colon or not name.startswith("characteristics"):
                key, value = name, cells[at]
            if value:
                key += "_ch2" if name.endswith("_ch2") and key != name else ""
                column = about.setdefault(key, [""] * len(samples))
                column[place] = f"{column[place]}; {value}" if column[place] else value
    return [[name, *values] for name, values in about.items()]
