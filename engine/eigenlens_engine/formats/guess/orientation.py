"""Whether a table has its variables in rows. Each sign has a weight, and a close result is a question."""

import re
from collections import Counter
from collections.abc import Generator, Iterator, Sequence

import numpy as np

from eigenlens_engine.core.arrays import Bools, Floats, Ints
from eigenlens_engine.core.axis import known_unit
from eigenlens_engine.formats.guess.annotations import count_annotation_rows, describes_variables, is_grouping
from eigenlens_engine.formats.guess.head import Head, is_monotonic
from eigenlens_engine.formats.guess.sizes import explained, likeness
from eigenlens_engine.formats.guess.words import names_classes, vote
from eigenlens_engine.formats.parsing.names import is_unit, unit_in
from eigenlens_engine.formats.reading import Reading, option_fix, quoted

_NEEDED = 2.7  # most tables have their samples in rows, so no weak sign turns one on its own
_CLOSE = 1.3
_STRONG = 2.0  # such a sign is worth a question even if it is outvoted
_NAMES_LOOKED_AT = 200
_FEWEST_POINTS = 50  # of a spectrum; fewer rows of “ppm” are a calibration
_NUMBERED = re.compile(r"(.*?)[ _.-]*(\d+|(?<=[ _.-])[A-Za-z])")

Sign = tuple[float, str]  # positive for variables in rows, with the reason


def has_variables_in_rows(
    head: Head, header: int | None, start: int, n_rows: int, reading: Reading, has_groups: bool = False
) -> bool:
    """`start` is the first row below the names and units, and the table has `n_rows` at least."""
    rows = start + np.flatnonzero(head.n_filled[start:] > 0)
    if header is None or len(rows) < 3 or not (signs := list(_signs(head, header, rows, n_rows))):
        return False
    signs.append((1.5 * has_groups, "a row above the names sorts the columns into groups"))
    total, reason = sum(weight for weight, _ in signs) - _NEEDED, max(signs)[1]
    if total > 0:
        text = f"Each row was read as a variable and each column as a sample, since {reason}."
        tell = reading.ask if total < _CLOSE / 2 else reading.note
        fix = option_fix("Read rows as samples", transpose=False)
        tell("transposed", f"{text} If the rows are the samples, use --no-transpose.", fix)
    elif total > -_CLOSE or (max(signs)[0] >= _STRONG and total > -4 * _CLOSE):
        text = f"Each row was read as a sample, but the columns may be the samples, since {reason}."
        fix = option_fix("Read columns as samples", transpose=True)
        reading.ask("maybe-transposed", f"{text} If they are, use --transpose.", fix)
    return total > 0


def _signs(head: Head, header: int, rows: Ints, n_rows: int) -> Iterator[Sign]:
    top, rows = np.split(rows, [count_annotation_rows(head, int(rows[0]))])
    titles, is_used = head.texts[header], head.is_filled[rows].sum(axis=0) > 0
    is_text, first = head.is_word[rows].sum(axis=0) > head.is_number[rows].sum(axis=0), int(is_used.argmax())
    measured = head.numeric_columns(rows) & ~describes_variables(titles.tolist())
    measured[first] = False
    if measured.sum() < 2:
        return
    leading = np.flatnonzero(is_used[: measured.argmax()])
    named = max(leading, key=lambda at: min(len(set(head.texts[rows, at])), 0.9 * len(rows)))
    corner, names, values = titles[named], head.texts[rows, named].tolist(), head.values[rows][:, measured]
    if len(set(names)) < 0.7 * len(names):
        return
    labelled = [row for row in top if _sorts_samples(head, row, first, measured)]
    if labelled:
        yield 7, f"the row {quoted(head.texts[labelled[0], first] or str(labelled[0] + 1))} holds labels"
    yield from _of_sizes(values[:: len(values) // 300 + 1], n_rows / max(head.lengths[header], 1))
    yield from _of_titles(titles[measured].tolist(), head.values[header, measured])
    if is_text[named]:
        yield from _of_names(names[:_NAMES_LOOKED_AT])
    elif not (yield from _of_numbers(corner, head.values[rows, named], values)):
        yield -5 + 3 * bool(labelled), ""
    # Over a row of labels, “Sample” heads the names to its right.
    yield 4 * max(vote(corner), 0 if labelled else -1), f"the first column is called {quoted(corner)}"
    for at in np.flatnonzero(is_text & (np.arange(len(titles)) != named) & ~describes_variables(titles.tolist())):
        labels = head.texts[rows, at].tolist()
        if 2 * sum(is_unit(label) and label != "M" for label in labels) > len(labels) and len(set(labels)) > 1:
            yield 3, f"{quoted(titles[at])} gives each row a unit"
        elif len(set(labels)) <= min(len(labels) / 2, 12) and all(labels) and not vote(titles[at]) > 0:
            yield -1.5, ""  # it may be the samples' class
            break
    if described := titles[describes_variables(titles.tolist(), with_ids=False) & ~is_text].tolist():
        yield 1, f"{quoted(described[0])} describes variables"
    is_blank = ~head.is_filled[rows][:, measured].any(axis=1)
    if is_blank.sum() > max(0.1 * len(rows), 2) and np.mean(np.isnan(values[~is_blank])) > 0.2:
        yield 1.5, "the rows are a list of what was looked for, some of it never found"
    if measured.sum() < 3:
        yield -2, ""


def _sorts_samples(head: Head, row: int, first: int, measured: Bools) -> bool:
    if np.nansum(head.values[row, measured] % 1):
        return False
    return names_classes(head.texts[row, first]) or is_grouping(head.texts[row, measured].tolist())


def _of_sizes(values: Floats, tallness: float) -> Iterator[Sign]:
    """Answers on one scale are alike in every direction, and say nothing."""
    if len(np.unique(values[~np.isnan(values)])) <= 11:
        yield -1, ""
        return
    by_row, by_column = (explained(values.ravel(), places.ravel()) for places in np.indices(values.shape))
    noise = 0.1 + 6 / values.size
    weight = float(np.clip(np.log((by_row + noise) / (by_column + noise)), -3, 1.9))
    yield weight, "the values are of like size along each row"
    if weight > 1 and tallness > 30 and len(values) >= 150:
        yield 0.7, "the table is far longer than wide"
    if tallness < 0.5:
        yield -1, ""


def _of_titles(titles: list[str], numbers: Floats) -> Iterator[Sign]:
    example = f"the columns have names such as {quoted(titles[0])}"
    if not np.isnan(numbers).any():
        # Years, times or wavelengths, unless they only count the columns.
        yield -3 * (is_monotonic(numbers) and numbers[0] not in (0, 1)), ""
    elif 2 * sum(bool(unit_in(title)) for title in titles) > len(titles):
        yield -2, ""
    elif is_grouping(titles):
        yield 2, f"the name {quoted(titles[0])} heads several columns"
    else:
        yield _like_samples(titles), example


def _of_names(names: list[str]) -> Iterator[Sign]:
    example = f"the rows have names such as {quoted(names[0])}"
    if 2 * sum(bool(unit_in(name)) and is_unit(unit_in(name)) for name in names) > len(names):
        yield 2.5, example
    elif 2 * sum(bool(re.fullmatch(r"ENS[A-Z]+\d{11}.*|\w+_at|ILMN_\d+|cg\d{8}", name)) for name in names) > len(names):
        yield 4, example
    else:
        weight = _like_samples(names)
        yield -weight if abs(weight) > 1 else -weight / 2, example


def _like_samples(names: Sequence[str]) -> float:
    """Samples have codes, often a group's name with a number. Variables have words, or are x1, x2 and so on."""
    stems = Counter(match[1] for name in names if (match := _NUMBERED.fullmatch(name)))
    if stems.total() < 0.6 * len(names):
        if sum(any(map(str.isdigit, name)) for name in names) <= 0.8 * len(names):
            return -0.5
        # Such as 9hr_early: the levels of a few factors, joined.
        parts = [part for name in names for part in re.split(r"[ _-]", name)]
        return 1.5 if len(parts) >= 2 * len(names) > 2 * len(set(parts)) else 0.7
    commonest = stems.most_common(1)[0][0]
    if voted := vote(commonest) or -(commonest in ("S", "s")):
        return -2.0 * voted
    return 1.0 if len(stems) > 1 and max(map(len, stems)) > 1 else 0.0


def _of_numbers(corner: str, numbers: Floats, values: Floats) -> Generator[Sign, None, bool]:
    """Returns whether the first column's numbers can be names at all: an axis, masses or ids."""
    if len(numbers) >= _FEWEST_POINTS and is_monotonic(numbers):
        if known_unit(corner) not in ("", "min") or re.match(r"(?i)(2|two)[ -]?(theta|θ)", corner):
            yield 4.5, f"the first column is called {quoted(corner)}"
        elif re.search(r"(?i)time|date|year|day|depth|^t\b", corner):
            yield -2, ""
        is_smooth = likeness(values[1:, 0], values[:-1, 0]) > 0.9
        yield 1.0 * (is_smooth and numbers[0] not in (0, 1)), "the columns are curves along the first"
        return True
    return vote(corner) > 0 and (is_monotonic(numbers) or not np.any(numbers % 1) or corner.casefold() == "m/z")
