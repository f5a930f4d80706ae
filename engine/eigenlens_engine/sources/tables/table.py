"""Table files, read into a dataset. Importing this module is cheap: the libraries that parse come in on first use."""

from dataclasses import replace

from eigenlens_engine.core.dataset import Dataset
from eigenlens_engine.core.errors import ReadError
from eigenlens_engine.core.notices import Fix, Notice
from eigenlens_engine.core.progress import Progress, silent
from eigenlens_engine.formats.guess.prose import prose_column
from eigenlens_engine.formats.parsing.resolved import ReadTable, with_roles_of
from eigenlens_engine.formats.reading import Reading, quoted
from eigenlens_engine.settings.reading import STORED_LAYOUT, ResolvedReading
from eigenlens_engine.settings.source import Source
from eigenlens_engine.sources.current import check_unchanged


def read_source(source: Source, progress: Progress = silent) -> Dataset:
    """A table that can be analysed: it has two samples or more, and a column of numbers or of texts."""
    data, stored = read_any_table(source, Reading(source.title, source.options, progress)), source.resolved
    if stored and stored.given == source.options and stored != data.reading:
        return checked(_as_stored(source, stored, progress), source.may_be_single)
    return checked(data, source.may_be_single)


def _as_stored(source: Source, stored: ResolvedReading, progress: Progress) -> Dataset:
    """A better guess than that of the release which saved a project must not change its numbers."""
    options = source.options.laid_out_like(stored.found, STORED_LAYOUT)
    data = read_any_table(source, Reading(source.title, options, progress, like=stored, wanted=stored.names))
    notice = Notice("as-saved", "The table was read as when the project was saved. To guess anew, open the file again.")
    return with_roles_of(replace(data, reading=stored, notices=(*data.notices, notice)), stored)


def read_any_table(source: Source, reading: Reading) -> ReadTable:
    from eigenlens_engine.formats.parsing.columns import dataset_of
    from eigenlens_engine.sources.tables.files import parsed_cells

    cells = parsed_cells(source, reading)
    check_unchanged(source)
    if cells.n_rows == 0:
        raise ReadError(f"{reading.name} has a header but no rows of data. Save or export the table again.")
    return dataset_of(cells, source.title, reading)


def checked(data: Dataset, may_be_single: bool = False) -> Dataset:
    has_numbers = bool(data.features) or any(each.kind == "number" and each.role != "ignored" for each in data.columns)
    if not has_numbers and len(data.columns) > 1 and (prose := prose_column(data)):
        text = f"There are no numbers, but {quoted(prose.name)} holds texts: see the Texts page."
        fix = Fix("Add its features to the table", (("text.column", prose.name),))
        data = replace(data, notices=(*data.notices, Notice("texts-only", text, fix=fix)))
    elif not has_numbers:
        example = next((column.labels[0] for column in data.columns if column.labels), "")
        raise ReadError(
            f"{data.name} has no column of numbers{f', only text such as {quoted(example)}' if example else ''}. "
            "If it should have, set --separator, --header-row or --kind, or use Import options."
        )
    if data.n_samples < 2 and not may_be_single:
        if any(notice.code == "spectra" for notice in data.notices):
            raise ReadError(
                f"{data.name} holds one spectrum, and an analysis needs several. Open their folder, or all the files "
                "at once. If it is a table whose rows are samples, use --no-transpose."
            )
        raise ReadError(
            f"{data.name} has only one row of data, and an analysis needs at least two. "
            "If its columns are the samples, use --transpose."
        )
    return data
