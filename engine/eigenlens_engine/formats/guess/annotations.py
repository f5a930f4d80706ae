"""With variables in rows: the rows that describe the samples, and the columns that describe the variables."""

import re
from collections.abc import Sequence

import numpy as np

from eigenlens_engine.core.arrays import Bools, Floats
from eigenlens_engine.formats.guess.head import Head
from eigenlens_engine.formats.guess.sizes import likeness
from eigenlens_engine.formats.guess.words import names_classes, names_rows
from eigenlens_engine.formats.parsing.rows import Rows

_MOST_ROWS = 30
_MOST_CODES = 12
_DESCRIPTION = re.compile(r"taxonomy|description|entrez.*", re.IGNORECASE)
# These count only together: alone, “start” is a time point and “RT” a temperature.
_COORDINATES = (("chr", "start", "end", "length", "strand"), ("mz", "m/z", "rt", "retention time"))


def is_grouping(labels: Sequence[str]) -> bool:
    """One word all along a row is more likely a sample that was “lost” or “broken”."""
    return 2 <= len(set(labels)) <= 0.7 * len(labels) and sum(map(bool, labels)) >= 0.9 * len(labels)


def describes_variables(names: Sequence[str], with_ids: bool = True) -> Bools:
    """The columns that are no samples even if they hold numbers."""
    folded = [name.casefold().removeprefix("row ") for name in names]
    is_description = np.array([bool(_DESCRIPTION.fullmatch(name)) for name in folded])
    for together in _COORDINATES:
        is_one = np.array([name in together for name in folded])
        is_description |= is_one & (2 * is_one.sum() >= len(together))
    is_id = np.array([with_ids and names_rows(name) for name in names])
    return is_description | (is_id & (2 * is_id.sum() < len(names)))


def count_strangers(names: Sequence[str], values: Floats) -> int:
    """The first columns, if neither their names nor their values go with the samples', as a mass or a length."""
    count = next((at for at, name in enumerate(names) if any(map(str.isdigit, name))), len(names))
    if not count or len(values) < _MOST_ROWS or len(names) < 2 * count + 2:
        return 0
    usual = np.nan_to_num(values[:, count:]).mean(axis=1)
    bar = np.median([likeness(column, usual) for column in values.T[count : count + 10]]) - 0.5
    # A blank is unlike the samples too, but is mostly one value.
    is_strange = [likeness(own, usual) < bar and 2 * len(set(own)) > len(own) for own in values.T[:count]]
    return max((at + 1 for at in range(count) if is_strange[at]), default=0)


def labels_above(above: Rows, titles: Sequence[str]) -> list[list[str]]:
    """Rows of classes just above the samples' names. A merged cell leaves its class over the first of them alone."""
    found: list[list[str]] = []
    for row in range(len(above))[:-_MOST_ROWS:-1]:
        name, *labels = (above.row(row) + [""] * len(titles))[: max(len(titles), 1)]
        lead = next((at for at, label in enumerate(labels) if label), len(labels))
        for at in range(lead + 1, len(labels)):
            labels[at] = labels[at] or labels[at - 1]
        if above.lengths[row] < len(titles) or not is_grouping(labels[lead:]) or 2 * lead > len(labels):
            break
        found.insert(0, [name or "class", *labels])
    return found


def count_annotation_rows(head: Head, start: int) -> int:
    """Down to the last row of labels or codes, or the last that leaves the variables' descriptions empty."""
    rows = start + np.flatnonzero(head.n_filled[start:] > 0)
    if not len(rows):
        return 0
    first = head.is_filled[rows].any(axis=0).argmax()
    numeric = head.numeric_columns(rows[len(rows) // 2 :])
    numeric[first] = False
    top = rows[: min(_MOST_ROWS, len(rows) // 2)]
    has_words = head.is_word[top][:, numeric].sum(axis=1)
    is_labels = has_words > np.maximum(head.is_number[top][:, numeric].sum(axis=1), 0.3 * numeric.sum())
    count = int(np.flatnonzero(is_labels)[-1]) + 1 if is_labels.any() else 0
    # Measurements above a row of labels show that the file does not keep its annotations on top.
    if np.nansum(head.values[top[:count]][:, numeric] % 1):
        count = 0
    while count < len(top) and _holds_codes(head.texts[top[count], first], head.values[rows[count:]][:, numeric]):
        count += 1
    descriptions = ~numeric & head.is_filled[rows].any(axis=0)
    descriptions[first] = False
    is_described = head.is_filled[rows][:, descriptions].sum(axis=1) > 0
    undescribed = int(is_described.argmax())
    if max(count, 1) <= undescribed <= len(top) and is_described[undescribed:].mean() > 0.9:
        return undescribed
    return count


def _holds_codes(name: str, values: Floats) -> bool:
    """Whether the first row is a few repeated whole numbers, as hardly any row below is."""
    own = values[0]
    levels, counts = np.unique(own, return_counts=True)
    if np.any(own % 1 != 0) or not 2 <= len(levels) <= min(_MOST_CODES, 0.7 * len(own)):
        return False
    if names_classes(name):
        return True
    few = np.count_nonzero(np.diff(np.sort(values[1:]), axis=1) > 0, axis=1) < len(levels) + 1
    is_sorted = np.count_nonzero(np.diff(own)) == len(levels) - 1
    is_apart = is_sorted or np.mean(values[1:] % 1 > 0) > 0.5
    return bool(is_apart and counts.min() > 1 and few.mean() < 0.1 and np.abs(levels).max() <= _MOST_CODES)
