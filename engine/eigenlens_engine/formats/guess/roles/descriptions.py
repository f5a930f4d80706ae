"""The rules for columns that are no measurements: names, dates, errors, totals and notes."""

import re
from dataclasses import replace
from itertools import pairwise

import numpy as np

from eigenlens_engine.core.arrays import Floats
from eigenlens_engine.core.dataset import Column
from eigenlens_engine.core.notices import Fix, Notice, counted, listed
from eigenlens_engine.formats.guess import words
from eigenlens_engine.formats.guess.head import is_monotonic
from eigenlens_engine.formats.guess.roles.guess import (
    FEWEST_RUNNING,
    MOST_CLASSES,
    MOST_CODED_COLUMNS,
    MOST_CODES,
    NARROW,
    ON_TOP,
    ROW_NAMES,
    UNNAMED,
    Guess,
    all_as,
    counts_up,
    levels_in,
    names_of,
)

_MOST_DESCRIPTIONS = 40
_MEASURED_PER_DESCRIPTION = 20


def from_layout(guess: Guess) -> None:
    first = guess.data.columns[0]
    if first.why == ROW_NAMES:
        guess.columns[first.name] = first = replace(guess.columns[first.name], why="")
        if first.kind == "text":
            guess.give(first, "id", ROW_NAMES)
        elif first.kind == "number" and guess.is_whole[first.slot] and guess.has_no_repeats[first.slot]:
            guess.take_out([first], "id", "comes first and has no name")
    on_top = [column for column in guess.features if column.why == ON_TOP]
    for column in on_top:
        is_coded = bool(guess.codes(column, MOST_CLASSES if len(on_top) == 1 else MOST_CODES))
        is_target = words.TARGET.fullmatch(column.name) or column.name == "y"
        guess.give(column, "target" if is_target and not guess.has_target else "annotation", ON_TOP, is_coded)
    if on_top:
        names = names_of(on_top)
        text = f"Taken to describe the samples, and so left out of the features: {listed(names)}."
        fix = Fix("Use as features", roles=all_as(names, "feature"))
        guess.notices.append(Notice("guessed-role", f"{text} To change that, use the Data tab or --feature.", fix=fix))


def margin_notes(guess: Guess) -> None:
    """Remarks and sums typed beside the table."""
    notes = []
    for column in guess.data.columns:
        if column.why != UNNAMED:
            continue
        if 3 * np.count_nonzero(~np.isnan(guess.data.values(column))) < guess.data.n_samples:
            notes.append(column)
            guess.give(column, "ignored", UNNAMED)
        else:
            guess.columns[column.name] = replace(guess.columns[column.name], why="")
    if notes:
        text = f"Left out as notes beside the table, with no name and few cells: {listed(names_of(notes))}."
        guess.notices.append(Notice("margin-notes", f"{text} To change that, use the Data tab or --feature."))


def empty_columns(guess: Guess) -> None:
    blank = [column for column in guess.features if guess.is_blank[column.slot]]
    empty = [column for column in blank if np.isnan(guess.data.values(column)).all()]
    for column in empty:
        guess.give(column, "ignored", "it holds no number")
    if empty:
        text = f"{counted(len(empty), 'column')} without a single number left out: {listed(names_of(empty))}."
        guess.notices.append(Notice("empty-columns", text))


def uncertainties(guess: Guess, is_turned: bool) -> None:
    """An instrument follows each value with its error, and puts its settings before the first."""
    columns = guess.data.columns
    if len(columns) > NARROW:
        return
    errors = [
        at
        for at, (before, column) in enumerate(pairwise(columns), 1)
        if (match := words.ERROR.fullmatch(column.name))
        and before.name.startswith(match[1])
        and before.kind == "number"
    ]
    if len(errors) < 2:
        return
    features = {column.name for column in guess.features}
    if paired := [columns[at] for at in errors if columns[at].name in features]:
        # Instruments write columns. Someone has arranged rows, and may want them all.
        if is_turned:
            guess.doubt(paired, "annotation", "seem to give the errors of other rows")
            return
        guess.take_out(paired, "annotation", "give the errors of other columns")
    settings = [column for column in columns[: errors[0] - 1] if column.name in features]
    if settings and len(errors) >= max(2 * len(settings), 5):
        guess.take_out(settings, "annotation", "came before the measurements, without an error")


def subtotals(guess: Guess) -> None:
    """Rows of the file that are named like totals. Among measurements, “Total N” may be one of them."""
    features = guess.features
    totals = [column for column in features if re.match(r"(?i)tot(al)?\b", column.name)][:MOST_CODES]
    if not all(guess.is_whole[column.slot] or guess.is_blank[column.slot] for column in features):
        totals = [column for column in totals if _adds_up(guess, column)]
    if totals:
        guess.take_out(totals, "annotation", "are totals" if totals[1:] else "is a total")


def tags(guess: Guess) -> None:
    """Whole numbers that name the samples, in no order."""
    whole, first = guess.whole_features(), guess.data.columns[0]
    for column in whole[:2]:
        if words.names_rows(column.name) or words.DESIGN.fullmatch(column.name):
            continue
        is_first, values = column.name == first.name, guess.data.values(column)
        if words.vote(column.name) < 0 and (is_first or len(whole) <= MOST_CODED_COLUMNS):
            guess.take_out([column], "id", "is named like an identifier")
        elif is_first and not whole[1:] and len(guess.features) > 3 and not column.unit and _are_tags(values):
            guess.doubt([column], "id", "may number the samples, with a new whole number in each row")


def identifiers(guess: Guess) -> None:
    texts = [column for column in guess.columns.values() if column.kind == "text" and not column.why]
    for column in texts:
        is_distinct = len(column.labels) >= 0.9 * guess.data.n_samples
        if words.IDENTIFIER.fullmatch(column.name) or (is_distinct and column is texts[0]):
            guess.give(column, "id", "it names the rows")
    first = guess.data.columns[0].name
    counting, numbering = [], []
    for column in guess.whole_features():
        if words.IDENTIFIER.fullmatch(column.name) and not words.GROUP.fullmatch(column.name):
            if not words.TARGET.fullmatch(column.name) and not words.DESIGN.fullmatch(column.name):
                guess.take_out([column], "id", "is named like an identifier")
        elif words.NUMBERING.fullmatch(column.name) and not counts_up(guess.data.values(column)):
            numbering.append(column)
        elif guess.has_no_repeats[column.slot]:
            counting.append(column)
    if numbering:
        guess.doubt(numbering, "annotation", "may be for numbering, to go by the name")
    is_usual = len(counting) > MOST_CODED_COLUMNS
    for column in counting[:1] if is_usual else counting:
        values = guess.data.values(column)
        is_first = column.name == first
        # The x of a lone x and y is a measurement, however evenly it rises.
        if len(values) < FEWEST_RUNNING or len(guess.features) == 2:
            if is_first and values[0] in (0, 1) and counts_up(values) and len(values) > 2:
                guess.doubt([column], "id", "may be a running number")
        elif np.array_equal(values, values[0] + guess.data.row_ids - guess.data.row_ids[0]) or (
            is_first and counts_up(np.sort(values))
        ):
            guess.take_out([column], "id", "is a running number")
        elif counts_up(np.sort(values)) or (is_first and np.all(values[1:] > values[:-1])):
            guess.doubt([column], "id", "may be a running number")


def calendar(guess: Guess) -> None:
    whole = guess.whole_features()
    years = [column for column in whole if words.YEAR.fullmatch(column.name) and _lies_in(guess, column, 1700, 2200)]
    years += [column for column in guess.features if "dat" in column.name.lower() and words.DATE.fullmatch(column.name)]
    years += [column for column in whole if column.name.lower() == "timestamp" or _spells_days(guess, column)]
    if years:
        parts = [
            column for column in whole if words.DATE_PART.fullmatch(column.name) and _lies_in(guess, column, 0, 366)
        ]
        guess.take_out(years + parts, "annotation", "tell the date" if years[1:] + parts else "tells the date")


def axis(guess: Guess) -> None:
    """Evenly rising whole numbers are seen to as running numbers."""
    first = guess.columns[guess.data.columns[0].name]
    if first.role != "feature" or guess.is_whole[first.slot] or len(guess.features) < 3:
        return
    with np.errstate(over="ignore", invalid="ignore"):
        steps = np.diff(guess.data.values(first))
        if len(steps) >= FEWEST_RUNNING and steps[0] and np.allclose(steps, steps[0], rtol=0.02, atol=0):
            guess.doubt([first], "annotation", "moves in even steps, like a time or a wavelength")


def among_descriptions(guess: Guess) -> None:
    """A wide table describes its samples first, in words and a few numbers, and the measurements follow."""
    described = [at for at, column in enumerate(guess.data.columns[:_MOST_DESCRIPTIONS]) if column.kind != "number"]
    before = [guess.columns[column.name] for column in guess.data.columns[: max(described, default=0)]]
    before = [column for column in before if column.role == "feature"]
    if not guess.has_target or not before or len(guess.features) < _MEASURED_PER_DESCRIPTION * len(before):
        return
    codes = [column for column in before if guess.is_whole[column.slot] and guess.has_few_values[column.slot]]
    where = "among the descriptions of the samples"
    if codes:
        guess.take_out(codes, "annotation", f"{'are codes' if codes[1:] else 'is a code'} {where}", True)
    doubted = {name for notice in guess.notices if notice.fix for name, _ in notice.fix.roles}
    if amounts := [column for column in before if column not in codes and column.name not in doubted]:
        guess.doubt(amounts, "annotation", f"{'stand' if amounts[1:] else 'stands'} {where}")


def _adds_up(guess: Guess, column: Column) -> bool:
    sums = np.nancumsum(guess.data.numbers[:, : column.slot][:, ::-1], axis=1)[:, 1:]
    return bool(np.isclose(sums, guess.data.values(column)[:, None]).all(axis=0).any())


def _lies_in(guess: Guess, column: Column, low: float, high: float) -> bool:
    values = guess.data.values(column)
    return bool(low <= np.nanmin(values) and np.nanmax(values) <= high)


def _spells_days(guess: Guess, column: Column) -> bool:
    """Such as 20240317."""
    values = guess.data.values(column)
    if not 19_000_000 < values[0] < 21_000_000 or not _lies_in(guess, column, 19_000_000, 21_000_000):
        return False
    months, days = np.divmod(levels_in(values) % 10_000, 100)
    return bool(np.all((months >= 1) & (months <= 12) & (days >= 1) & (days <= 31)))


def _are_tags(values: Floats) -> bool:
    """All different and equally long. Those in order are seen to as running numbers."""
    is_scattered = len(levels_in(values)) == len(values) >= FEWEST_RUNNING and np.ptp(values) >= len(values)
    is_even = is_scattered and values.min() >= 100 and len(f"{values.min():.0f}") == len(f"{values.max():.0f}")
    return bool(is_even and not is_monotonic(values))
