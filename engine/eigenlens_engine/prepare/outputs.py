"""The prepared data as a table."""

from eigenlens_engine.core.tables import ResultTable, row_columns
from eigenlens_engine.prepare.stages import prepared
from eigenlens_engine.stages import Run


def prepared_table(run: Run) -> ResultTable:
    table = prepared(run)
    return ResultTable("Prepared", [*row_columns(table.data), *zip(table.features, table.values.T, strict=True)])
