"""Estimate how many dimensions a table really has."""

import argparse
from typing import get_args

from eigenlens.cli.command import Answer, analysis, positive_integer, table_text
from eigenlens.cli.preparation_arguments import add_preparation_arguments, preparation_from
from eigenlens.cli.table_arguments import add_table_arguments, table_recipe
from eigenlens_engine.methods.dimension import outputs
from eigenlens_engine.methods.dimension.own_data import intrinsic, preservation
from eigenlens_engine.recipe import Recipe
from eigenlens_engine.settings.dimension import DimensionSettings, Scaling
from eigenlens_engine.stages import Run


def _add_arguments(parser: argparse.ArgumentParser) -> None:
    add_table_arguments(parser)
    add_preparation_arguments(parser)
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
    return table_recipe(arguments).changed({"preparation": preparation_from(arguments), "dimension": settings})


def _answer(run: Run, arguments: argparse.Namespace) -> Answer:
    result, curve = intrinsic(run), preservation(run)
    facts = {
        "n_samples": result.n_samples,
        "n_features": result.n_features,
        "intrinsic": {"twonn": result.twonn, "mle": result.mle, "participation_ratio": result.participation_ratio},
        "neighbours": {"n_neighbours": curve.n_neighbours, "components": curve.components, "kept": curve.kept},
    }
    summary = "\n\n".join([outputs.dimension_sentence(run), *map(table_text, outputs.tables(run))])
    return Answer(summary, facts, lambda: outputs.tables(run))


COMMAND = analysis(_add_arguments, _recipe, _answer)
