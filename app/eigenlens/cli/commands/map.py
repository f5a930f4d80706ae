"""Map the rows by their distances, and test groups on them."""

import argparse

from eigenlens.cli.command import positive_integer
from eigenlens.cli.method_command import add_usual_arguments, method_command, usual_recipe
from eigenlens_engine.core.errors import SettingsError
from eigenlens_engine.methods.maps.method import METHOD
from eigenlens_engine.recipe import Recipe
from eigenlens_engine.settings.maps import MAP_METHODS


def _add_arguments(parser: argparse.ArgumentParser) -> None:
    add_usual_arguments(parser)
    parser.add_argument("--method", choices=MAP_METHODS, default="pcoa", help="default: pcoa")
    parser.add_argument("--components", type=positive_integer, metavar="K", help="how many axes (default: 2)")


def _recipe(arguments: argparse.Namespace) -> Recipe:
    count = arguments.components or 2
    if arguments.method == "tsne" and count != 2:
        raise SettingsError(f"A t-SNE map has two axes, not {count:,}.")
    return usual_recipe(arguments).changed({"maps.method": arguments.method, "maps.components": count})


COMMAND = method_command(METHOD, _add_arguments, _recipe)
