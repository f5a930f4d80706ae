"""What was read, in figures and as a table."""

from collections.abc import Sequence

from eigenlens_engine.core.dataset import Dataset
from eigenlens_engine.core.rows import Rows
from eigenlens_engine.core.tables import ResultTable
from eigenlens_engine.prepare.stages import full_rows
from eigenlens_engine.sources import facts
from eigenlens_engine.sources.facts import ColumnFacts
from eigenlens_engine.stages import Run, stage


@stage
def source_facts(run: Run) -> tuple[int, list[ColumnFacts]]:
    """The number of rows and the facts of the whole source, even if only a sample of it is in memory."""
    return full_rows(run).count(), facts.column_facts(full_rows(run), run.progress)


def columns_table(columns: Sequence[ColumnFacts]) -> ResultTable:
    titles = ("column", "role", "kind", "unit", "missing", "mean")
    return ResultTable("Columns", list(zip(titles, zip(*columns, strict=True), strict=True)))


def tables(run: Run) -> list[ResultTable]:
    return [columns_table(source_facts(run)[1])]


size_sentence = facts.size_sentence


def column_facts(data: Dataset) -> list[ColumnFacts]:
    return facts.column_facts(Rows(data))
