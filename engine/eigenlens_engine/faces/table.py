"""Pictures as a table of pixel columns, for the other tabs."""

from dataclasses import replace

import numpy as np

from eigenlens_engine.dataset import Dataset, Groups, build_dataset
from eigenlens_engine.faces.files import file_pictures
from eigenlens_engine.loading import open_source
from eigenlens_engine.stages import Run


def pixel_table(run: Run) -> Dataset:
    """Row ids are positions in the source, so there are gaps where pictures were left out."""
    pictures = file_pictures(run)
    height, width = pictures.shape
    data = build_dataset(
        open_source(run).title,
        pictures.values.astype(np.float64),
        [f"pixel_{row}_{column}" for row in range(height) for column in range(width)],
        target=("person", pictures.people),
        identifier=("file", Groups(np.arange(len(pictures)), pictures.paths)),
    )
    return replace(data, row_ids=pictures.row_ids)
