"""The first stage: any source, as a table."""

from eigenlens_engine.dataset import Dataset
from eigenlens_engine.errors import DataError
from eigenlens_engine.samples import sample_table
from eigenlens_engine.source import Source
from eigenlens_engine.stages import Run, source_stage


def open_source(run: Run) -> Source:
    source = run.read(lambda recipe: recipe.source)
    if source is None:
        raise DataError("No data is open.")
    return source


@source_stage
def source_table(run: Run) -> Dataset:
    """The source's rows and columns, with guessed roles."""
    source = open_source(run)
    if source.sample:
        return sample_table(source.sample)
    # Imported late: the reader's libraries would double the time to the first window.
    from eigenlens_engine.readers.table import read_source

    return read_source(source, run.progress)
