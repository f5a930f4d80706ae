"""Which method suits the table."""

from dataclasses import dataclass

import numpy as np

from eigenlens_engine.maths.sampling import sampled_rows
from eigenlens_engine.methods.pca.relatives.categories import MOST_ANSWERS, set_aside
from eigenlens_engine.methods.pca.relatives.factors import MOST_ITEMS
from eigenlens_engine.prepare.stages import table
from eigenlens_engine.settings.pca import Relative
from eigenlens_engine.sources.current import open_source
from eigenlens_engine.stages import Run, stage

_JUDGED_ROWS = 2000
_FEWEST_ITEMS = 5
_SPARSE = 0.4  # the share of zeros
_LARGEST_CROSS_TABLE = 20


@dataclass(frozen=True)
class Suggestion:
    method: Relative
    reason: str
    suits_distances: bool = False


@stage
def suggested_method(run: Run) -> Suggestion | None:
    """None where PCA will do."""
    data = table(run)
    if open_source(run).kind != "table" or not data.features:
        return None
    numeric = [column for column in data.features if not column.is_categorical]
    n_features, aside = len(data.features) - len(numeric), set_aside(run, data)
    n_categorical = n_features + len(aside)
    if n_categorical >= max(2, 4 * len(numeric)):
        return Suggestion("mca", "The columns hold categories.")
    # A target and one or two labels beside the measurements are there to colour them.
    n_labels = sum(column.role != "target" for column in aside)
    if numeric and (n_features or n_labels >= max(3, len(numeric) / 2)):
        return Suggestion("famd", "There are numbers and categories.")
    if len(numeric) < 3 or any(column.unit or column.name.lower().startswith("pixel") for column in numeric):
        return None
    values = data.take(sampled_rows(data.n_samples, _JUDGED_ROWS)).matrix(numeric)
    known = values[~np.isnan(values)]
    if not known.size or (known != known.round()).any():
        return None
    is_sparse, is_scale = np.mean(known == 0) > _SPARSE, 2 <= np.ptp(known) < MOST_ANSWERS
    if is_scale and not is_sparse and _FEWEST_ITEMS <= len(numeric) <= min(MOST_ITEMS, data.n_samples / 2):
        return Suggestion("factor", f"These look like answers on a scale from {known.min():.0f} to {known.max():.0f}.")
    if known.min() < 0 or run.read(lambda recipe: any(use.on for use in recipe.preparation.steps)):
        return None
    if is_sparse:
        return Suggestion("ca", "These look like counts with many zeros, as of species.", suits_distances=True)
    is_cross_table = data.identifier and not data.target and max(values.shape) <= _LARGEST_CROSS_TABLE
    return Suggestion("ca", "This looks like a table of counts.") if is_cross_table else None
