"""Whether a table has its variables in rows, and which rows on top then describe the samples."""

import re
from collections.abc import Sequence

import numpy as np

from eigenlens_engine.core.arrays import Bools
from eigenlens_engine.formats.guess.head import Head, is_monotonic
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
_DESCRIPTION = re.compile(r"taxonomy|description|entrez.*", re.IGNORECASE)
# These count only together: alone, “start” is a time point and “RT” a temperature.
_COORDINATES = (("chr", "start", "end", "length", "strand"), ("mz", "m/z", "rt", "retention time"))
_CLASS = re.compile(r"(class|label|group)s?", re.IGNORECASE)
_SAMPLE = re.compile(
    r"(s|sample|gsm|patient|subject|mouse|ctrl|control|treat(ed|ment)?|wt|ko|qc|.*rep)[ _.-]?(\d+|(?<=[ _.-])[a-z])",
    re.IGNORECASE,
)
_ELEMENT = re.compile(
    r"(Li|Be|Na|Mg|Al|Si|Cl|Ca|Sc|Ti|Cr|Mn|Fe|Co|Ni|Cu|Zn|Ga|As|Se|Br|Rb|Sr|Zr|Nb|Mo|Ag|Cd|Sn|Sb|Cs|Ba|La|Ce|Hg|Pb|Th)"
    r"(\d?O\d?)?\b"
)


def has_variables_in_rows(head: Head, header: int | None, start: int, reading: Reading) -> bool:
    """The user's choice, or else a guess with a notice. `start` is the first row below the names and units."""
    if reading.options.transpose is not None:
        return reading.options.transpose
    rows = start + np.flatnonzero(head.n_filled[start:] > 0)
    numeric = head.numeric_columns(rows)
    if header is None or len(rows) < 3 or numeric.sum() < 3:
        return False
    first = int(head.is_filled[rows].any(axis=0).argmax())
    names = head.texts[rows, first]
    is_description = describes_variables(head.texts[header].tolist())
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
    titles = head.filled_texts(header, numeric)
    look_like_samples = sum(bool(_SAMPLE.fullmatch(title)) for title in titles) > 0.8 * len(titles)
    if is_matrix:
        is_doubtful = look_like_samples or _rows_differ_in_scale(head, start, numeric)
    else:
        is_doubtful = bool(_what_rows_are_called(head, header, start, numeric, first))
    if is_doubtful and not numeric[first]:
        text = f"Each row was read as a sample, but columns such as {quoted(head.texts[header, numeric][0])} may be the"
        fix = option_fix("Read columns as samples", transpose=True)
        reading.warn("maybe-transposed", f"{text} samples. If they are, use --transpose.", fix)
    return False


def heads_variables(corner: str) -> bool:
    return bool(_VARIABLES.fullmatch(corner))


def describes_variables(names: Sequence[str]) -> Bools:
    """The columns that, with variables in rows, are no samples even if they hold numbers."""
    folded = [name.casefold().removeprefix("row ") for name in names]
    is_description = np.array([bool(_DESCRIPTION.fullmatch(name)) for name in folded])
    for together in _COORDINATES:
        is_one = np.array([name in together for name in folded])
        is_description |= is_one & (2 * is_one.sum() >= len(together))
    return is_description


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


def _rows_differ_in_scale(head: Head, start: int, columns: Bools) -> bool:
    of_rows, of_columns = _spreads(head, start, columns)
    return of_rows > max(0.7, 5 * of_columns)
