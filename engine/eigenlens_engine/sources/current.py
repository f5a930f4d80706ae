"""The source that a recipe names."""

from pathlib import Path

from eigenlens_engine.core.errors import DataError, ReadError
from eigenlens_engine.core.stamps import is_as_read
from eigenlens_engine.settings.source import Source
from eigenlens_engine.stages import Run


def open_source(run: Run) -> Source:
    source = run.read(lambda recipe: recipe.source)
    if source is None:
        raise DataError("No data is open.")
    return source


def check_unchanged(source: Source) -> None:
    """Call it after reading a source's files, so that no result rests on other bytes than those that were opened."""
    for path in map(Path, source.paths):
        if not is_as_read(path, source.stamp):
            raise ReadError(f"{path} has changed since it was opened. Open it again.")
