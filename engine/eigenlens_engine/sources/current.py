"""The source that a recipe names."""

from eigenlens_engine.core.errors import DataError
from eigenlens_engine.settings.source import Source
from eigenlens_engine.stages import Run


def open_source(run: Run) -> Source:
    source = run.read(lambda recipe: recipe.source)
    if source is None:
        raise DataError("No data is open.")
    return source
