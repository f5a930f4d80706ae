"""MaxQuant's proteinGroups.txt."""

import re

import numpy as np

from eigenlens_engine.core.notices import counted
from eigenlens_engine.formats.exports.features import (
    FeatureRows,
    Runs,
    Samples,
    chosen_intensity,
    column_called,
)
from eigenlens_engine.formats.parsing.cells import Cells
from eigenlens_engine.formats.parsing.rows import Rows
from eigenlens_engine.formats.reading import Reading

# In order of preference, each with what stands before the sample's name.
_INTENSITIES = {
    "Reporter intensity corrected": r"reporter.intensity.corrected",
    "Reporter intensity": r"reporter.intensity(?!.(?:corrected|count|not.corrected))",
    "LFQ intensity": r"lfq.intensity",
    "Intensity": r"intensity",
    "iBAQ": r"ibaq(?!.peptides$)",
    "Top3": r"top3",
    "Ratio H/L normalized": r"ratio.h.l.normalized",
    "Ratio M/L normalized": r"ratio.m.l.normalized",
    "Ratio H/M normalized": r"ratio.h.m.normalized",
}
_FLAGS = {
    "reverse": ("reverse", "decoy"),
    "contaminant": ("potential contaminant", "contaminant"),
    "only identified by site": ("only identified by site",),
}


def header_of(top: Rows, row: int) -> int | None:
    return row if _intensities(top.row(row)) else None


def read(top: Rows, header: int, later: Runs, reading: Reading) -> Cells:
    samples = chosen_intensity(_intensities(top.row(header)), reading)
    rows = FeatureRows.below(top, header, later, samples, reading)
    rows.is_zero_missing = True
    ids = rows.texts("majority protein ids", "protein ids")
    counts = []
    for flag, names in _FLAGS.items():
        is_flagged = np.array([text.lstrip("'") == "+" for text in rows.texts(*names)])
        if column_called(top.row(header), *names) is None and flag != "only identified by site":
            is_flagged = np.char.startswith(ids, f"{flag[:3].upper()}__")
        counts += [f"{is_flagged.sum():,} {flag}"] * bool(is_flagged.any())
        rows.is_kept &= ~is_flagged
    if counts:
        flagged = counted(int(np.count_nonzero(~rows.is_kept)), "protein group")
        reading.note("flagged-rows", f"{flagged} that MaxQuant flagged left out: {', '.join(counts)}.")
    headers = rows.texts("fasta headers")
    genes = [
        gene or "".join(re.findall(r" GN=([^ ;]+)", header)[:1])
        for gene, header in zip(rows.texts("gene names"), headers, strict=True)
    ]
    abouts = [
        name.strip("; ") or header.strip("; ")
        for name, header in zip(rows.texts("protein names"), headers, strict=True)
    ]
    titles = [(gene or key).partition(";")[0] for gene, key in zip(genes, ids, strict=True)]
    return rows.turned("MaxQuant's protein groups", ids, titles, abouts)


def _intensities(names: list[str]) -> dict[str, Samples]:
    found = {}
    is_silac = any(re.match(r"ratio.[hm].[lm]", name, re.IGNORECASE) for name in names)
    for title, start in _INTENSITIES.items():
        pattern = re.compile(rf"{start}[ ._](.+)", re.IGNORECASE)
        samples = {at: match[1] for at, name in enumerate(names) if (match := pattern.fullmatch(name))}
        # A column that names only the channel, or only the experiment, is a sum of those that name both.
        if channel := r"\d+" if title.startswith("Reporter") else "[LMH]" * is_silac:
            ways = (
                {at: name for at, name in samples.items() if re.fullmatch(channel + rest, name)}
                for rest in ("[ ._].+", "")
            )
            samples = next(filter(None, ways), samples) if not title.startswith("Ratio") else samples
        if samples:
            found[title] = samples
    return found
