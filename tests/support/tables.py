"""Reading small tables in tests."""

from eigenlens_engine.settings.reading import ReadOptions
from eigenlens_engine.settings.source import Source
from eigenlens_engine.sources.tables.table import read_source


def read_text(text, **options):
    return read_source(Source(pasted=text, options=ReadOptions(**options)))


def read_files(*paths, **options):
    return read_source(Source(paths=tuple(map(str, paths)), options=ReadOptions(**options)))


def features(data):
    return [column.name for column in data.features]


def numbers(data):
    """The features row by row, with None for a missing value."""
    return [[None if value != value else value for value in row] for row in data.matrix(data.features).tolist()]


def cells(data, name):
    return [data.text(row, data.column(name)) for row in range(data.n_samples)]


def notice(data, code):
    (found,) = (notice for notice in data.notices if notice.code == code)
    return found


def codes(data):
    return [notice.code for notice in data.notices]


def fixed_options(notice):
    return {path.removeprefix("source.options."): value for path, value in notice.fix.changes}
