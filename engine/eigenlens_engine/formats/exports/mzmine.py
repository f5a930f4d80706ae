"""MZmine's feature lists: the CSV of version 2, which is also that for GNPS, and the full one of later versions."""

import re

from eigenlens_engine.formats.exports.features import FeatureRows, Runs, Samples, chosen_intensity
from eigenlens_engine.formats.parsing.cells import Cells
from eigenlens_engine.formats.parsing.rows import Rows
from eigenlens_engine.formats.reading import Reading

_IDENTITIES = (
    "row identity main id",
    "row identity",
    "spectral db matches compound name",
    "compound db identity compound name",
    "lipid annotations lipid annotations",
)


def header_of(top: Rows, row: int) -> int | None:
    return row if _intensities(top.row(row)) else None


def read(top: Rows, header: int, later: Runs, reading: Reading) -> Cells:
    rows = FeatureRows.below(top, header, later, chosen_intensity(_intensities(top.row(header)), reading), reading)
    names, places = rows.peaks(("row id", "id"), ("row m z", "mz"), ("row retention time", "rt"))
    titles = [next(filter(None, names), "") for names in zip(*map(rows.texts, _IDENTITIES), strict=True)]
    return rows.turned("MZmine's feature list", names, titles, places)


def _intensities(names: list[str]) -> dict[str, Samples]:
    found = {}
    for measure in ("area", "height"):
        pattern = re.compile(rf"datafile:([^:]+):{measure}|(.+)[ ._]peak[ ._]{measure}", re.IGNORECASE)
        if samples := {at: match[1] or match[2] for at, name in enumerate(names) if (match := pattern.fullmatch(name))}:
            found[f"Peak {measure}"] = samples
    return found
