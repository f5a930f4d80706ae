"""The files of SPSS, Stata and SAS."""

from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
import pyreadstat

from eigenlens_engine.core import limits
from eigenlens_engine.core.dataset import number_text
from eigenlens_engine.core.notices import counted, listed
from eigenlens_engine.formats.known import SNIFFED_BYTES, format_of
from eigenlens_engine.formats.reading import Reading, quoted
from eigenlens_engine.formats.workspaces.variables import Table, Vector

_READERS = {
    "spss": pyreadstat.read_sav,
    "stata": pyreadstat.read_dta,
    "sas": pyreadstat.read_sas7bdat,
    "xport": pyreadstat.read_xport,
}
_FEWEST_QUESTIONS = 3


def load(path: Path, reading: Reading) -> Table:
    with path.open("rb") as file:
        key = format_of(file.read(SNIFFED_BYTES)).key

        def read(**choices: Any) -> Any:
            file.seek(0)
            return _READERS[key](file, output_format="dict", encoding=reading.options.encoding, **choices)

        about = read(metadataonly=True)[1]
        # The library holds each cell as an object, as that for workbooks does.
        limits.check_table(reading.name, about.number_rows or 0, about.number_columns, limits.MOST_SHEET_CELLS)
        most = limits.MOST_SHEET_CELLS // max(about.number_columns, 1) + 1
        columns, about = read(row_limit=most, **({"user_missing": True} if key == "spss" else {}))
    limits.check_table(reading.name, about.number_rows, about.number_columns, limits.MOST_SHEET_CELLS)
    vectors = [_vector(name, values, about.column_names_to_labels[name] or "") for name, values in columns.items()]
    lost = {each.name: _blank(each, about.missing_ranges.get(each.name, ())) for each in vectors}
    if names := [quoted(name) for name, count in lost.items() if count]:
        cells = counted(sum(lost.values()), "cell")
        reading.note("missing-codes", f"{cells} with a code that the file declares missing, in {listed(names)}.")
    _apply_labels(vectors, about.variable_value_labels, reading)
    return Table(vectors)


def _vector(name: str, values: list[Any], label: str) -> Vector:
    if all(value is None or isinstance(value, int | float) for value in values):
        return Vector(name, np.array(values, dtype=np.float64), label=label)
    return Vector(name, texts=["" if value is None or value != value else str(value) for value in values], label=label)


def _blank(vector: Vector, ranges: list[dict[str, Any]]) -> int:
    if vector.numbers is None:
        codes = {each["lo"] for each in ranges}
        count = sum(text in codes for text in vector.texts)
        vector.texts = ["" if text in codes else text for text in vector.texts]
        return count
    is_missing = np.zeros(len(vector), dtype=bool)
    for each in ranges:
        is_missing |= (vector.numbers >= each["lo"]) & (vector.numbers <= each["hi"])
    vector.numbers[is_missing] = np.nan
    return int(is_missing.sum())


def _apply_labels(vectors: list[Vector], labels: dict[str, dict[Any, str]], reading: Reading) -> None:
    """Codes become classes if all have a label, unless several columns share them, as a questionnaire's do."""
    uses = Counter(frozenset(own.items()) for own in labels.values())
    kept = []
    for vector in vectors:
        if not (own := labels.get(vector.name)):
            continue
        if vector.numbers is None:
            vector.texts = [own.get(text, text) for text in vector.texts]
            continue
        codes = np.unique(vector.numbers[~np.isnan(vector.numbers)]).tolist()
        if uses[frozenset(own.items())] >= _FEWEST_QUESTIONS or not own.keys() >= set(codes):
            kept += [quoted(vector.name)] * bool(own.keys() & set(codes))
            continue
        # Two codes of one label are still two classes.
        repeats = Counter(own[code] for code in codes)
        names = {
            code: own[code] if own[code] and repeats[own[code]] == 1 else f"{own[code]} {number_text(code)}"
            for code in codes
        }
        vector.texts = [names.get(value, "") for value in vector.numbers.tolist()]
        vector.numbers, vector.levels = None, list(names.values())
    if kept:
        text = (
            f"Read by their codes, as scales that several columns share or that are labelled in part: {listed(kept)}."
        )
        reading.note("coded-answers", text)
