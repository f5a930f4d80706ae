"""Show how a table is read: its size, and each column's kind, role and missing values."""

import argparse

from eigenlens.cli.command import Answer, analysis, table_text
from eigenlens.cli.table_arguments import add_table_arguments, table_recipe
from eigenlens_engine.prepare.facts import columns_table, size_sentence, source_facts, tables
from eigenlens_engine.prepare.stages import full_table
from eigenlens_engine.stages import Run

_SHOWN_COLUMNS = 40


def _answer(run: Run, arguments: argparse.Namespace) -> Answer:
    data = full_table(run)
    n_rows, columns = source_facts(run)
    facts = {
        "n_samples": n_rows,
        "n_features": len(data.features),
        "n_missing": sum(column.n_missing for column in columns if column.role == "feature"),
        "columns": [column._asdict() for column in columns],
    }
    size = size_sentence(data, columns, n_rows)
    summary = f"{data.name}: {size}\n\n{table_text(columns_table(columns), _SHOWN_COLUMNS)}"
    return Answer(summary, facts, lambda: tables(run))


COMMAND = analysis(add_table_arguments, table_recipe, _answer)
