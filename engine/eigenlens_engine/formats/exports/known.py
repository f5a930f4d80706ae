"""The programs' tables, each listed once."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from importlib import import_module

import numpy as np

from eigenlens_engine.formats.parsing.cells import Cells
from eigenlens_engine.formats.parsing.rows import Lines, Rows
from eigenlens_engine.formats.reading import Reading

_MOST_ROWS_ABOVE = 500
_SEARCHED_CELLS = 400_000


@dataclass(frozen=True)
class Export:
    title: str
    module: str  # with `header_of(rows, marked row) -> int | None` and `read(top, header, runs, reading) -> Cells`
    mark: str  # a pattern for one whole cell that such a table has, in any case
    has_samples_in_columns: bool = True
    is_marked_on_top: bool = True


EXPORTS = (
    Export("MaxQuant protein groups", "maxquant", r"(majority.)?protein.ids"),
    Export("MZmine feature list", "mzmine", r"row.(id|m.z)|datafile:.+:(area|height)"),
    Export("MS-DIAL alignment", "msdial", r"alignment.id"),
    Export("GCT", "gct", r"#1[.,][23]"),
    Export("GEO series matrix", "geo", r"!series_matrix_table_begin"),
    Export("featureCounts", "feature_counts", r"geneid"),
    Export("HTSeq or STAR counts", "htseq", r"__no_feature|n_nofeature", is_marked_on_top=False),
    Export(
        "Orange", "orange", r"continuous|discrete|string|[cds]|class|meta|[cmi]?[cdst]#.+", has_samples_in_columns=False
    ),
)
_ANY_MARK = f"(?i)^({'|'.join(export.mark for export in EXPORTS)})$"


def read_export(top: Rows, later: Iterator[Rows | Lines], reading: Reading) -> Cells | None:
    """None for any other table, or if the user asks for another layout. `later` is then untouched."""
    if reading.options.as_version_1:
        return None
    marked = np.flatnonzero(top.cells.head(_SEARCHED_CELLS).str.contains(_ANY_MARK).to_numpy())
    rows, firsts = np.unique(np.searchsorted(top.starts, marked, side="right") - 1, return_index=True)
    options = reading.options
    for row, text in zip(rows[:10].tolist(), top.cells.gather(marked[firsts[:10]]), strict=True):
        for export in EXPORTS:
            is_turned = export.has_samples_in_columns
            if options.transpose not in (None, is_turned) or not re.fullmatch(export.mark, text, re.IGNORECASE):
                continue
            if export.is_marked_on_top and row > _MOST_ROWS_ABOVE:
                continue
            module = import_module(f"{__package__}.{export.module}")
            header = module.header_of(top, row)
            if header is not None and options.header_row in (None, header + 1):
                reading.settle(header_row=header + 1, transpose=is_turned, units_row=False, annotation_rows=0)
                cells: Cells = module.read(top, header, later, reading)
                return cells
    return None
