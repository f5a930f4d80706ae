"""Parsed cells, made into a dataset: each column gets its name, its kind and its place."""

from dataclasses import replace

import numpy as np
import polars as pl

from eigenlens_engine.core.arrays import Bools, Ints
from eigenlens_engine.core.dataset import Column, Kind, number_text
from eigenlens_engine.core.notices import listed
from eigenlens_engine.formats.guess.roles import with_guessed_roles
from eigenlens_engine.formats.guess.roles.guess import ON_TOP, ROW_NAMES, UNNAMED
from eigenlens_engine.formats.guess.suspects import codes_among_answers, gaps_by_class
from eigenlens_engine.formats.guess.words import names_rows
from eigenlens_engine.formats.parsing.answers import number_answers
from eigenlens_engine.formats.parsing.cells import Cells, Words
from eigenlens_engine.formats.parsing.labels import Labelled, Labeller
from eigenlens_engine.formats.parsing.marks import report_missing_marks, settle_limits, settle_marks, warn_of_suspects
from eigenlens_engine.formats.parsing.names import note_empty_columns, unique_names, unit_in
from eigenlens_engine.formats.parsing.resolved import ReadTable, resolved
from eigenlens_engine.formats.parsing.spellings import CODE, MEASURE, Cell, any_numbers, sort_words, strings
from eigenlens_engine.formats.reading import Reading, option_fix, quoted

_STRAY_SHARE = 0.05  # of a column's cells may be words, and it still holds numbers
_OWN_MARK_SHARE = 0.3  # or this many, if they are all one word, such as “lost”
_NUMBERED_NAME = r"^[A-Za-z]+[-_]?[0-9]"  # such as S12: most words of a long table, and no mark or number


def dataset_of(cells: Cells, title: str, reading: Reading, row_ids: Ints | None = None) -> ReadTable:
    names = unique_names(cells.names, reading)
    words = cells.all_words()
    # The chunks of a streamed file are read apart, and would not agree on a scale.
    if row_ids is None and not reading.is_streamed:
        words = number_answers(cells, words, names, reading)
    text_sorts = text_sorts_of(words.texts, reading)
    sorts = text_sorts[words.codes]
    n_numbers = cells.n_numbers()
    spellings = _spelled_numbers(cells, words, sorts)
    chosen: dict[int, Kind] = {}
    for position, spelled in spellings.items():
        # As numbers, two such ids could not be told apart; and a sample does not show how the other rows are spelled.
        is_lossy = len(spelled) < len(np.unique(words.codes[(words.columns == position) & (sorts == Cell.NUMBER)]))
        is_long = max(spelled) > 2**53
        if (is_lossy or row_ids is not None) and (is_long or names_rows(names[position])):
            chosen[position] = "text"
    chosen |= _first_kinds(names, n_numbers, reading) | cells.declared | _chosen_kinds(names, reading)
    is_numeric = _numeric_columns(words, sorts, n_numbers, chosen, names, reading)
    is_used = (n_numbers > 0) | (np.bincount(words.columns, minlength=len(names)) > 0)
    is_used |= np.array([bool(name) for name in cells.names], dtype=bool)
    note_empty_columns(cells.names, is_used, reading)

    in_numbers = is_numeric[words.columns] & (sorts != Cell.NUMBER)
    marks = words.where(in_numbers)
    labeller = Labeller(reading, set(words.texts.filter(marks.is_used() & (text_sorts != Cell.WORD))))
    labelled: dict[int, Labelled] = {}
    by_column = np.flatnonzero(~is_numeric[words.columns])
    by_column = by_column[np.argsort(words.columns[by_column], kind="stable")]
    bounds = np.searchsorted(words.columns[by_column], np.arange(len(names) + 1))
    for position in np.flatnonzero(~is_numeric & is_used).tolist():
        reading.report(None)
        own = by_column[bounds[position] : bounds[position + 1]]
        own_words = Words(words.rows[own], words.columns[own], words.codes[own], words.texts)
        parts = _spellings(cells, position, own_words, text_sorts)
        labelled[position] = labeller.label(names[position], *parts, chosen.get(position))
        if position in cells.orders:
            labelled[position] = labelled[position].in_order(cells.orders[position])

    numeric = np.flatnonzero(is_numeric & is_used)
    slots = np.cumsum(is_numeric & is_used) - 1
    numbers = cells.take_block(numeric)
    numeric_names = [names[position] for position in numeric]
    settle_limits(numbers, numeric_names, reading)
    settle_marks(numbers, replace(marks, columns=slots[marks.columns]), sorts[in_numbers], numeric_names, reading)
    warn_of_suspects(numbers, numeric_names, reading)
    report_missing_marks(labeller.lost, reading)
    labeller.report()

    columns = _columns(cells, names, is_used, labelled, spellings)
    codes = np.empty((cells.n_rows, len(labelled)), dtype=np.int32, order="F")
    for slot, column in enumerate(labelled.values()):
        codes[:, slot] = column.codes
    notices = tuple(dict.fromkeys(reading.notices))
    row_ids = np.arange(cells.n_rows) if row_ids is None else row_ids
    data = ReadTable(title, columns, numbers, codes, row_ids, notices)
    found = replace(reading.options, transpose=reading.found.transpose)
    guessed = data if cells.roles else with_guessed_roles(data, found)
    suspects = filter(None, (codes_among_answers(guessed, reading.options), gaps_by_class(guessed)))
    notices = (*guessed.notices, *suspects)
    return replace(data, columns=guessed.columns, notices=notices, reading=resolved(guessed.columns, reading))


def text_sorts_of(texts: pl.Series, reading: Reading) -> Ints:
    marks = reading.options.missing_marks
    if not marks and (is_name := texts.str.contains(_NUMBERED_NAME).to_numpy()).any():
        sorts: Ints = np.full(len(texts), Cell.WORD, dtype=np.int8)
        sorts[~is_name] = text_sorts_of(texts.filter(~is_name), reading)
        return sorts
    sorts = sort_words(texts, marks).copy()
    values = any_numbers(texts, reading.found.decimal == ",")
    sorts[(sorts == Cell.WORD) & ~np.isnan(values)] = Cell.NUMBER
    sorts[np.isin(values, any_numbers(strings(marks), False))] = Cell.MISSING
    return sorts


def _spelled_numbers(cells: Cells, words: Words, sorts: Ints) -> dict[int, dict[float, str]]:
    """For each column that has a number such as 007, how it writes its whole numbers."""
    written = words.where(sorts == Cell.NUMBER).compact()
    found = {}
    for position in np.unique(written.columns[written.texts.str.contains(CODE).to_numpy()[written.codes]]).tolist():
        own = written.where(written.columns == position)
        texts = own.texts.gather(own.codes).to_list()
        found[position] = dict(zip(cells.column(position)[own.rows].tolist(), texts, strict=True))
    return found


def _first_kinds(names: list[str], n_numbers: Ints, reading: Reading) -> dict[int, Kind]:
    """A column with no number at all is left to be found as text, and so to be refused."""
    if (first := reading.like) is None:
        return {}
    kinds: dict[str, Kind] = dict.fromkeys(first.names if first.is_complete else (), "number")
    kinds |= {column.name: column.kind for column in first.columns}
    return {
        at: kind for at, name in enumerate(names) if (kind := kinds.get(name)) and (n_numbers[at] or kind != "number")
    }


def _chosen_kinds(names: list[str], reading: Reading) -> dict[int, Kind]:
    kinds = dict(reading.options.kinds)
    if unknown := [quoted(name) for name in kinds if name not in names]:
        reading.warn("unknown-columns", f"A kind was chosen for {listed(unknown)}, but there is no such column.")
    return {position: kinds[name] for position, name in enumerate(names) if name in kinds}


def _numeric_columns(
    words: Words, sorts: Ints, n_numbers: Ints, chosen: dict[int, Kind], names: list[str], reading: Reading
) -> Bools:
    def count(cell: Cell, pattern: str = "") -> Ints:
        is_counted = sorts == cell
        if pattern and is_counted.any():
            is_counted &= words.texts.str.contains(pattern).to_numpy()[words.codes]
        return np.bincount(words.columns[is_counted], minlength=len(names))

    def is_uniform(cell: Cell) -> Bools:
        own = words.where(sorts == cell)
        some = np.zeros(len(names), dtype=own.codes.dtype)
        some[own.columns] = own.codes
        return np.bincount(own.columns[own.codes != some[own.columns]], minlength=len(names)) == 0

    n_words = count(Cell.WORD)
    n_values = n_numbers + count(Cell.BELOW) * (n_numbers > 0)
    share = n_words / np.maximum(n_words + n_values, 1)
    has_one_word = is_uniform(Cell.WORD)
    is_numeric = share <= np.where(has_one_word, _OWN_MARK_SHARE, _STRAY_SHARE)
    # With no number at all, “<50” and “>50” are classes, and so are “NA” and “None”.
    has_classes = (count(Cell.ABOVE) > 0) | ~is_uniform(Cell.ABSENT)
    is_numeric &= (n_numbers > 0) | ~has_classes
    n_measures = count(Cell.WORD, MEASURE)
    # However often one word stands among fractions, it is more likely the lab's own mark than a class.
    is_marked = has_one_word & (count(Cell.NUMBER, r"[.,][0-9]") > 2)
    is_doubtful = ~is_numeric & ((n_numbers + n_measures > n_words - n_measures) | (is_marked & (n_words > 0)))
    for position, kind in chosen.items():
        is_numeric[position], is_doubtful[position] = kind == "number", False
    if is_doubtful.any():
        doubtful = [names[position] for position in np.flatnonzero(is_doubtful)]
        example = words.codes[(words.columns == is_doubtful.argmax()) & (sorts == Cell.WORD)][0]
        kinds = (*reading.options.kinds, *((name, "number") for name in doubtful))
        reading.warn(
            "mixed-columns",
            f"Read as text, and so not as features, since cells such as {quoted(words.texts[int(example)])} are "
            f"not plain numbers: {listed(doubtful)}. To read what numbers there are, use --kind COL=number.",
            option_fix("Read as numbers", kinds=kinds),
        )
    return is_numeric


def _spellings(cells: Cells, position: int, words: Words, sorts: Ints) -> tuple[Ints, pl.Series, Ints]:
    """A column's codes, the texts that they stand for, and each text's `Cell`."""
    own = words.compact()
    codes = np.full(cells.n_rows, -1, dtype=np.int32)
    codes[own.rows] = own.codes
    texts, sorts = own.texts, sorts[words.is_used()]
    values = cells.column(position)
    unspelled = np.flatnonzero((codes < 0) & ~np.isnan(values))
    if len(unspelled):
        levels, level_codes = np.unique(values[unspelled], return_inverse=True)
        known = {text: code for code, text in enumerate(texts)}
        new_codes = [known.setdefault(number_text(level), len(known)) for level in levels]
        codes[unspelled] = np.array(new_codes)[level_codes]
        texts = strings(list(known))
        sorts = np.append(sorts, np.full(len(known) - len(sorts), Cell.NUMBER))
    return codes, texts, sorts


def _columns(
    cells: Cells,
    names: list[str],
    is_used: Bools,
    labelled: dict[int, Labelled],
    spellings: dict[int, dict[float, str]],
) -> tuple[Column, ...]:
    columns: list[Column] = []
    n_numeric = 0
    has_header = any(cells.names)
    for position in np.flatnonzero(is_used).tolist():
        name = names[position]
        unit = cells.units[position] or unit_in(name)
        why = ON_TOP if position in cells.annotations else ""
        if has_header and not cells.names[position]:
            why = (why or UNNAMED) if columns else ROW_NAMES
        role = cells.roles.get(position)
        if text := labelled.get(position):
            slot = len(columns) - n_numeric
            columns.append(Column(name, text.kind, slot, role or "annotation", unit, text.labels, why=why))
        else:
            spelled = spellings.get(position, {})
            columns.append(Column(name, "number", n_numeric, role or "feature", unit, why=why, spellings=spelled))
            n_numeric += 1
        if position in cells.titles or position in cells.abouts:
            title, about = cells.titles.get(position, ""), cells.abouts.get(position, "")
            columns[-1] = replace(columns[-1], title=title, about=about)
    return tuple(columns)
