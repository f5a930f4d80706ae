"""The counts of Subread's featureCounts."""

from pathlib import PureWindowsPath

from eigenlens_engine.formats.exports.features import FeatureRows, Runs, column_called, folded, named_columns
from eigenlens_engine.formats.parsing.cells import Cells
from eigenlens_engine.formats.parsing.rows import Rows
from eigenlens_engine.formats.reading import Reading

_PLACE = ["chr", "start", "end", "strand", "length"]
_EXTRAS = ("gene name", "gene", "gene id", "gene type", "gene biotype", "transcript id", "product")


def header_of(top: Rows, row: int) -> int | None:
    return row if [folded(name) for name in top.row(row, 6)[1:]] == _PLACE else None


def read(top: Rows, header: int, later: Runs, reading: Reading) -> Cells:
    names = top.row(header)
    paths = {at: name for at, name in named_columns(names, 1 + len(_PLACE)).items() if folded(name) not in _EXTRAS}
    files = {at: PureWindowsPath(path).name for at, path in paths.items()}
    rows = FeatureRows.below(top, header, later, files if len(set(files.values())) == len(paths) else paths, reading)
    return rows.turned("the counts of featureCounts", rows.at(0), rows.at(column_called(names, *_EXTRAS[:2])))
