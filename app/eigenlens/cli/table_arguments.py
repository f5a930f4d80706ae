"""The arguments of every command that reads a table."""

import argparse
from dataclasses import fields
from pathlib import Path
from typing import get_args

from eigenlens.cli.command import whole_number
from eigenlens.cli.sheet_arguments import add_sheet_arguments, with_sheet_arguments
from eigenlens.cli.streaming_arguments import add_streaming_arguments, compute_from
from eigenlens_engine.core.dataset import Kind, Role
from eigenlens_engine.recipe import Recipe
from eigenlens_engine.settings.reading import BelowLimit, ReadOptions, options_from
from eigenlens_engine.settings.source import Source
from eigenlens_engine.sources.identify import kind_of


def add_table_arguments(
    parser: argparse.ArgumentParser,
    metavar: str = "FILE",
    files_help: str = "a table, and its sample sheet; alike tables are stacked",
) -> None:
    parser.add_argument("files", nargs="+", type=Path, metavar=metavar, help=files_help)
    add = parser.add_argument_group("columns").add_argument
    add("--target", metavar="COL", help="the column to explain or colour by")
    add("--ignore", metavar="COL", action="append", default=[], help="leave a column out; repeatable")
    add("--feature", metavar="COL", action="append", default=[], help="use a column as a feature; repeatable")
    kinds = ", ".join(get_args(Kind))
    add("--kind", dest="kinds", metavar="COL=KIND", type=_kind, action="append", help=f"{kinds}; repeatable")

    add = parser.add_argument_group("reading the table (each is detected unless given)").add_argument
    either_way = argparse.BooleanOptionalAction
    add("--separator", metavar="CHAR", help="one character, or comma, semicolon, tab or space")
    add("--decimal", metavar="MARK", help="point or comma; the other one marks thousands")
    add("--encoding", metavar="NAME", help="such as utf-8, utf-16 or cp1252")
    add("--header-row", type=whole_number, metavar="N", help="the row of names, from 1; 0 if there is none")
    add("--units-row", action=either_way, help="the row below the names holds units")
    add("--sheet", metavar="NAME", help="a workbook's sheet or an npz file's array, by name or number")
    add("--intensity", metavar="NAME", help="which of a program's measures, such as 'LFQ intensity'")
    add("--transpose", action=either_way, help="the file has variables in rows and samples in columns")
    meaning = "with variables in rows: how many describe the samples"
    add("--annotation-rows", type=whole_number, metavar="N", help=meaning)
    add("--pivot", action=either_way, help="the table is long: each row holds one value of one sample")
    add("--names-from", metavar="COL", help="in a long table: the column that names the variables")
    add("--values-from", metavar="COL", help="in a long table: the column of values")
    add("--rows-from", metavar="COL", action="append", help="in a long table: names the samples; repeatable")
    add("--absent-zero", action=either_way, help="what a long table does not list is 0, and not missing")
    add("--answers", metavar="SCALE", action="append", help="such as 'never < often', read as 1, 2; repeatable")
    add("--day-first", action=either_way, help="01/02/2024 is the first of February")
    add("--missing-mark", dest="missing_marks", metavar="TEXT", action="append", help="read as missing; repeatable")
    add("--keep-label", dest="kept_labels", metavar="TEXT", action="append", help="a label, not missing; repeatable")
    add("--below-limit", choices=get_args(BelowLimit), help="what <0.05, <LOD and n.d. become (default: missing)")
    add("--no-merge-labels", dest="merge_labels", action="store_false", help="keep Male and male apart")
    add("--keep-footer", action="store_true", help="read totals and notes below the table as samples")
    add("--skip-bad-files", action="store_true", help="leave out files that cannot be read, and name them")
    add_sheet_arguments(parser)
    add_streaming_arguments(parser)


def table_recipe(arguments: argparse.Namespace) -> Recipe:
    roles: dict[str, Role] = dict.fromkeys(arguments.feature, "feature")
    roles.update(dict.fromkeys(arguments.ignore, "ignored"))
    if arguments.target is not None:
        roles[arguments.target] = "target"
    options = options_from({field.name: getattr(arguments, field.name, None) for field in fields(ReadOptions)})
    paths = [path.absolute() for path in arguments.files]
    # Like the window, take texts, pictures and camera events by their features, unless told how to read a table.
    kind = kind_of(paths) if options == ReadOptions() and all(path.exists() for path in paths) else "table"
    source = Source(kind, tuple(map(str, paths)), options=options)
    return with_sheet_arguments(Recipe(source, roles=tuple(roles.items()), compute=compute_from(arguments)), arguments)


def _kind(text: str) -> tuple[str, str]:
    name, _, kind = text.rpartition("=")
    if not name:
        raise argparse.ArgumentTypeError(f"“{text}” is not of the form COL=KIND, such as dose=category")
    return name, kind
