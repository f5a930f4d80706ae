"""What commands have in common: a recipe from the arguments, then a summary, JSON and tables from its stages."""

import argparse
import json
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np

from eigenlens_engine.core.errors import SettingsError
from eigenlens_engine.core.notices import Notice
from eigenlens_engine.core.tables import ResultTable, write_tables
from eigenlens_engine.recipe import Recipe
from eigenlens_engine.stages import Run


@dataclass(frozen=True)
class Command:
    add_arguments: Callable[[argparse.ArgumentParser], None]
    execute: Callable[[argparse.Namespace], None]


@dataclass(frozen=True)
class Answer:
    summary: str
    facts: Mapping[str, object]  # the JSON object; it may hold numpy values, and NaN is written as null
    tables: Callable[[], Sequence[ResultTable]]  # called only for --out


def analysis(
    add_arguments: Callable[[argparse.ArgumentParser], None],
    recipe: Callable[[argparse.Namespace], Recipe],
    answer: Callable[[Run, argparse.Namespace], Answer],
    model: Literal["pca", "faces"] | None = None,
) -> Command:
    def add_all_arguments(parser: argparse.ArgumentParser) -> None:
        add_arguments(parser)
        add_output_arguments(parser)
        group = parser.add_argument_group("keeping the analysis")
        group.add_argument("--save-project", type=Path, metavar="FILE", help="save the analysis as a .eigenlens file")
        group.add_argument("--include-data", action="store_true", help="put a copy of the data into that project")
        if model:
            group.add_argument("--save-model", type=Path, metavar="FILE", help="save the fit, for “eigenlens apply”")

    def execute(arguments: argparse.Namespace) -> None:
        if arguments.include_data and not arguments.save_project:
            raise SettingsError("--include-data needs --save-project FILE.")
        run = Run(chosen := recipe(arguments))
        result = answer(run, arguments)
        if arguments.out:
            write_tables(result.tables(), arguments.out)
        if arguments.save_project:
            run.note(*_save_project(chosen, arguments.save_project, arguments.include_data))
        if model and arguments.save_model:
            from eigenlens_engine.project.models.files import save_model

            save_model(run, model, arguments.save_model)
        print_answer(result, run.notices, arguments.json)

    return Command(add_all_arguments, execute)


def add_output_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("output")
    group.add_argument("--json", action="store_true", help="print one JSON object instead of a summary")
    group.add_argument("--out", type=Path, metavar="DIR", help="write the tables to this folder as CSV")


def print_answer(answer: Answer, notices: Sequence[Notice], as_json: bool) -> None:
    texts = [notice.text for notice in notices]
    for text in texts:
        print(f"notice: {text}", file=sys.stderr)
    print(json.dumps(_plain({**answer.facts, "notices": texts})) if as_json else answer.summary)


def _save_project(recipe: Recipe, path: Path, includes_data: bool) -> list[Notice]:
    from eigenlens_engine.project.contents import Project
    from eigenlens_engine.project.links import restamped
    from eigenlens_engine.project.saving import save_project

    return save_project(Project(restamped(recipe), includes_data=includes_data), path)


def positive_integer(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"“{text}” is not a whole number of 1 or more")
    return int(text)


def table_text(table: ResultTable, most_rows: int = 20) -> str:
    """The first rows in aligned columns."""
    columns = [[name, *map(_cell_text, cells[:most_rows])] for name, cells in table.columns]
    widths = [max(map(len, column)) for column in columns]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in zip(*columns, strict=True)]
    rest = table.n_rows - most_rows
    return "\n".join([*lines, f"... and {rest:,} more"] if rest > 0 else lines)


def _cell_text(cell: object) -> str:
    if cell is None or cell != cell:
        return ""
    return f"{cell:.5g}" if isinstance(cell, float | np.floating) else str(cell)


def _plain(value: object) -> object:
    if isinstance(value, np.ndarray | np.generic):
        is_complete = value.dtype.kind == "f" and np.isfinite(value).all()
        return value.tolist() if is_complete else _plain(value.tolist())
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return None if isinstance(value, float) and not np.isfinite(value) else value
