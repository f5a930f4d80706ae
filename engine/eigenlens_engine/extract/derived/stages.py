"""The stage that adds the derived columns."""

from eigenlens_engine.dataset import Dataset
from eigenlens_engine.loading import source_table
from eigenlens_engine.stages import Run, stage


@stage
def derived_table(run: Run) -> Dataset:
    return source_table(run)
