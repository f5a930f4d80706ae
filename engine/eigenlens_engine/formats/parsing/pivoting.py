"""A long table, with one value in each row, made into one with a row for each sample."""

from dataclasses import replace

import numpy as np

from eigenlens_engine.core import limits
from eigenlens_engine.core.arrays import Ints
from eigenlens_engine.core.dataset import number_text
from eigenlens_engine.core.errors import SettingsError
from eigenlens_engine.core.notices import counted, joined, listed
from eigenlens_engine.formats.guess.long_tables import Field, Long, crossed, likeliest
from eigenlens_engine.formats.parsing.cells import Cells, Words
from eigenlens_engine.formats.parsing.names import is_unit, unique_names
from eigenlens_engine.formats.parsing.spellings import Cell, sort_words
from eigenlens_engine.formats.reading import Reading, option_fix, quoted
from eigenlens_engine.maths.columns import by_first_row
from eigenlens_engine.settings.reading import PIVOT, ReadOptions

_CLOSE = 1.0
_PROBED_ROWS = 300
_MOST_COLUMNS = 80
_MOST_MEASURES = 5


def pivoted_if_long(cells: Cells, reading: Reading) -> Cells:
    options, first = reading.options, reading.like
    # A few new rows show too little, so they are pivoted as the first table was if they have its columns.
    if first and first.found.pivot and {first.found.names_from, first.found.values_from} <= set(cells.names):
        options = options.laid_out_like(first.found, PIVOT)
    elif first and options.pivot:
        options = options.laid_out_like(ReadOptions(), PIVOT)
    is_asked = options.pivot or (options.pivot is None and bool(options.names_from or options.values_from))
    reading.settle(pivot=False)
    is_settled = options.pivot is False or options.as_version_1 or (reading.like and not reading.like.found.pivot)
    if not is_asked and (is_settled or not _may_be_long(cells)):
        return cells
    words = cells.all_words()
    fields = _fields(cells, words, reading)
    reading.long_columns = tuple(field.name for field in fields)

    def named(name: str) -> Field:
        if name not in reading.long_columns:
            raise SettingsError(f"{reading.name} has no column {quoted(name)}. It has {listed(reading.long_columns)}.")
        return fields[reading.long_columns.index(name)]

    names, values = (named(name) if name else None for name in (options.names_from, options.values_from))
    long = likeliest(fields, names, values, [named(name) for name in options.rows_from or ()])
    if long is None and is_asked:
        raise SettingsError(
            f"{reading.name} does not look like a long table, which needs a column of variables' names, one of "
            "numbers and one of samples. Name them with --names-from, --values-from and --rows-from."
        )
    if long is None or (not is_asked and long.weight <= -_CLOSE):
        return cells
    keys = tuple(key.name for key in long.keys)
    what = f"one {quoted(long.values.name)} for each {quoted(long.names.name)} and {joined([*map(quoted, keys)])}"
    if not is_asked and long.weight <= 0:
        text = f"Each row was read as a sample, but the table may be long, with {what}. If it is, use --pivot."
        reading.ask("maybe-long", text, option_fix("Make a column of each variable", pivot=True))
        return cells
    reading.settle(pivot=True, names_from=long.names.name, values_from=long.values.name, rows_from=keys)
    text = f"The table is long, with {what}, so each {quoted(long.names.name)} became a column."
    tell = reading.ask if not is_asked and long.weight < _CLOSE else reading.note
    fix = option_fix("Read rows as samples", pivot=False)
    tell("pivoted", f"{text} If the rows are the samples, use --no-pivot.", fix)
    return _pivoted(cells, words, fields, long, reading)


def _may_be_long(cells: Cells) -> bool:
    """A quick look, which spares most tables the search."""
    if not 3 <= len(cells.names) <= _MOST_COLUMNS or cells.n_rows < 6 or not any(cells.names) or cells.roles:
        return False
    probe = np.sort(cells.parts[0][:_PROBED_ROWS], axis=0)
    return int(np.sum(2 * (probe[1:] > probe[:-1]).sum(axis=0) > len(probe))) <= _MOST_MEASURES


def _fields(cells: Cells, words: Words, reading: Reading) -> list[Field]:
    is_word = sort_words(words.texts, reading.options.missing_marks) == Cell.WORD
    fields = []
    for at, name in enumerate(unique_names(cells.names, replace(reading, notices=[], repeated=set()))):
        reading.report(None)
        values, own = cells.column(at), words.where(words.columns == at)
        levels, codes = np.unique(values, return_inverse=True)
        codes[own.rows] = len(levels) + own.codes
        n_numbers = np.count_nonzero(~np.isnan(values))
        is_numeric = n_numbers > np.count_nonzero(is_word[own.codes] & np.isnan(values[own.rows]))
        some = words.texts.gather(own.codes[:: max(len(own.codes) // _PROBED_ROWS, 1)]).to_list()
        is_units = name.casefold() in ("unit", "units") or sum(
            is_unit(text) and text != "M" for text in some
        ) > 0.7 * len(some)
        fields.append(Field(name, crossed(codes), values if is_numeric else None, is_units and not is_numeric))
    return fields


def _pivoted(cells: Cells, words: Words, fields: list[Field], long: Long, reading: Reading) -> Cells:
    samples = crossed(*(key.codes for key in long.keys))
    repeats = _occurrences(crossed(samples, long.names.codes))
    if n_repeats := int(np.count_nonzero(repeats)):
        reading.warn(
            "repeated-values",
            f"{counted(n_repeats, 'row repeats', 'rows repeat')} a sample's variable, so such a sample has further "
            "rows. If another column tells them apart, add it to --rows-from.",
        )
    rows, firsts = by_first_row(crossed(samples, repeats))
    columns, name_rows = by_first_row(long.names.codes)
    for what, codes in (("sample", samples), ("variable", columns)):
        sizes = np.bincount(codes)
        if np.median(sizes) > 4 and len(lone := np.flatnonzero(sizes[codes] == 1)):
            named = _texts(cells, words, fields.index(long.keys[0] if what == "sample" else long.names), lone[:5])
            text = f"A single value for {counted(len(lone), what)}, as if misspelt: {listed([*map(quoted, named)])}."
            reading.warn(f"lone-{what}s", text)
    others = [field for field in fields if field not in (long.names, long.values) and not field.is_units]
    kept = [fields.index(field) for field in others if field.follows(samples)]
    limits.check_table(reading.name, len(firsts), len(kept) + len(name_rows))
    units = [cells.units[fields.index(long.values)]] * len(name_rows)
    if unit_field := next((field for field in fields if field.is_units), None):
        units = _texts(cells, words, fields.index(unit_field), name_rows)
        if not unit_field.follows(long.names.codes):
            text = f"{quoted(unit_field.name)} differs within a variable, and nothing was converted. Check the units."
            reading.warn("mixed-units", text)
    if lost := [quoted(field.name) for field in others if fields.index(field) not in kept]:
        text = f"{counted(len(lost), 'column')} left out, with several values for one sample: {listed(lost)}."
        reading.note("long-columns", text)

    source = fields.index(long.values)
    values = np.full((len(firsts), len(kept) + len(name_rows)), np.nan)
    values[:, len(kept) :] = absent = _absent_value(long, len(firsts) * len(name_rows), reading)
    values[rows, len(kept) + columns] = cells.column(source)
    marks = words.where(words.columns == source)
    moved = [replace(marks, rows=rows[marks.rows], columns=len(kept) + columns[marks.rows])]
    for place, at in enumerate(kept):
        values[:, place] = cells.column(at)[firsts]
        own = words.where((words.columns == at) & (firsts[rows[words.rows]] == words.rows))
        moved.append(replace(own, rows=rows[own.rows], columns=np.full(len(own.rows), place)))
    names = [cells.names[at] for at in kept] + _texts(cells, words, fields.index(long.names), name_rows)
    # What no new sample lists was not found in them, and no column that they lack.
    if reading.like and reading.like.found.pivot and absent == 0:
        listed_names = {*names, *reading.like.special}
        unlisted = [name for name in reading.wanted if name not in listed_names]
        names, units = names + unlisted, units + [""] * len(unlisted)
        values = np.column_stack([values, np.full((len(values), len(unlisted)), absent)])
    result = Cells(names, [cells.units[at] for at in kept] + units, annotations=range(len(kept)))
    if not long.keys[1:] and not n_repeats:
        result.declared[kept.index(fields.index(long.keys[0]))] = "text"
    result.add(reading.name, values, *moved)
    return result


def _absent_value(long: Long, n_cells: int, reading: Reading) -> float:
    """A list of counts names only what was found."""
    values, is_zero = long.values.values, reading.options.absent_zero
    assert values is not None
    n_absent = n_cells - len(values)
    if is_zero is None and reading.like and reading.like.found.pivot:
        is_zero = reading.like.found.absent_zero
    if is_zero is None:
        is_zero = bool(n_absent > 0.2 * n_cells and values.min() == 1 and not np.any(values % 1))
    reading.settle(absent_zero=is_zero)
    if n_absent:
        taken, other, flag = ("0", "missing", "--no-absent-zero") if is_zero else ("missing", "0", "--absent-zero")
        text = f"{counted(n_absent, 'value')} not listed, and read as {taken}. For {other}, use {flag}."
        reading.note("absent-values", text, option_fix(f"Read as {other}", absent_zero=not is_zero))
    return 0.0 if is_zero else np.nan


def _occurrences(codes: Ints) -> Ints:
    """How often each code has come before."""
    order = np.argsort(codes, kind="stable")
    counts = np.empty_like(codes)
    counts[order] = np.arange(len(codes)) - np.searchsorted(codes[order], codes[order])
    return counts


def _texts(cells: Cells, words: Words, column: int, rows: Ints) -> list[str]:
    own = words.where((words.columns == column) & np.isin(words.rows, rows))
    written = dict(zip(own.rows.tolist(), own.texts.gather(own.codes).to_list(), strict=True))
    return [written.get(row) or number_text(value) for row, value in zip(rows, cells.column(column)[rows], strict=True)]
