"""A file's rows, from the layout on, parsed run by run."""

import re
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain

import numpy as np

from eigenlens_engine.core import limits
from eigenlens_engine.core.arrays import Ints
from eigenlens_engine.core.errors import ReadError
from eigenlens_engine.core.notices import counted, listed
from eigenlens_engine.formats.exports.known import read_export
from eigenlens_engine.formats.exports.marked_rows import without_counters
from eigenlens_engine.formats.guess import footer
from eigenlens_engine.formats.guess.layout import Layout, detect_layout
from eigenlens_engine.formats.parsing.cells import Cells
from eigenlens_engine.formats.parsing.parser import Parser
from eigenlens_engine.formats.parsing.pivoting import pivoted_if_long
from eigenlens_engine.formats.parsing.regular import Regular
from eigenlens_engine.formats.parsing.rows import Lines, Rows, as_rows
from eigenlens_engine.formats.parsing.transposing import transposed
from eigenlens_engine.formats.reading import Reading, option_fix, quoted

_RUNS_AHEAD = 2
_RULE = r"^[-=+:_ ]{3,}$"
_MOST_RULES = 20
_SHOWN_ROWS = 50
_SHOWN_COLUMNS = 50


def read_rows(runs: Iterator[Rows | Lines], reading: Reading) -> Cells:
    first = as_rows(next(runs))
    reading.first_rows = [first.row(row, _SHOWN_COLUMNS) for row in range(min(len(first), _SHOWN_ROWS))]
    limits.check_table(reading.name, 1, int(first.lengths.max(initial=0)))
    if (export := read_export(first, runs, reading)) is not None:
        return export
    runs = without_counters(chain([first], runs), reading)
    first = as_rows(next(runs))
    layout = detect_layout(first, reading)
    body = first.part(layout.start)
    if not layout.is_transposed:
        return pivoted_if_long(read_body(chain([body], runs), layout, reading), reading)
    if layout.above:
        body = Rows.of(layout.above, body.first - len(layout.above)).followed_by(body)
    cells = read_body(chain([body], runs), layout, reading)
    return transposed(cells, len(layout.above) + layout.n_annotation_rows, reading) if cells.n_rows else cells


def read_body(runs: Iterator[Rows | Lines], layout: Layout, reading: Reading, cells: Cells | None = None) -> Cells:
    """`cells` is an empty table to fill, for a format that states its columns' kinds."""
    cells = cells or Cells(layout.names, layout.units)
    labelled = {name for name, kind in reading.options.kinds if kind != "number"}
    labelled |= {column.name for column in (reading.like.columns if reading.like else ()) if column.kind != "number"}
    spelled = np.array([name in labelled for name in layout.names], dtype=bool)
    spelled[list(cells.declared)] = True
    # With variables in rows, the first column holds their names.
    spelled[:1] |= layout.is_transposed
    sieve = _Sieve(layout, reading)
    parser: Parser | None = None

    def add(run: Rows | Lines, regular: Regular | None) -> None:
        nonlocal parser
        if parser and regular:
            cells.add(reading.name, *parser.finish(regular), regular.marks.compact())
            return
        rows = as_rows(run)
        kept = sieve.samples(rows)
        limits.check_table(reading.name, cells.n_rows + len(kept), layout.width)
        if len(kept):
            rows = rows.rectangle(kept, layout.width)
            parser = parser or Parser(rows, layout.names, reading, spelled)
            cells.add(reading.name, *parser.parse(rows))

    # While polars reads the runs ahead, this thread finishes an earlier one and fetches the next.
    with ThreadPoolExecutor(max_workers=2) as helper:
        waiting: deque[tuple[Rows | Lines, Future[Regular | None] | None]] = deque()
        for run in chain(_without_footer(runs, layout, reading), [None]):
            ahead = helper.submit(parser.read_regular, run) if parser and isinstance(run, Lines) else None
            if run is not None:
                waiting.append((run, ahead))
            while len(waiting) > (_RUNS_AHEAD if ahead else 0):
                earlier, result = waiting.popleft()
                add(earlier, result.result() if result else None)
    sieve.report()
    if parser is not None:
        cells.units = [
            unit or "%" * bool(percent) for unit, percent in zip(cells.units, parser.has_percent, strict=True)
        ]
    _drop_unlabelled_total(cells, reading)
    return cells


def _without_footer(runs: Iterator[Rows | Lines], layout: Layout, reading: Reading) -> Iterator[Rows | Lines]:
    held = next(runs)
    n_cells = 0
    for run in runs:
        # The last run has to be long enough to hold the footer and some samples to tell it from.
        if len(run) < 2 * footer.MOST_ROWS and held.n_cells < 1_000_000:
            held = as_rows(held).followed_by(as_rows(run))
            continue
        yield held
        n_cells += held.n_cells
        if reading.has_enough(n_cells):
            return
        held = run
    held = as_rows(held)
    if reading.options.keep_footer or len(held) < 2:
        yield held
        return
    if second := footer.find_second_table(held, layout.names):
        end, header = second
        number = held.first + header + 1
        reading.warn(
            "second-table",
            f"Another table, with its names in row {number:,}, was left out. To read it instead, use "
            f"--header-row {number}; to read all rows as one table, --keep-footer.",
            option_fix("Read the other table", header_row=number),
        )
        held = held.part(0, end)
    n_below = footer.count_footer_rows(held, layout.width)
    if not reading.options.as_version_1:
        n_below = max(n_below, footer.count_totals_apart(held))
    below = held.part(len(held) - n_below)
    if texts := [next(filter(None, below.row(row))) for row in np.flatnonzero(below.n_filled).tolist()]:
        _note_footer(f"{counted(len(texts), 'row')} of totals or notes below the table", texts, reading)
    yield held.part(0, len(held) - n_below)


def _drop_unlabelled_total(cells: Cells, reading: Reading) -> None:
    if cells.n_rows < 5 or reading.options.keep_footer or reading.is_partial:
        return
    last = cells.parts[-1][-1]
    with np.errstate(over="ignore", invalid="ignore"):
        # The columns that decide, so that a large table is not added up for nothing.
        columns = np.union1d(np.flatnonzero(np.isfinite(last) & (last != 0))[:3], np.flatnonzero(last == 0)[:20])
        sums = np.array([np.nansum(cells.column(column)[:-1]) for column in columns])
        if not footer.is_total(last[columns], sums):
            return
    cells.parts[-1] = cells.parts[-1][:-1]
    cells.n_rows -= 1
    cells.words = [part.where(part.rows < cells.n_rows) for part in cells.words]
    _note_footer("The last row, which is the sum of the others,", [], reading)


def _note_footer(what: str, texts: list[str], reading: Reading) -> None:
    examples = f": {listed([quoted(text) for text in texts], 3)}" if texts else ""
    fix = option_fix("Keep as samples", keep_footer=True)
    reading.note("footer-rows", f"{what} left out{examples}. To keep such rows, use --keep-footer.", fix)


class _Sieve:
    """Tells samples from empty rows, comments and repeats of the header, and minds rows of the wrong length."""

    def __init__(self, layout: Layout, reading: Reading) -> None:
        self._layout = layout
        self._reading = reading
        self._named_width = len(layout.names) - next((n for n, name in enumerate(layout.names[::-1]) if name), 0)
        self._skipped: list[int] = []
        self._short: list[int] = []

    def samples(self, run: Rows) -> Ints:
        if not len(run):
            return np.arange(0)
        width, names = self._layout.width, self._layout.names
        firsts = run.cells.gather(run.starts[:-1])
        is_odd = (run.lengths != width) | ((run.n_filled == 1) & (width > 2))
        is_skipped = firsts.str.starts_with("#").to_numpy() & is_odd
        is_skipped |= firsts.str.contains(footer.SUBTOTAL).to_numpy() & (not self._reading.options.keep_footer)
        for row in np.flatnonzero((firsts.str.contains(_RULE) | (firsts == "")).to_numpy())[:_MOST_RULES].tolist():
            is_skipped[row] |= (
                bool(re.fullmatch(_RULE, "".join(run.row(row, 5)))) and max(map(len, run.row(row, 5))) > 2
            )
        if any(names):
            for row in np.flatnonzero((firsts == names[0]).to_numpy() & (run.lengths == width)).tolist():
                is_skipped[row] |= run.row(row, 3) == names[:3] and run.row(row) == names
        is_sample = (run.n_filled > 0) & ~is_skipped
        is_spaced = (self._reading.found.separator or "").startswith(" ")
        is_short = is_sample & (run.lengths < self._named_width)
        is_long = is_sample & (run.lengths > width)
        if is_long.any():
            filled = np.concatenate([[0], np.cumsum(run.is_filled)])
            is_long[is_long] = filled[run.starts[1:][is_long]] > filled[run.starts[:-1][is_long] + width]
        # Between spaces an empty cell leaves no trace, so nobody can tell which one a short row lacks.
        if (is_wrong := is_long | (is_short & is_spaced)).any():
            raise self._misfit(run, int(is_wrong.argmax()))
        self._skipped += (run.first + 1 + np.flatnonzero(is_skipped)).tolist()
        self._short += (run.first + 1 + np.flatnonzero(is_short)).tolist()
        return np.flatnonzero(is_sample)

    def report(self) -> None:
        if self._skipped:
            text = f"Comments, ruled lines, subtotals or repeats of the header left out in {_rows(self._skipped)}."
            self._reading.note("skipped-rows", text)
        if self._short:
            text = f"Too few cells in {_rows(self._short)}: the last columns were read as missing there."
            self._reading.warn("short-rows", text)

    def _misfit(self, run: Rows, row: int) -> ReadError:
        remedy = "Put quotes around cells that hold the separator"
        if run.lengths[row] < self._layout.width:
            remedy = "Write NA for a missing value"
        return ReadError(
            f"Row {run.first + row + 1:,} of {self._reading.name} has {counted(int(run.lengths[row]), 'cell')}, but "
            f"the table has {counted(self._layout.width, 'column')}. {remedy}, or set --separator or --header-row."
        )


def _rows(numbers: list[int]) -> str:
    more = f" and {len(numbers) - 5:,} more" if len(numbers) > 5 else ""
    return f"{'rows' if numbers[1:] else 'row'} {', '.join(map(str, numbers[:5]))}{more}"
