"""How the first release told which way round a table is. Its projects do not store that, so this must not change."""

import re

import numpy as np

from eigenlens_engine.core.arrays import Bools
from eigenlens_engine.formats.guess.annotations import describes_variables
from eigenlens_engine.formats.guess.head import Head, is_monotonic
from eigenlens_engine.formats.parsing.rows import Rows
from eigenlens_engine.formats.reading import Reading, option_fix, quoted

_MOST_ANNOTATION_ROWS = 30
_VARIABLES = re.compile(
    r"#?(gene|probe(?=s?[ _.]?id)|probeset|transcript|metabolite|analyte|feature|variable|parameter"
    r"|element|otu|asv|taxon|id_ref"
    r"|wave ?(length|number)|raman shift|m/z)s?([ _.]?(id|name|symbol))?( ?[(\[].*)?",
    re.IGNORECASE,
)
_AXIS = re.compile(r"nm|1/cm|cm\^?(-1|⁻¹)|ppm|ev|(2|two)[ -]?(theta|θ)( ?[(\[].*)?", re.IGNORECASE)
_FEWEST_POINTS = 50  # of a spectrum; fewer rows of “ppm” are a calibration
_ACCESSION = re.compile(r"ENS[A-Z]*[GT]\d{11}(\.\d+)?|\d+(_[a-z])?_at|ILMN_\d+|cg\d{8}|(?i:otu|asv)_?\d+")
_CLASS = re.compile(r"(class|label|group)s?", re.IGNORECASE)
_GEO_ROWS = r"^!Sample_(title|source_name|characteristics)"
_ELEMENT = re.compile(
    r"(Li|Be|Na|Mg|Al|Si|Cl|Ca|Sc|Ti|Cr|Mn|Fe|Co|Ni|Cu|Zn|Ga|As|Se|Br|Rb|Sr|Zr|Nb|Mo|Ag|Cd|Sn|Sb|Cs|Ba|La|Ce|Hg|Pb|Th)"
    r"(\d?O\d?)?\b"
)


def has_variables_in_rows(head: Head, header: int | None, start: int, reading: Reading) -> bool:
    rows = start + np.flatnonzero(head.n_filled[start:] > 0)
    numeric = head.numeric_columns(rows)
    if header is None or len(rows) < 3 or numeric.sum() < 3:
        return False
    first = int(head.is_filled[rows].any(axis=0).argmax())
    names = head.texts[rows, first]
    is_description = describes_variables(head.texts[header].tolist(), with_ids=False)
    numeric &= ~is_description
    if len(set(names)) < 0.9 * len(names) or numeric.sum() < 3:
        return False
    is_one_block = numeric[np.argmax(numeric) : len(numeric) - np.argmax(numeric[::-1])].all()
    is_text = (head.is_word[rows].mean(axis=0) > 0.5) & ~is_description
    is_matrix = is_one_block and not is_text[np.argmax(numeric) :].any()
    if is_matrix and (reason := _evidence(head, header, start, numeric, first)):
        text = f"Each row was read as a variable and each column as a sample, since {reason}."
        fix = option_fix("Read rows as samples", transpose=False)
        reading.note("transposed", f"{text} If the rows are the samples, use --no-transpose.", fix)
        return True
    return False


def heads_variables(corner: str) -> bool:
    return bool(_VARIABLES.fullmatch(corner))


def count_annotation_rows(head: Head, start: int) -> int:
    """Down to the last row of labels, or the last that leaves the variables' descriptions empty."""
    rows = start + np.flatnonzero(head.n_filled[start:] > 0)
    if not len(rows):
        return 0
    numeric = head.numeric_columns(rows)
    top = rows[: min(_MOST_ANNOTATION_ROWS, len(rows) // 2)]
    labelled = np.flatnonzero([_holds_labels(head, row, numeric) for row in top])
    count = int(labelled[-1]) + 1 if len(labelled) else 0
    # Measurements above a row of labels show that the file does not keep its annotations on top.
    values = head.values[top[:count]][:, numeric]
    descriptions = ~numeric & head.is_filled[rows].any(axis=0)
    descriptions[head.is_filled[rows].any(axis=0).argmax()] = False
    is_described = head.is_filled[rows][:, descriptions].sum(axis=1) > 0
    undescribed = int(is_described.argmax())
    if undescribed <= len(top) and undescribed >= max(count, 1) and is_described[undescribed:].mean() > 0.9:
        return undescribed
    return count if np.all(np.isnan(values) | (values == np.round(values))) else 0


def _evidence(head: Head, header: int, start: int, numeric: Bools, first: int) -> str:
    for row in range(start, min(start + _MOST_ANNOTATION_ROWS, len(head) - 2)):
        labels = head.filled_texts(row, numeric)
        is_named = head.is_word[row, first] and not numeric[first]
        is_whole = len(labels) == numeric.sum() and (row == start or len(labels) >= 4)
        # One word all along a later row is more likely a sample that was “lost” or “broken”.
        n_least = 1 if row > start and not head.is_filled[row, first + 1] else 2
        is_grouping = n_least <= len(set(labels)) <= 0.7 * len(labels)
        if is_named and is_whole and is_grouping and _holds_labels(head, row, numeric):
            return f"the row {quoted(head.texts[row, first])} holds labels"
    return _what_rows_are_called(head, header, start, numeric, first)


def _what_rows_are_called(head: Head, header: int, start: int, numeric: Bools, first: int) -> str:
    corner = head.texts[header, first]
    measured = numeric.copy()
    measured[first] = False
    if measured.sum() >= 3 and _columns_share_a_scale(head, start, measured):
        values = head.values[start:, first][head.is_number[start:, first]]
        is_axis = len(values) >= _FEWEST_POINTS and is_monotonic(values) and _AXIS.fullmatch(corner)
        # Fractions in no order are measurements, whatever they are called, unless they are masses.
        is_measured = np.any(values % 1) and not is_monotonic(values) and corner.casefold() != "m/z"
        if is_axis or (heads_variables(corner) and not is_measured):
            return f"the first column is called {quoted(corner)}"
        accessions = list(filter(_ACCESSION.fullmatch, head.texts[start:, first]))
        if 2 * len(accessions) > len(head) - start:
            return f"the rows have names such as {quoted(accessions[0])}"
    elements = {match[1] for name in head.texts[start:, first] if (match := _ELEMENT.match(name))}
    n_rows = np.count_nonzero(head.n_filled[start:])
    if len(elements) >= max(5, 0.3 * n_rows):
        return "the rows are named after chemical elements"
    return ""


def _holds_labels(head: Head, row: int, numeric: Bools) -> bool:
    if _CLASS.fullmatch(head.texts[row, 0]) and all(map(str.isdigit, head.filled_texts(row, numeric))):
        return head.texts[row, 0] not in head.texts[row + 1 :, 0]
    return bool(head.is_word[row, numeric].sum() > max(head.is_number[row, numeric].sum(), 0.3 * numeric.sum()))


def _spreads(head: Head, start: int, columns: Bools) -> tuple[float, float]:
    """How far the rows, and how far the columns, differ in size: standard deviations, in powers of ten."""
    values = np.ma.masked_invalid(np.abs(head.values[start:, columns]))
    sizes = np.ma.log10(values)
    if sizes.count() == 0:
        return 0.0, 0.0
    return float(sizes.mean(axis=1).std()), float(sizes.mean(axis=0).std())


def _columns_share_a_scale(head: Head, start: int, columns: Bools) -> bool:
    of_rows, of_columns = _spreads(head, start, columns)
    return of_columns < max(0.3, of_rows / 2)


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
