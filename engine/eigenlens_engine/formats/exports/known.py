"""The programs' tables, each listed once."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from importlib import import_module
from types import ModuleType

import numpy as np

from eigenlens_engine.formats.parsing.cells import Cells
from eigenlens_engine.formats.parsing.rows import Lines, Rows
from eigenlens_engine.formats.reading import Reading
from eigenlens_engine.settings.reading import ReadOptions

_MOST_TRIED = 10
_SEARCHED_CELLS = 400_000


@dataclass(frozen=True)
class Export:
    title: str
    module: str  # with `header_of(rows, marked row) -> int | None` and `read(top, header, runs, reading) -> Cells`
    mark: str  # a pattern for one whole cell that such a table has, in any case
    has_samples_in_columns: bool = True

    @property
    def code(self) -> ModuleType:
        return import_module(f"{__package__}.{self.module}")


EXPORTS = (
    Export("MaxQuant protein groups", "maxquant", r"(majority.)?protein.ids"),
    Export("MZmine feature list", "mzmine", r"row.(id|m.z)|datafile:.+:(area|height)"),
    Export("MS-DIAL alignment", "msdial", r"alignment.id"),
    Export("GCT", "gct", r"#1[.,][23]"),
    Export("GEO series matrix", "geo", r"!series_matrix_table_begin"),
    Export("featureCounts", "feature_counts", r"geneid"),
    Export("HTSeq or STAR counts", "htseq", r"__no_feature|n_nofeature"),
    Export(
        "Orange", "orange", r"continuous|discrete|string|[cds]|class|meta|[cmi]?[cdst]#.+", has_samples_in_columns=False
    ),
)
_ANY_MARK = f"(?i)^({'|'.join(export.mark for export in EXPORTS)})$"


def read_export(top: Rows, later: Iterator[Rows | Lines], reading: Reading) -> Cells | None:
    """None for any other table, and `later` is then untouched."""
    if (found := export_in(top, reading.options)) is None:
        return None
    export, header = found
    reading.settle(header_row=header + 1, transpose=export.has_samples_in_columns, units_row=False, annotation_rows=0)
    cells: Cells = export.code.read(top, header, later, reading)
    return cells


def export_in(top: Rows, options: ReadOptions) -> tuple[Export, int] | None:
    """Which of them these first rows are, with the row of names. None too if the user asks for another layout."""
    if options.as_version_1:
        return None
    marked = np.flatnonzero(top.cells.head(_SEARCHED_CELLS).str.contains(_ANY_MARK).to_numpy())
    rows, firsts = np.unique(np.searchsorted(top.starts, marked, side="right") - 1, return_index=True)
    for row, text in zip(rows[:_MOST_TRIED].tolist(), top.cells.gather(marked[firsts[:_MOST_TRIED]]), strict=True):
        for export in EXPORTS:
            is_allowed = options.transpose in (None, export.has_samples_in_columns)
            if is_allowed and re.fullmatch(export.mark, text, re.IGNORECASE):
                header = export.code.header_of(top, row)
                if header is not None and options.header_row in (None, header + 1):
                    return export, header
    return None
