"""Answers in words, such as “never” and “often”, as the numbers of their steps."""

from collections import defaultdict

import numpy as np
import polars as pl

from eigenlens_engine.core.errors import SettingsError
from eigenlens_engine.core.notices import counted, listed
from eigenlens_engine.formats.guess.scales import folded, is_no_answer, scale_of
from eigenlens_engine.formats.guess.words import names_classes
from eigenlens_engine.formats.parsing.cells import Cells, Words
from eigenlens_engine.formats.parsing.spellings import Cell, sort_words
from eigenlens_engine.formats.reading import Reading, option_fix, quoted

_FEWEST_QUESTIONS = 3  # one column of “low” and “high” is a class
_MOST_ANSWERS = 30


def number_answers(cells: Cells, words: Words, names: list[str], reading: Reading) -> Words:
    """Writes the numbers into the cells, and returns the words that are left."""
    scales = reading.options.answers
    if scales is None and reading.like:
        scales = reading.like.found.answers or ()
    reading.settle(answers=scales or ())
    if scales == () or reading.options.as_version_1 or cells.roles:
        return words
    n_words = np.bincount(words.columns, minlength=len(names))
    if scales is None and np.count_nonzero(n_words) < _FEWEST_QUESTIONS:
        return words
    labelled = {name for name, kind in reading.options.kinds if kind != "number"}
    labelled |= {column.name for column in (reading.like.columns if reading.like else ()) if column.kind != "number"}
    labelled |= set(filter(names_classes, names)) if scales is None and len(names) < 1000 else set()
    is_open = [at not in cells.declared and name not in labelled for at, name in enumerate(names)]
    given = _answers_by_column(words, np.flatnonzero((n_words > 0) & is_open).tolist(), reading)
    if scales is None:
        scales = _guessed_scales(given, int(np.sum(n_words == 0)))
        reading.settle(answers=scales)
    for scale in scales:
        steps = {folded(word): step for step, same in enumerate(scale.split("<"), 1) for word in same.split("|")}
        if len(steps) < 2:
            raise SettingsError(f"{quoted(scale)} is no scale. Write its answers in order, as in “never < often”.")
        # A misspelt answer, or in new rows one that no fitted row gave, is then reported as a stray word.
        known = {at: sum(answer in steps for answer in own.values()) for at, own in given.items()}
        least = {at: 1 if reading.like else len(own) - (len(own) > 3) for at, own in given.items()}
        columns = [at for at in given if known[at] >= least[at]]
        if columns:
            answered = {code: steps.get(answer, np.nan) for at in columns for code, answer in given.pop(at).items()}
            words = _numbered(cells, words, columns, answered, reading)
            text = (
                f"{counted(len(columns), 'column')} of answers read as 1 to {max(steps.values())}, in equal steps "
                f"({scale}): {listed([quoted(names[at]) for at in columns], 3)}. For another order, use --answers."
            )
            reading.note("ordered-answers", text, option_fix("Keep as words", answers=()))
    return words


def _answers_by_column(words: Words, columns: list[int], reading: Reading) -> dict[int, dict[int, str]]:
    """Those with few different words: each word's code and its folded spelling."""
    n_texts = len(words.texts)
    pairs = np.sort(pl.Series(words.columns.astype(np.int64) * n_texts + words.codes).unique().to_numpy())
    starts, stops = (np.searchsorted(pairs, (np.array(columns, dtype=np.int64) + side) * n_texts) for side in (0, 1))
    few = {at: pairs[a:b] % n_texts for at, a, b in zip(columns, starts, stops, strict=True) if b - a <= _MOST_ANSWERS}
    codes = np.unique(np.concatenate([np.arange(0), *few.values()]))
    texts = words.texts.gather(codes)
    is_word = sort_words(texts, reading.options.missing_marks) == Cell.WORD
    answers = {code: folded(text) for code, text, ok in zip(codes, texts, is_word, strict=True) if ok or text == "None"}
    given = {
        at: {c: answers[c] for c in own if c in answers and not is_no_answer(answers[c])} for at, own in few.items()
    }
    return {at: own for at, own in given.items() if own}


def _guessed_scales(given: dict[int, dict[int, str]], n_numeric: int) -> tuple[str, ...]:
    kinds = defaultdict(list)
    for own in given.values():
        if not all(map(str.isdigit, own.values())) and (found := scale_of(set(own.values()))):
            kinds[found[0]].append(set(own.values()))
    # Beside measurements, a few columns of “yes” or “high” are the factors of an experiment.
    for kind in ("yes", "true", "high", "positive", "numbered"):
        is_graded = kind == "numbered" and all(len(own) > 2 for own in kinds[kind])
        if not is_graded and n_numeric and len(kinds[kind]) < max(5 * n_numeric, len(given) / 2):
            del kinds[kind]
    shared = [scale_of(set.union(*columns)) for columns in kinds.values() if len(columns) >= _FEWEST_QUESTIONS]
    scales = tuple(" < ".join(found[1]) for found in shared if found and found[1][1:])
    return scales if 2 * sum(map(len, kinds.values())) >= n_numeric else ()


def _numbered(cells: Cells, words: Words, columns: list[int], steps: dict[int, float], reading: Reading) -> Words:
    by_code = np.full(len(words.texts), np.nan)
    by_code[list(steps)] = list(steps.values())
    is_inside = np.isin(words.columns, columns)
    read = words.where(is_inside & ~np.isnan(by_code[words.codes]))
    cells.parts = [np.concatenate(cells.parts)] if cells.parts[1:] else cells.parts
    cells.parts[0][read.rows, read.columns] = by_code[read.codes]
    cells.declared = cells.declared | dict.fromkeys(columns, "number")
    is_left = ~is_inside | np.isnan(by_code[words.codes])
    codes, counts = np.unique(words.codes[is_inside & is_left], return_counts=True)
    for code, count in zip(codes.tolist(), counts.tolist(), strict=True):
        if is_no_answer(folded(text := words.texts[code])):
            reading.missing_marks[text] = reading.missing_marks.get(text, 0) + count
            is_left &= ~is_inside | (words.codes != code)
    return words.where(is_left)
