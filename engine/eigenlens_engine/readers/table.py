"""Table files, read into a dataset. Importing this module is cheap: the libraries that parse come in on first use."""

from eigenlens_engine.dataset import Dataset
from eigenlens_engine.errors import ReadError
from eigenlens_engine.progress import Progress, silent
from eigenlens_engine.readers.reading import Reading, quoted
from eigenlens_engine.source import Source


def read_source(source: Source, progress: Progress = silent) -> Dataset:
    """A table that can be analysed: it has two samples or more, and a column of numbers."""
    reading = Reading(source.title, source.options, progress)
    data = read_any_table(source, reading)
    check_usable(data)
    return data


def read_any_table(source: Source, reading: Reading) -> Dataset:
    from eigenlens_engine.readers.columns import dataset_of
    from eigenlens_engine.readers.files import parsed_cells

    cells = parsed_cells(source, reading)
    if cells.n_rows == 0:
        raise ReadError(f"{reading.name} has a header but no rows of data. Save or export the table again.")
    return dataset_of(cells, source.title, reading)


def check_usable(data: Dataset) -> None:
    if not any(column.kind == "number" and column.role != "ignored" for column in data.columns):
        example = next((column.labels[0] for column in data.columns if column.labels), "")
        raise ReadError(
            f"{data.name} has no column of numbers{f', only text such as {quoted(example)}' if example else ''}. "
            "If it should have, set --separator, --header-row or --kind, or use the import options."
        )
    if data.n_samples < 2:
        raise ReadError(
            f"{data.name} has only one row of data, and an analysis needs at least two. "
            "If its columns are the samples, use --transpose."
        )
