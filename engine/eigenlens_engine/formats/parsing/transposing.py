"""A table with its variables in rows, turned round."""

import numpy as np

from eigenlens_engine.core import limits
from eigenlens_engine.core.notices import counted, listed
from eigenlens_engine.formats.guess.head import is_monotonic
from eigenlens_engine.formats.guess.orientation import describes_variables, heads_variables
from eigenlens_engine.formats.parsing.cells import Cells, Words, words_of
from eigenlens_engine.formats.parsing.names import note_empty_columns
from eigenlens_engine.formats.parsing.rows import Rows
from eigenlens_engine.formats.parsing.spellings import Cell, sort_words
from eigenlens_engine.formats.reading import Reading, quoted

_DESCRIPTIONS = ("unit", "units")
_GEO_ROWS = r"^!Sample_(title|source_name|characteristics)"


def transposed(cells: Cells, n_annotation_rows: int, reading: Reading) -> Cells:
    """The first column gives the names, and the header becomes a column that names the samples."""
    limits.check_table(reading.name, len(cells.names), cells.n_rows)
    width = len(cells.names)
    words = cells.all_words()
    is_word = (sort_words(words.texts)[words.codes] == Cell.WORD) & (words.rows >= n_annotation_rows)
    is_text = np.bincount(words.columns[is_word], minlength=width) > cells.n_numbers()
    is_text |= describes_variables(cells.names)
    is_used = cells.is_filled()
    note_empty_columns(cells.names, is_used, reading)
    first = int(is_used.argmax())
    has_header = any(cells.names)
    corner = cells.names[first]
    has_names = is_text[first] or heads_variables(corner)
    has_names |= has_header and (not corner or is_monotonic(cells.column(first)))
    names = cells.texts(first) if has_names else [""] * cells.n_rows
    is_sample = is_used & ~is_text
    is_sample[first] &= not has_names
    units = [""] * cells.n_rows
    described = []
    for column in (np.flatnonzero(is_text[first + 1 :]) + first + 1).tolist():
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
        turned.append(words_of([cells.names[column] for column in samples], 0))
        result.declared[0] = "text"
    result.add(reading.name, values, *turned)
    return result


def geo_annotations(above: Rows, width: int) -> list[list[str]]:
    """A GEO series matrix keeps its samples' groups above the header, in cells such as “tissue: liver”."""
    firsts = above.cells.gather(above.starts[:-1])
    annotations = []
    for row in np.flatnonzero(firsts.str.contains(_GEO_ROWS).to_numpy() & (above.lengths == width)).tolist():
        name, *values = above.row(row)
        key = next(filter(None, values), "").partition(": ")[0]
        if "characteristics" in name and all(value.startswith(f"{key}: ") for value in values if value):
            name, values = key, [value.removeprefix(f"{key}: ") for value in values]
        annotations.append([name.removeprefix("!Sample_"), *values])
    return annotations
