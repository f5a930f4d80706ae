"""Map the rows by their distances, or by one of PCA's relatives."""

import argparse
from dataclasses import replace
from typing import get_args

from eigenlens.cli.command import Command, positive_integer
from eigenlens.cli.method_command import add_usual_arguments, method_command, usual_recipe
from eigenlens.cli.option_arguments import option_changes
from eigenlens_engine.core.errors import SettingsError
from eigenlens_engine.methods.maps.method import METHOD
from eigenlens_engine.methods.pca.relatives.parts import PARTS
from eigenlens_engine.recipe import Recipe
from eigenlens_engine.settings.maps import MAP_METHODS
from eigenlens_engine.settings.pca import Relative, Rotation, choosing


def _add_arguments(parser: argparse.ArgumentParser) -> None:
    add_usual_arguments(parser)
    add = parser.add_argument
    add("--method", choices=[*MAP_METHODS, *get_args(Relative)], default="pcoa", help="default: pcoa")
    meaning = "how many axes (default: 2; 5 for ca, mca and famd; as many factors as stand above chance)"
    add("--components", type=positive_integer, metavar="K", help=meaning)
    add("--rotation", choices=get_args(Rotation), help="of the factors (default: varimax)")


def _recipe(arguments: argparse.Namespace) -> Recipe:
    count = arguments.components or 2
    if arguments.method == "tsne" and count != 2:
        raise SettingsError(f"A t-SNE map has two axes, not {count:,}.")
    return usual_recipe(arguments).changed({"maps.method": arguments.method, "maps.components": count})


def _relatives_recipe(arguments: argparse.Namespace) -> Recipe:
    if unused := [path.partition(".")[2] for path in option_changes(arguments, METHOD.settings)]:
        raise SettingsError(f"--{unused[0]} is for pcoa, nmds and tsne, and does not apply to {arguments.method}.")
    chosen = {"pca.n_components": arguments.components, "pca.rotation": arguments.rotation or "varimax"}
    return usual_recipe(arguments).changed(dict(choosing(arguments.method)) | chosen)


def _execute(arguments: argparse.Namespace) -> None:
    if arguments.rotation and arguments.method != "factor":
        raise SettingsError("--rotation needs --method factor.")
    (_BY_DISTANCES if arguments.method in MAP_METHODS else _BY_RELATIVES).execute(arguments)


_BY_DISTANCES = method_command(METHOD, _add_arguments, _recipe)
_BY_RELATIVES = method_command(replace(METHOD, parts=PARTS), recipe=_relatives_recipe)
COMMAND = Command(_BY_DISTANCES.add_arguments, _execute)
