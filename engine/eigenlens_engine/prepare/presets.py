"""The usual preparation of each field, and a guess at the one that suits the open data. None is applied unasked."""

import re
from dataclasses import dataclass

import numpy as np

from eigenlens_engine.core.axis import SpectralAxis
from eigenlens_engine.maths.columns import spread_rows
from eigenlens_engine.prepare.controls import NOUNS, suggested
from eigenlens_engine.prepare.intake import source_reading
from eigenlens_engine.prepare.preview import axis_as_read, first_block
from eigenlens_engine.prepare.stages import full_table
from eigenlens_engine.prepare.step_files import StepList
from eigenlens_engine.prepare.steps import parse_step, step_of
from eigenlens_engine.settings.pca import Scale
from eigenlens_engine.stages import Run

_JUDGED_ROWS = 200
_PROTEIN_INTENSITY = re.compile("LFQ|iBAQ|Top3|Intensity$")


@dataclass(frozen=True)
class Preset:
    name: str
    summary: str
    steps: str
    scale: Scale = "none"

    def fitted_to(self, run: Run) -> StepList:
        """Without the steps that need QC samples or blanks, where the table has none."""
        chosen, data = run.read(lambda recipe: recipe.preparation), full_table(run)
        absent = [kind for kind in NOUNS if not getattr(chosen, kind).column and not suggested(data, kind)]
        uses = map(parse_step, self.steps.split())
        return StepList(tuple(use for use in uses if step_of(use).controls not in absent), self.scale)


NIR = Preset("NIR", "SNV, then a first derivative; centred only.", "snv savgol:window=11,derivative=1")
RAMAN = Preset(
    "Raman", "Smoothing, an arPLS baseline and SNV; centred only.", "savgol:window=9,order=3 baseline:method=arpls snv"
)
LC_MS = Preset(
    "LC-MS",
    "Filters by blanks, gaps and QC RSD, then PQN, filling and logarithms; Pareto scaling.",
    "filter-blank filter-missing filter-rsd pqn fill:method=fifth-minimum log:base=10",
    "pareto",
)
NMR = Preset("NMR", "PQN against dilution; Pareto scaling.", "pqn", "pareto")
PROTEOMICS = Preset(
    "label-free proteomics",
    "A filter by gaps, normalising by the median ratio, logarithms and filling from below; centred only.",
    # A sample's own median would rise with its gaps, since the weak proteins go missing first.
    "filter-missing:percent=30 pqn log:base=2 fill:method=down-shift",
)
RNA_SEQ = Preset("RNA-seq", "A filter by low counts, then log-CPM with TMM; centred only.", "filter-low log-cpm")
SPECIES = Preset("species table", "The Hellinger transformation; centred only.", "hellinger")
PRESETS = (NIR, RAMAN, LC_MS, NMR, PROTEOMICS, RNA_SEQ, SPECIES)


def suggested_preset(run: Run) -> tuple[Preset, str] | None:
    """With the reason for it."""
    block = first_block(run)
    values = block.values[spread_rows(block.n_samples, _JUDGED_ROWS)]
    present, width = values[~np.isnan(values)], len(block.features)
    if not present.size or len(set(block.units)) > 1:
        return None
    if (read := source_reading(run)) and _PROTEIN_INTENSITY.match(read.found.intensity or ""):
        return PROTEOMICS, "These are protein intensities."
    if axis := axis_as_read(run):
        return _for_spectra(axis, float(present.max()))
    if present.min() < 0 or present.max() == 0 or block.features[0].lower().startswith("pixel"):
        return None
    low, high = np.quantile(present[present > 0], [0.02, 0.98])
    is_wide, is_whole = high > 100 * low, bool(np.all(present == present.round()))
    if is_whole and width >= 1000 and present.max() >= 1000 and low <= 10:
        return RNA_SEQ, "These look like read counts."
    if width >= 10 and np.mean(present == 0) >= 0.4 and low < 1000 and len(np.unique(present)) > 2:
        return SPECIES, "These look like abundances, with many zeros."
    if width >= 50 and is_wide:
        if width >= 300 and present.size < 0.9 * values.size and not suggested(full_table(run), "qc"):
            return PROTEOMICS, "These look like protein intensities, with many gaps."
        return LC_MS, "These look like peak areas or concentrations."
    return None


def _for_spectra(axis: SpectralAxis, highest: float) -> tuple[Preset, str] | None:
    low, high = axis.positions.min(), axis.positions.max()
    if axis.unit == "ppm":
        return NMR, "These look like NMR spectra."
    # Absorbances are small, and transmittances stop at about 100%.
    if axis.unit in ("cm⁻¹", "") and high < 4500 and high > 500 and highest > 120:
        return RAMAN, "These look like Raman spectra."
    is_near_infrared = low >= 350 and 1000 <= high <= 2600 if axis.unit in ("nm", "") else False
    if is_near_infrared or (axis.unit == "cm⁻¹" and high > 5000):
        return NIR, "These look like near-infrared spectra."
    return None
