"""Pictures as a table of pixel columns, for the other tabs."""

import math
from dataclasses import replace

import numpy as np

from eigenlens_engine.core.dataset import Dataset, Groups, build_dataset
from eigenlens_engine.core.notices import Notice
from eigenlens_engine.sources.current import open_source
from eigenlens_engine.sources.pictures.files import file_pictures
from eigenlens_engine.stages import Run

MOST_COLUMNS = 65_536


def pixel_table(run: Run) -> Dataset:
    """Row ids are positions in the source, so there are gaps where pictures were left out."""
    pictures = file_pictures(run)
    height, width = pictures.shape
    step = math.ceil(math.sqrt(height * width / MOST_COLUMNS))
    if step > 1:
        text = f"The pictures are large, so their table holds one pixel in {step} across and down. Eigenfaces uses all."
        run.note(Notice("thinned-pixels", text))
    data = build_dataset(
        open_source(run).title,
        pictures.images[:, ::step, ::step].astype(np.float64).reshape(len(pictures), -1),
        [f"pixel_{row}_{column}" for row in range(0, height, step) for column in range(0, width, step)],
        target=("person", pictures.people),
        identifier=("file", Groups(np.arange(len(pictures)), pictures.paths)),
    )
    return replace(data, row_ids=pictures.row_ids)
