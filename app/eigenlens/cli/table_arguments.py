"""The arguments of every command that reads a table."""

import argparse
from pathlib import Path

from eigenlens_engine.dataset import Role
from eigenlens_engine.readers.options import ReadOptions
from eigenlens_engine.recipe import Recipe
from eigenlens_engine.source import Source


def add_table_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="a table; several are stacked")
    group = parser.add_argument_group("reading the table")
    group.add_argument("--target", metavar="COL", help="the column to explain or colour by")
    group.add_argument("--ignore", metavar="COL", action="append", default=[], help="leave a column out; repeatable")


def table_recipe(arguments: argparse.Namespace) -> Recipe:
    roles: dict[str, Role] = dict.fromkeys(arguments.ignore, "ignored")
    if arguments.target is not None:
        roles[arguments.target] = "target"
    paths = tuple(str(path.absolute()) for path in arguments.files)
    return Recipe(Source(paths=paths, options=ReadOptions()), roles=tuple(roles.items()))
