"""A quick reading for the import preview. It never fails: what went wrong is part of the result."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from eigenlens_engine.core.dataset import Dataset
from eigenlens_engine.core.errors import EigenlensError
from eigenlens_engine.core.progress import Progress, silent
from eigenlens_engine.core.rows import Rows
from eigenlens_engine.formats.reading import Reading
from eigenlens_engine.settings.source import Source
from eigenlens_engine.sources.facts import column_facts, size_sentence
from eigenlens_engine.sources.tables.table import checked, read_any_table

_ENOUGH_CELLS = 1_500_000


@dataclass(frozen=True, eq=False)
class Preview:
    reading: Reading  # what was detected, even after a failure
    data: Dataset | None
    summary: str
    problem: str  # why the source cannot be opened with these options; empty if it can
    is_pasted: bool


def preview_of(source: Source, progress: Progress = silent) -> Preview:
    reading = Reading(source.title, source.options, progress, enough_cells=_ENOUGH_CELLS)
    data: Dataset | None = None
    summary = problem = ""
    try:
        data = read_any_table(source, reading)
        summary = size_sentence(data, column_facts(Rows(data)))
        if reading.is_partial:
            summary = f"In the first part of the file: {summary}"
        data = checked(data)
    except EigenlensError as error:
        problem = str(error)
    reading.progress = silent
    return Preview(reading, data, summary, problem, not source.paths)


def both_readings(source: Source, choices: Mapping[str, Any], progress: Progress) -> tuple[Preview, Preview]:
    """As it stands, and with these other choices."""
    other = replace(source, options=replace(source.options, **choices))
    return preview_of(source, progress), preview_of(other, progress)
