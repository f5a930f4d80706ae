"""What becomes of the marks and stray words in columns of numbers."""

import numpy as np

from eigenlens_engine.core.arrays import Floats, Ints
from eigenlens_engine.core.notices import counted, listed
from eigenlens_engine.formats.parsing.cells import Words
from eigenlens_engine.formats.parsing.spellings import MEASURE, Cell, any_numbers
from eigenlens_engine.formats.reading import Reading, option_fix, quoted

_SHARE_OF_LIMIT = {"zero": 0.0, "half": 0.5, "limit": 1.0}
_SENTINELS = (-999, -9999, -99999, -999.9, -999.99)
_OUTCOMES = {"zero": "set to zero", "half": "set to half the limit", "limit": "set to the limit"}


def settle_marks(numbers: Floats, marks: Words, sorts: Ints, names: list[str], reading: Reading) -> None:
    """`marks` are the cells of `numbers` that are NaN for a reason, and `sorts` holds each one's `Cell`."""
    reading.missing_marks |= _counts(marks.where(np.isin(sorts, (Cell.MISSING, Cell.ABSENT))))
    below, above = marks.where(sorts == Cell.BELOW), marks.where(sorts == Cell.ABOVE)
    if len(below.rows):
        _settle_below_limit(numbers, below, names, reading)
    for cells, code, what in (
        (above, "above-limit", "above a limit"),
        (marks.where(sorts == Cell.INFINITE), "infinite-values", "of infinite size"),
    ):
        if len(cells.rows):
            text = f"{counted(len(cells.rows), 'value')} {what} read as missing, in {_columns(cells, names)}."
            reading.warn(code, text)
    stray = _without_measures(numbers, marks.where(sorts == Cell.WORD), names, reading)
    if len(stray.rows):
        affected = [names[column] for column in np.unique(stray.columns)]
        kinds = (dict(reading.options.kinds) | dict.fromkeys(affected, "category")).items()
        reading.warn(
            "stray-text",
            f"{counted(len(stray.rows), 'cell')} with text among numbers read as missing, such as "
            f"{quoted(stray.texts[int(stray.codes[0])])} in sample {stray.rows[0] + 1:,}, in {_columns(stray, names)}. "
            "If such a column holds labels, use --kind.",
            option_fix("Read as labels", kinds=tuple(kinds)),
        )


def settle_limits(numbers: Floats, names: list[str], reading: Reading) -> None:
    """For every column, since new rows may be below a limit where none of these is."""
    if _SHARE_OF_LIMIT.get(reading.options.below_limit):
        smallest = np.fmin.reduce(numbers, axis=0, where=numbers > 0, initial=np.nan).tolist()
        own = {name: value for name, value in zip(names, smallest, strict=True) if value > 0}
        first = {column.name: column.limit for column in reading.like.columns if column.limit} if reading.like else {}
        reading.limits = own | reading.limits | first


def warn_of_suspects(numbers: Floats, names: list[str], reading: Reading) -> None:
    """Numbers that probably stand for missing values, and rows that are probably no samples."""
    if not numbers.size:
        return
    smallest = np.fmin.reduce(numbers, axis=0)
    for column in np.flatnonzero(np.isin(smallest, _SENTINELS))[:20].tolist():
        values = numbers[:, column]
        if not np.any((values > smallest[column]) & (values < smallest[column] / 5)):
            mark = f"{smallest[column]:g}"
            text = f"{mark} in {quoted(names[column])} was read as a number. If it means missing, use --missing-mark."
            fix = option_fix(f"Read {mark} as missing", missing_marks=(*reading.options.missing_marks, mark))
            reading.warn("sentinel", text, fix)
            break
    suspects = np.flatnonzero(np.isnan(numbers[:, 0]))
    for column in range(1, numbers.shape[1]):
        if not len(suspects := suspects[np.isnan(numbers[suspects, column])]):
            return
    if 0 < len(suspects) < len(numbers) and numbers.shape[1] > 2:
        reading.warn(
            "empty-samples",
            f"No number at all in {counted(len(suspects), 'sample')}: {listed([str(row + 1) for row in suspects])}. "
            "If such a row is a heading, or begins another table, exclude it or remove it from the file.",
        )


def _without_measures(numbers: Floats, words: Words, names: list[str], reading: Reading) -> Words:
    """In a column that the user declared numeric, “1.5 mg” is 1.5. Returns the other words."""
    chosen = {name for name, kind in reading.options.kinds if kind == "number"}
    if not chosen:
        return words
    written = words.texts.str.extract(MEASURE).fill_null("")
    values = any_numbers(written, reading.found.decimal == ",")[words.codes]
    is_read = ~np.isnan(values) & np.array([name in chosen for name in names], dtype=bool)[words.columns]
    if len((read := words.where(is_read)).rows):
        numbers[read.rows, read.columns] = values[is_read]
        text = f"Only the number was kept of {counted(len(read.rows), 'cell')} such as"
        reading.warn("measures", f"{text} {quoted(read.texts[int(read.codes[0])])}. Check that the units agree.")
    return words.where(~is_read)


def report_missing_marks(in_labels: dict[str, int], reading: Reading) -> None:
    for mark, count in in_labels.items():
        reading.missing_marks[mark] = reading.missing_marks.get(mark, 0) + count
    if not reading.missing_marks:
        return
    text = f"Read as missing: {_tally(reading.missing_marks)}."
    fix = None
    if could_be_labels := [mark for mark in in_labels if mark not in reading.options.missing_marks]:
        text += f" If {quoted(could_be_labels[0])} is a label, use --keep-label."
        kept = (*reading.options.kept_labels, could_be_labels[0])
        fix = option_fix(f"Keep {quoted(could_be_labels[0])} as a label", kept_labels=kept)
    reading.note("missing-marks", text, fix)


def _settle_below_limit(numbers: Floats, below: Words, names: list[str], reading: Reading) -> None:
    choice = reading.options.below_limit
    what = f"{counted(len(below.rows), 'value')} below a detection limit ({_tally(_counts(below), 3)})"
    if choice == "missing":
        reading.warn(
            "below-limit",
            f"{what} read as missing, in {_columns(below, names)}. They are low, not unknown: "
            "to use half the limit, use --below-limit half.",
            option_fix("Use half the limit", below_limit="half"),
        )
        return
    below = below.compact()
    limit = any_numbers(below.texts.str.strip_chars_start("<≤= "), reading.found.decimal == ",")[below.codes]
    is_unstated = np.isnan(limit)
    smallest = np.fmin.reduce(numbers, axis=0, where=numbers > 0, initial=np.nan)
    smallest = np.array([reading.limits.get(name, own) for name, own in zip(names, smallest, strict=True)])
    limit[is_unstated] = smallest[below.columns[is_unstated]]
    numbers[below.rows, below.columns] = 0 if choice == "zero" else limit * _SHARE_OF_LIMIT[choice]
    text = f"{what} {_OUTCOMES[choice]}, in {_columns(below, names)}."
    if is_unstated.any() and choice != "zero":
        where = " in the first table" if reading.like else ""
        text += f" Where no limit is written, the column's smallest positive value{where} stands for it."
    reading.note("below-limit", text)


def _counts(cells: Words) -> dict[str, int]:
    codes, counts = np.unique(cells.codes, return_counts=True)
    return dict(zip(cells.texts.gather(codes).to_list(), counts.tolist(), strict=True))


def _tally(counts: dict[str, int], most: int = 5) -> str:
    ranked = sorted(counts, key=lambda mark: -counts[mark])
    return listed([f"{counts[mark]:,} × {quoted(mark)}" for mark in ranked], most)


def _columns(cells: Words, names: list[str]) -> str:
    return listed([names[column] for column in np.unique(cells.columns)], 4)
