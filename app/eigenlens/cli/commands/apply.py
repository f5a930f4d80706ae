"""Apply a saved model to new data."""

import argparse
from pathlib import Path

from eigenlens.cli.command import Command, add_output_arguments, print_answer, table_text
from eigenlens_engine.core.progress import silent
from eigenlens_engine.core.tables import write_tables


def _add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", type=Path, metavar="MODEL", help="a file from --save-model, or from File > Models")
    parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="a table, or pictures")
    parser.add_argument("--samples", type=Path, metavar="FILE", help="the new samples' sheet, joined by id")
    add_output_arguments(parser)


def _execute(arguments: argparse.Namespace) -> None:
    from eigenlens_engine.project.models import open_model

    applied = open_model(arguments.model).apply([*arguments.paths, *filter(None, [arguments.samples])], silent)
    if arguments.out:
        write_tables([applied.table], arguments.out)
    summary = f"{applied.sentence}\n\n{table_text(applied.table)}"
    print_answer(summary, applied.facts, applied.notices, arguments.json)


COMMAND = Command(_add_arguments, _execute)
