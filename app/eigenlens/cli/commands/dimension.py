"""Estimate how many dimensions a table really has."""

import argparse
from typing import get_args

from eigenlens.cli.command import positive_integer
from eigenlens.cli.method_command import add_usual_arguments, method_command, usual_recipe
from eigenlens_engine.methods.dimension.method import METHOD
from eigenlens_engine.recipe import Recipe
from eigenlens_engine.settings.dimension import DimensionSettings, Scaling


def _add_arguments(parser: argparse.ArgumentParser) -> None:
    add_usual_arguments(parser)
    usual = DimensionSettings()
    parser.add_argument("--scale", choices=get_args(Scaling), default=usual.scale, help="default: %(default)s")
    parser.add_argument(
        "--neighbours",
        type=positive_integer,
        default=usual.neighbours,
        metavar="N",
        help="how many of each row's nearest neighbours to follow into the components (default: %(default)s)",
    )
    parser.add_argument("--seed", type=int, default=usual.seed, help="for sampling large tables (default: %(default)s)")


def _recipe(arguments: argparse.Namespace) -> Recipe:
    settings = DimensionSettings(arguments.seed, arguments.scale, arguments.neighbours)
    return usual_recipe(arguments).changed({"dimension": settings})


COMMAND = method_command(METHOD, _add_arguments, _recipe)
