"""The rules for the target, and for other columns of classes."""

import re
from itertools import islice

import numpy as np

from eigenlens_engine.core.dataset import Column, Role
from eigenlens_engine.core.notices import Notice, counted
from eigenlens_engine.formats.guess import words
from eigenlens_engine.formats.guess.prose import prose_column
from eigenlens_engine.formats.guess.roles.guess import (
    FEWEST_RUNNING,
    MOST_CLASSES,
    MOST_CODED_COLUMNS,
    MOST_CODES,
    NARROW,
    ON_TOP,
    Guess,
    counts_up,
    levels_in,
)

_FEWEST_WAVELENGTHS = 20
_FEWEST_SETS = 10
_MOST_REPEATS = 10
_FEWEST_QUESTIONS = 3


def questionnaire(guess: Guess) -> bool:
    """With no number at all, the words are the measurements."""
    classes = [column for column in guess.columns.values() if column.kind == "category" and not column.why]
    if guess.features or len(classes) < _FEWEST_QUESTIONS or _has_texts(guess):
        return False
    for column in classes:
        guess.give(column, "feature", "the table has no numbers")
    text = f"There are no numbers, so {counted(len(classes), 'column')} of labels are the features."
    guess.notices.append(Notice("labels-only", text))
    return True


def named_classes(guess: Guess) -> None:
    possible = [
        column.name
        for column in guess.columns.values()
        if column.kind != "number"
        or guess.is_whole[column.slot]
        or len(guess.columns) <= NARROW
        or column.name.casefold() in words.TARGET_NAMES
    ]
    for pattern in (words.TARGET, words.GROUP, words.DESIGN):
        for column in [guess.columns[name] for name in possible if pattern.fullmatch(name)]:
            role: Role = "annotation" if pattern is words.DESIGN or guess.has_target else "target"
            if column.kind != "number" and not column.why and _could_be_target(guess, column):
                guess.give(column, role, "its name suggests classes" if role == "target" else "")
            elif column.role == "feature" and guess.codes(column, MOST_CLASSES):
                guess.take_out([column], role, f"holds class codes ({guess.codes(column, MOST_CLASSES)})", True)
            elif column.role == "feature" and pattern is words.GROUP and _are_doses(guess, column):
                guess.take_out([column], role, "is named like a class and has few values", True)
            elif column.role == "feature" and column.name.casefold() in words.TARGET_NAMES:
                guess.take_out([column], role, "is named like a target")


def text_target(guess: Guess) -> None:
    classes = [column for column in guess.columns.values() if column.kind == "category" and not column.why]
    classes = [column for column in classes if _could_be_target(guess, column)]
    # Many small sets are rather the subjects that were measured several times.
    most = max(_FEWEST_SETS - 1, guess.data.n_samples / _MOST_REPEATS)
    classes = [column for column in classes if len(column.labels) <= most] or classes
    remarks = (
        set() if guess.is_old else {column.name for column in guess.data.columns[-3:] if _is_remark(guess, column)}
    )
    classes = [column for column in classes if column.name not in remarks]
    if classes and not guess.has_target:
        is_last = classes[-1].name == next(name for name in reversed(guess.columns) if name not in remarks)
        guess.give(classes[-1 if is_last else 0], "target", "it sorts the rows into a few classes")


def codes_on_top(guess: Guess) -> None:
    coded = [column for column in guess.columns.values() if column.coded and not words.DESIGN.fullmatch(column.name)]
    if coded and not guess.has_target:
        guess.give(coded[0], "target", ON_TOP, True)


def beside_spectrum(guess: Guess) -> None:
    features = guess.features
    is_other = (column for column in features if not words.WAVELENGTH.fullmatch(column.name))
    others = list(islice(is_other, len(features) // _FEWEST_WAVELENGTHS + 1))
    n_wavelengths = len(features) - len(others)
    if others and n_wavelengths >= _FEWEST_WAVELENGTHS * len(others):
        role: Role = "target" if len(others) == 1 and not guess.has_target else "annotation"
        verb = "stand" if others[1:] else "stands"
        guess.take_out(others, role, f"{verb} beside a spectrum of {n_wavelengths:,} points")


def class_codes(guess: Guess) -> None:
    features = guess.features
    if not features:
        return
    few = [column for column in guess.whole_features() if guess.has_few_values[column.slot]]
    if len(few) > MOST_CODED_COLUMNS or 2 * len(few) > len(features):
        # Among many such columns, only one at an edge stands out, by classes that are sorted or of one size.
        edges = [column for column in (features[0], features[-1]) if column in few[:1] + few[-1:]]
        few = [column for column in dict.fromkeys(edges) if _is_in_blocks(guess, column) or _is_balanced(guess, column)]
        is_alone = False
    else:
        is_alone = True
    coded = [column for column in few if guess.codes(column, MOST_CODES, repeats=3)]
    coded = [column for column in coded if _is_in_blocks(guess, column) or _is_compact(guess, column) or not few[1:]]
    if is_alone and len(coded) == 1 and not guess.has_target and len(features) > 2:
        (column,) = coded
        is_at_edge = column in (features[0], features[-1])
        levels = levels_in(guess.data.values(column))
        is_numbered = levels.tolist() == [-1, 1] or (levels[0] in (0, 1) and counts_up(levels))
        # In a table of counts, 0, 1 and 2 are those of something rare.
        is_count = levels.tolist() == [0, 1, 2] and len(guess.whole_features()) == len(features)
        is_set_apart = is_at_edge and len(levels) <= 3 and (not is_count or _is_balanced(guess, column))
        if is_numbered and (_is_in_blocks(guess, column) or is_set_apart):
            guess.take_out(coded, "target", f"looks like class codes ({guess.codes(column, MOST_CODES)})", True)
            return
    if coded:
        role: Role = "target" if len(coded) == 1 and not guess.has_target else "annotation"
        guess.doubt(coded, role, "may be class codes, with only a few whole numbers")


def _has_texts(guess: Guess) -> bool:
    """Beside many questions, a column of prose is the comments."""
    prose = prose_column(guess.data)
    return prose is not None and prose.kind == "text" and len(guess.data.columns) < 10


def _is_remark(guess: Guess, column: Column) -> bool:
    is_sparse = 2 * np.count_nonzero(np.isnan(guess.data.values(column))) > guess.data.n_samples
    return bool(is_sparse or re.fullmatch(r"(?i)(remark|comment|note)s?", column.name))


def _could_be_target(guess: Guess, column: Column) -> bool:
    return column.kind != "date" and 2 <= len(column.labels) <= min(MOST_CLASSES, guess.data.n_samples - 1)


def _are_doses(guess: Guess, column: Column) -> bool:
    return not guess.is_old and 2 <= len(levels_in(guess.data.values(column))) <= min(
        MOST_CODES, guess.data.n_samples / 3
    )


def _is_compact(guess: Guess, column: Column) -> bool:
    levels = levels_in(guess.data.values(column))
    return len(levels) <= 4 or counts_up(levels)


def _is_balanced(guess: Guess, column: Column) -> bool:
    values = guess.data.values(column)
    levels, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    return len(levels) > 2 and counts_up(levels) and counts.min() >= max(0.9 * counts.max(), 5)


def _is_in_blocks(guess: Guess, column: Column) -> bool:
    values = guess.data.values(column)
    values = values[~np.isnan(values)]
    is_long = len(values) >= FEWEST_RUNNING
    return is_long and np.count_nonzero(values[1:] != values[:-1]) == len(levels_in(values)) - 1
