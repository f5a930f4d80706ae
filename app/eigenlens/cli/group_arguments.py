"""The arguments of every command that validates, permutes or resamples."""

import argparse

from eigenlens_engine.settings.replicates import Replicates


def add_group_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("replicates (detected unless given)").add_mutually_exclusive_group().add_argument
    add("--group", metavar="COL", help="keep the rows of each patient or batch together")
    add("--group-by-values", action="store_true", help="keep nearly equal rows together, where no column names them")
    add("--no-group", action="store_true", help="take every row as independent")


def replicates_from(arguments: argparse.Namespace) -> Replicates:
    if arguments.group is not None:
        return Replicates("column", arguments.group)
    return Replicates("none" if arguments.no_group else "values" if arguments.group_by_values else "auto")
