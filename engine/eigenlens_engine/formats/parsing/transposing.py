"""A table with its variables in rows, turned round."""

import numpy as np

from eigenlens_engine.core import limits
from eigenlens_engine.core.arrays import Bools
from eigenlens_engine.core.axis import known_unit
from eigenlens_engine.core.notices import counted, listed
from eigenlens_engine.formats import version_1
from eigenlens_engine.formats.guess.annotations import count_strangers, describes_variables, is_grouping
from eigenlens_engine.formats.guess.head import is_monotonic
from eigenlens_engine.formats.guess.words import vote
from eigenlens_engine.formats.parsing.cells import Cells, Words, words_of
from eigenlens_engine.formats.parsing.names import note_empty_columns
from eigenlens_engine.formats.parsing.spellings import Cell, sort_words
from eigenlens_engine.formats.reading import Reading, quoted

_DESCRIPTIONS = ("unit", "units")
_PROBED_ROWS = 500


def transposed(cells: Cells, n_annotation_rows: int, reading: Reading) -> Cells:
    """The first column gives the names, and the header becomes a column that names the samples."""
    limits.check_table(reading.name, len(cells.names), cells.n_rows)
    width = len(cells.names)
    words = cells.all_words()
    is_old = reading.options.as_version_1
    sorts = sort_words(words.texts, () if is_old else reading.options.missing_marks)
    is_word = (sorts[words.codes] == Cell.WORD) & (words.rows >= n_annotation_rows)
    is_text = np.bincount(words.columns[is_word], minlength=width) > cells.n_numbers()
    is_text |= describes_variables(cells.names, with_ids=not is_old)
    is_used = cells.is_filled()
    note_empty_columns(cells.names, is_used, reading)
    first = int(is_used.argmax())
    has_header = any(cells.names)
    corner = cells.names[first]
    has_names = is_text[first] or (version_1.heads_variables(corner) if is_old else vote(corner) > 0)
    axis = cells.column(first)[0 if is_old else n_annotation_rows :]
    has_names |= has_header and (not corner or is_monotonic(axis))
    names = cells.texts(first) if has_names else [""] * cells.n_rows
    named = first
    if has_names and not is_old:
        named, names = _best_names(cells, first, names, is_text, n_annotation_rows)
        numeric = np.flatnonzero(is_used & ~is_text & (np.arange(width) > first))[:100]
        some = cells.parts[0][n_annotation_rows:_PROBED_ROWS, numeric]
        is_text[numeric[: count_strangers([cells.names[at] for at in numeric], some)]] = True
    is_sample = is_used & ~is_text
    is_sample[first] &= not has_names
    # The names of a spectrum's points stay as they are written, so the axis's unit goes beside them.
    unit = known_unit(corner) if has_names and not is_text[first] and not is_old else ""
    units = [""] * n_annotation_rows + [unit] * (cells.n_rows - n_annotation_rows)
    described = []
    for column in np.flatnonzero(is_text & is_used & (np.arange(width) != named)).tolist():
        if cells.names[column].casefold() in _DESCRIPTIONS:
            units = cells.texts(column)
        else:
            described.append(quoted(cells.names[column] or f"column {column + 1}"))
    if described:
        text = f"{counted(len(described), 'column')} about the variables left out: {listed(described)}."
        reading.note("variable-descriptions", text)

    samples = np.flatnonzero(is_sample)
    lead = int(has_header)
    values = np.full((len(samples), lead + cells.n_rows), np.nan)
    start = lead
    for part in cells.parts:
        reading.report(None)
        values[:, start : start + len(part)] = part[:, samples].T
        start += len(part)
    cells.parts.clear()
    words = words.where(is_sample[words.columns])
    turned = [
        Words((np.cumsum(is_sample, dtype=np.int32) - 1)[words.columns], words.rows + lead, words.codes, words.texts)
    ]
    result = Cells(["sample"] * lead + names, [""] * lead + units, annotations=range(lead, lead + n_annotation_rows))
    if has_header:
        titles = [cells.names[column] for column in samples]
        turned.append(words_of(titles, 0))
        are_classes = is_grouping(titles) and not is_old
        result.declared[0] = "category" if are_classes else "text"
        result.names[0] = "class" if are_classes else "sample"
    result.add(reading.name, values, *turned)
    return result


def _best_names(cells: Cells, first: int, names: list[str], is_text: Bools, n_on_top: int) -> tuple[int, list[str]]:
    """The first column may only group the variables, and the next one name them."""
    named, on_top = first, names[:n_on_top]
    if first + 1 < len(is_text) and is_text[first + 1] and len(set(names)) < 0.7 * len(names):
        others = cells.texts(first + 1)
        if len(set(others)) > len(set(names)):
            named, names = first + 1, others
    # A row of classes often starts with the heading of the names below it.
    on_top = [own or other for own, other in zip(on_top, names, strict=False)]
    return named, [name if name and vote(name) < 1 else "class" for name in on_top] + names[n_on_top:]
