"""Rows that a program adds to its table, known by their first cell."""

from collections.abc import Iterator, Sequence

import numpy as np

from eigenlens_engine.core.notices import counted, listed
from eigenlens_engine.formats.parsing.rows import Lines, Rows, as_rows
from eigenlens_engine.formats.reading import Reading

_COUNTERS = (
    *("__no_feature", "__ambiguous", "__too_low_aQual", "__not_aligned", "__alignment_not_unique"),
    *("N_unmapped", "N_multimapping", "N_noFeature", "N_ambiguous"),
)


def without_counters(runs: Iterator[Rows | Lines], reading: Reading) -> Iterator[Rows | Lines]:
    """HTSeq and STAR list the reads that belong to no gene as if they were genes, and merged tables keep them."""
    found: list[str] = []
    yield from runs if reading.options.as_version_1 else without_rows(runs, _COUNTERS, found)
    if found:
        text = f"{counted(len(found), 'row')} of reads that belong to no gene left out: {listed(found)}."
        reading.note("counter-rows", text)


def without_rows(runs: Iterator[Rows | Lines], firsts: Sequence[str], found: list[str]) -> Iterator[Rows | Lines]:
    """Such rows are emptied, so that the others keep their numbers. Their first cells are added to `found`."""
    for run in runs:
        # Numbers have no underscore, and one byte is found several times faster than a word.
        if isinstance(run, Lines) and (b"_" not in run.data or not any(text.encode() in run.data for text in firsts)):
            yield run
            continue
        rows = as_rows(run)
        names = rows.cells.gather(rows.starts[:-1])
        if not (is_marked := names.is_in(list(firsts)).to_numpy()).any():
            yield rows
            continue
        found += names.filter(is_marked).to_list()
        cells = rows.cells.clone().scatter(np.flatnonzero(np.repeat(is_marked, rows.lengths)), "")
        yield Rows(cells, rows.lengths, rows.first, rows.is_typed)
