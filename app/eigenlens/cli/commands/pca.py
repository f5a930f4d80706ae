"""Find the principal components of a table."""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import get_args

from eigenlens.cli.command import positive_integer
from eigenlens.cli.method_command import add_usual_arguments, method_command, usual_recipe
from eigenlens_engine.methods.pca.method import METHOD
from eigenlens_engine.recipe import Recipe
from eigenlens_engine.settings.pca import PcaSettings, Scale


def _add_arguments(parser: argparse.ArgumentParser) -> None:
    add_usual_arguments(parser)
    parser.add_argument("--components", type=positive_integer, metavar="K", help="how many to keep (default: all)")
    parser.add_argument("--scale", choices=get_args(Scale), default="standard", help="default: standard")
    parser.add_argument("--new-data", type=Path, metavar="FILE", help="project a second table, read in the same way")


def _recipe(arguments: argparse.Namespace) -> Recipe:
    recipe = usual_recipe(arguments)
    settings = PcaSettings(arguments.scale, arguments.components or "all")
    if arguments.new_data and recipe.source:
        settings = replace(settings, new_data=replace(recipe.source, paths=(str(arguments.new_data.absolute()),)))
    return replace(recipe, pca=settings)


COMMAND = method_command(METHOD, _add_arguments, _recipe)
