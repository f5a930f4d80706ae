"""Notes and totals below a table."""

import re

import numpy as np

from eigenlens_engine.readers.head import Head
from eigenlens_engine.readers.rows import Rows

MOST_ROWS = 60
SUBTOTAL = r"(?i)^(sub[- ]?total|zwischensumme|sous-total)"

_SUMMARY = re.compile(
    r"((grand|column|overall|sub) ?)?(totals?|totale|totaal|sum|summe|suma|somme|gesamt|mean|average|avg|mittelwert"
    r"|moyenne|promedio|median)( ?\(.*\)| of .*| all)?[.:]?",
    re.IGNORECASE,
)
# These count only beside a total or a mean: alone, SD is South Dakota and Max a patient.
_SPREAD = re.compile(
    r"(s\.?d|std?\.? ?(dev|err(or)?)?|standard (deviation|error)|sem?|%? ?(cv|rsd) ?%?|var(iance)?|min(imum)?"
    r"|max(imum)?|range|count|n)[.:]?",
    re.IGNORECASE,
)
_PROSE = re.compile(r"^[#*†`(]|^(notes?|sources?|end)\b|[:=©]|\S+ \S+ \S+", re.IGNORECASE)


def count_footer_rows(rows: Rows, width: int) -> int:
    """How many of the last rows, empty ones included, are not samples."""
    end = len(rows) - int(np.argmax(rows.n_filled[::-1] > 0)) if rows.n_filled.any() else 0
    tail = Head.of(rows.part(max(end - 2 * MOST_ROWS, 0), end))
    with_numbers = np.flatnonzero(tail.is_number.any(axis=1))
    numeric = tail.numeric_columns(with_numbers)
    if not numeric.any():
        return 0
    usual = np.median(tail.n_filled[with_numbers])
    labels = [next(iter(tail.filled_texts(row)), "") for row in range(len(tail))]
    has_summary = any(map(_SUMMARY.fullmatch, labels[-MOST_ROWS:]))

    def is_footer(row: int) -> bool:
        label = labels[row]
        if not label or not tail.is_word[row, tail.is_filled[row].argmax()]:
            return not label or label.startswith(("---", "***"))
        if _SUMMARY.fullmatch(label) or (has_summary and _SPREAD.fullmatch(label)):
            return labels.count(label) == 1
        is_set_apart = not tail.n_filled[max(row - 8, 0) : row].all()
        is_sparse = tail.n_filled[row] <= max(usual / 2, 1)
        if tail.is_number[row, numeric].any():
            return bool(is_sparse and label.endswith(":"))
        # A sample with a name and no values is like the names above it, in the column where they are.
        is_misplaced = tail.is_word[row, numeric].any() or tail.lengths[row] != width
        is_prose = _PROSE.search(label) and not all(map(_PROSE.search, labels[: max(row // 2, 1)]))
        if is_sparse or tail.lengths[row] != width:
            return bool(is_set_apart or is_misplaced or is_prose)
        return bool(is_misplaced and (is_set_apart or is_prose))

    row = len(tail)
    while row > max(len(tail) - MOST_ROWS, 1) and is_footer(row - 1):
        row -= 1
    return len(rows) - end + len(tail) - row
