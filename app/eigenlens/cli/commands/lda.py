"""Find the directions that best separate the classes of a table (Fisher's discriminant)."""

import argparse

from eigenlens.cli.command import positive_integer
from eigenlens.cli.method_command import add_usual_arguments, method_command, usual_recipe
from eigenlens_engine.methods.predict.fisher.method import METHOD
from eigenlens_engine.recipe import Recipe
from eigenlens_engine.settings.predict import LdaSettings


def _add_arguments(parser: argparse.ArgumentParser) -> None:
    add_usual_arguments(parser)
    scheme = parser.add_mutually_exclusive_group()
    scheme.add_argument("--folds", type=positive_integer, default=LdaSettings.folds, metavar="N", help="default: 5")
    scheme.add_argument("--leave-one-out", action="store_true", help="leave out one row or group at a time")
    parser.add_argument(
        "--shrinkage", type=float, metavar="S", help="0 to 1 (default: only where rows are too few for the features)"
    )


def _recipe(arguments: argparse.Namespace) -> Recipe:
    settings = LdaSettings(arguments.folds, arguments.leave_one_out, arguments.shrinkage)
    return usual_recipe(arguments).changed({"lda": settings})


COMMAND = method_command(METHOD, _add_arguments, _recipe)
