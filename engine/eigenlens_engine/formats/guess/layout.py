"""Where a file's names, units and numbers are. It is settled on the first rows, before the bulk is parsed."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from eigenlens_engine.core.arrays import Bools
from eigenlens_engine.core.errors import ReadError, SettingsError
from eigenlens_engine.core.notices import counted
from eigenlens_engine.formats import version_1
from eigenlens_engine.formats.guess.annotations import count_annotation_rows, is_grouping, labels_above
from eigenlens_engine.formats.guess.head import Head, is_monotonic
from eigenlens_engine.formats.guess.header import find_header, holds_units, usual_length
from eigenlens_engine.formats.guess.orientation import has_variables_in_rows
from eigenlens_engine.formats.guess.words import names_classes
from eigenlens_engine.formats.parsing.names import bare_unit, is_unit
from eigenlens_engine.formats.parsing.rows import Rows
from eigenlens_engine.formats.reading import Reading, option_fix, quoted

_MOST_DESCRIBING_ROWS = 5
_LIMITS = re.compile(
    r"(L?LO[DQR]|MDL|PQL|(?i:(lower |method )?(detection|reporting) limits?|limits? of \w+"
    r"|nachweisgrenze|bestimmungsgrenze))( ?\(.*\))?:?"
)


@dataclass(frozen=True, eq=False)
class Layout:
    names: list[str]  # as written, one a column; blank where there is none
    units: list[str]
    start: int  # the first row of data
    is_transposed: bool = False
    n_annotation_rows: int = 0
    above: Sequence[list[str]] = ()  # rows above the names that describe the samples

    @property
    def width(self) -> int:
        return len(self.names)


def detect_layout(rows: Rows, reading: Reading) -> Layout:
    if not rows.n_filled.any():
        raise ReadError(f"{reading.name} is empty. Save or export the table again.")
    skipped = int(np.argmax(rows.n_filled > 0))
    chosen = reading.options.header_row
    if chosen is not None and not 0 <= chosen <= len(rows):
        raise SettingsError(f"Row {chosen:,} cannot be the header: it is not among the first rows of {reading.name}.")
    offset = chosen - 1 if chosen else skipped
    whole, rows = rows, rows.part(offset)
    head = Head.of(rows)
    if chosen is None:
        header, start = _guess_header(head, offset, reading)
    elif chosen:
        header, start = 0, 0
    else:
        header, start = None, int(np.argmax(2 * head.n_filled > np.median(head.n_filled)))
    reading.settle(header_row=0 if header is None else offset + header + 1)
    start += header is not None
    numeric = head.numeric_columns(slice(start + (len(head) > start + 1), None))
    is_old, has_units = reading.options.as_version_1, reading.options.units_row
    if has_units is None:
        has_units = header is not None and start < len(head) and _is_units_row(head, start, numeric, is_old)
        has_units = has_units and (is_old or not _are_classes_of_curves(head, start, numeric))
    units = [bare_unit(text) for text in rows.row(start)] if has_units and start < len(head) else []
    if has_units and reading.options.units_row is None:
        text = f"Row {offset + start + 1} was read as units. If it is a sample, use --no-units-row."
        reading.note("units-row", text, option_fix("Read it as a sample", units_row=False))
    start += has_units
    length = usual_length(head, slice(start, None))
    names = [] if header is None else _names(rows.row(header), head, start, length, reading)
    width = max(len(names), length) if names else int(rows.lengths[start:][: len(head)].max(initial=0))
    if len(names) > len(units) == rows.lengths[header or 0] > 0:
        units = ["", *units]
    is_transposed = reading.options.transpose
    top = whole.part(0, offset + (start if header is None else header))
    above = version_1.geo_annotations(top, width) if is_old else labels_above(top, _padded(names, width))
    if is_transposed is None and is_old:
        is_transposed = version_1.has_variables_in_rows(head, header, start, reading)
    elif is_transposed is None:
        is_transposed = has_variables_in_rows(head, header, start, len(rows), reading, bool(above))
    if is_transposed and above and len(above) == np.count_nonzero(top.n_filled):
        reading.notices[:] = [notice for notice in reading.notices if notice.code != "title-rows"]
    if header is not None and not is_transposed and not reading.options.keep_footer:
        start = _first_sample(head, start, numeric, offset, reading)
    n_annotation_rows = reading.options.annotation_rows
    if n_annotation_rows is None:
        count = version_1.count_annotation_rows if is_old else count_annotation_rows
        n_annotation_rows = count(head, start) if is_transposed else 0
    reading.settle(units_row=has_units, transpose=is_transposed, annotation_rows=n_annotation_rows)
    return Layout(_padded(names, width), _padded(units, width), offset + start, is_transposed, n_annotation_rows, above)


def _guess_header(head: Head, offset: int, reading: Reading) -> tuple[int | None, int]:
    header, start = find_header(head, reading)
    if n_above := int(np.count_nonzero(head.n_filled[:start])):
        reading.note(
            "title-rows",
            f"{counted(n_above, 'row')} above the table left out, from {quoted(head.filled_texts(0)[0])}. "
            f"The table starts in row {offset + start + 1}; to change that, use Import options or --header-row.",
        )
    if header is None:
        number = offset + start + 1
        text = (
            f"Row {number} was read as a sample, since it holds numbers. If they are names, use --header-row {number}."
        )
        reading.note("no-header", text, option_fix("Read it as names", header_row=number))
    elif 2 * head.is_number[header].sum() > head.n_filled[header] and not head.is_word[header].any():
        text = f"The numbers in row {offset + header + 1} were read as names. If they are a sample, use --header-row 0."
        reading.note("numeric-header", text, option_fix("Read it as a sample", header_row=0))
    return header, start


def _first_sample(head: Head, start: int, numeric: Bools, offset: int, reading: Reading) -> int:
    """Below any rows that say more about the columns: a questionnaire's wording, or a laboratory's limits."""
    for row in range(start, min(start + _MOST_DESCRIBING_ROWS, len(head) - 2)):
        label = next(iter(head.filled_texts(row)), "")
        # Among numbers, a bare “LOD” is a sample's value.
        is_limits = _LIMITS.fullmatch(label) and not numeric[head.is_filled[row].argmax()]
        words = set(head.texts[row, head.is_word[row] & numeric])
        is_wording = not head.is_number[row].any() and len(words) > max(numeric.sum() / 2, 1)
        if not is_limits and not is_wording:
            break
        text = f"Row {offset + row + 1}, from {quoted(label)}, was left out: it describes the columns."
        fix = option_fix("Keep as a sample", keep_footer=True)
        reading.note("describing-row", f"{text} To keep such rows, use --keep-footer.", fix)
        start = row + 1
    return start


def _is_units_row(head: Head, row: int, numeric: Bools, is_old: bool) -> bool:
    if holds_units(head, row, numeric) and head.is_number[row].sum() < head.is_word[row].sum():
        return True
    is_spanning = head.is_filled[row, numeric].all() or (not is_old and head.n_filled[row] > 1)
    if set(head.filled_texts(row)) <= {"-", "–", "—", "[-]", "(-)"} and is_spanning:
        return bool(numeric.any()) and not np.isin(head.texts[row + 1 :, numeric], ["-", "–", "—"]).all(axis=1).any()
    # Units that are not known by name still show by their place: words over numbers, and nothing over the labels.
    n_words = head.is_word[row, numeric].sum()
    is_all_words = n_words > 0 and not head.is_number[row].any()
    is_unnamed = not head.is_word[row, ~numeric].any()
    return bool(is_all_words and is_unnamed and (n_words > 1 or head.is_filled[row + 1 :, ~numeric].any()))


def _are_classes_of_curves(head: Head, row: int, numeric: Bools) -> bool:
    """Beside an axis every column holds numbers, so its place does not tell a row of classes from one of units."""
    labels = head.filled_texts(row)[1:]
    is_axis = numeric[0] and is_monotonic(head.values[row + 1 :, 0])
    is_sorting = names_classes(head.texts[row, 0]) or (is_axis and is_grouping(labels))
    return bool(is_sorting and numeric[0] and 2 * sum(map(is_unit, labels)) <= len(labels))


def _names(cells: list[str], head: Head, start: int, length: int, reading: Reading) -> list[str]:
    if cells[0] == "#" and len(cells) == length + 1:
        cells = cells[1:]
    elif cells[0].startswith("# ") and not cells[0].startswith("# of"):
        cells = [cells[0][2:], *cells[1:]]
    if len(cells) != length - 1:
        return cells
    body = start + np.flatnonzero(head.lengths[start:] == length)
    if head.ends_blank[body].all():
        return cells
    if not cells[0] or len(set(head.texts[body, 0])) < len(body):
        reading.warn("short-header", "The header is one name short, so the last column has no name. Check the names.")
        return cells
    reading.note("short-header", "The header is one name short, as R writes it, so the first column names the rows.")
    return ["", *cells]


def _padded(texts: list[str], width: int) -> list[str]:
    return texts[:width] + [""] * (width - len(texts))
