"""The counts of htseq-count, and STAR's ReadsPerGene."""

from itertools import chain
from pathlib import PurePath

import numpy as np

from eigenlens_engine.formats.exports.features import FeatureRows, Runs, chosen_intensity
from eigenlens_engine.formats.exports.marked_rows import without_counters
from eigenlens_engine.formats.parsing.cells import Cells
from eigenlens_engine.formats.parsing.rows import Rows
from eigenlens_engine.formats.parsing.spellings import any_numbers, strings
from eigenlens_engine.formats.reading import Reading

_MARKS = ("__no_feature", "n_nofeature")
_STRANDS = ("Unstranded", "First strand", "Second strand")


def header_of(top: Rows, row: int) -> int | None:
    """-1 where there is none, as the programs write it."""
    if top.row(row, 1)[0].casefold() not in _MARKS or not (counts := _counts(top.row(row))):
        return None
    first = next((at for at in range(row + 1) if top.n_filled[at] >= len(counts) + (len(counts) == 1)), row)
    return -1 if _counts(top.row(first)) == counts and top.row(first, 1) != [""] else first


def read(top: Rows, header: int, later: Runs, reading: Reading) -> Cells:
    firsts = top.cells.gather(top.starts[:-1]).str.to_lowercase()
    counter = top.row(firsts.is_in(_MARKS).arg_max() or 0)
    counts, own = _counts(counter), PurePath(reading.name.removesuffix(".gz")).stem
    if header >= 0:
        names = top.row(header)
        names = [""] * (len(counter) - len(names)) + names
    else:
        names = [""] * len(counter)
    samples = {at: names[at] or (f"{own} {number}" if counts[1:] else own) for number, at in enumerate(counts, 1)}
    is_star = counter[0].startswith("N") and len(counts) == len(_STRANDS)
    if is_star and header < 0:
        samples = chosen_intensity({strand: {at: own} for strand, at in zip(_STRANDS, counts, strict=True)}, reading)
    rows = FeatureRows(without_counters(chain([top.part(header + 1)], later), reading), names, samples, reading)
    return rows.turned("counts of reads", rows.at(0), rows.at(1) if counts[0] > 1 else ())


def _counts(cells: list[str]) -> list[int]:
    return [at for at in np.flatnonzero(~np.isnan(any_numbers(strings(cells), False))).tolist() if at]
