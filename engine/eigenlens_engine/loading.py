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
    # Imported late: each of these starts from this module, and their libraries would delay the first window.
    if source.kind == "images":
        from eigenlens_engine.faces.table import pixel_table

        return pixel_table(run)
    if source.kind == "texts":
        from eigenlens_engine.extract.text.table import text_table

        return text_table(run)
    if source.kind == "camera":
        from eigenlens_engine.extract.camera.table import camera_table

        return camera_table(run)
    if source.sample:
        return sample_table(source.sample)
    from eigenlens_engine.readers.table import read_source

    return read_source(source, run.progress)
