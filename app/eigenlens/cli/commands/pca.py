"""Find the principal components of a table."""

import argparse
from typing import get_args

from eigenlens.cli.command import Answer, analysis, positive_integer, table_text
from eigenlens.cli.preparation_arguments import add_preparation_arguments, preparation_from
from eigenlens.cli.table_arguments import add_table_arguments, table_recipe
from eigenlens_engine.projection import outputs
from eigenlens_engine.projection.settings import PcaSettings, Scale
from eigenlens_engine.projection.stages import pca_input, pca_kept
from eigenlens_engine.recipe import Recipe
from eigenlens_engine.stages import Run


def _add_arguments(parser: argparse.ArgumentParser) -> None:
    add_table_arguments(parser)
    add_preparation_arguments(parser)
    parser.add_argument("--components", type=positive_integer, metavar="K", help="how many to keep (default: all)")
    parser.add_argument("--scale", choices=get_args(Scale), default="standard", help="default: standard")


def _recipe(arguments: argparse.Namespace) -> Recipe:
    settings = PcaSettings(arguments.scale, arguments.components or "all")
    return table_recipe(arguments).changed({"preparation": preparation_from(arguments), "pca": settings})


def _answer(run: Run, arguments: argparse.Namespace) -> Answer:
    kept = pca_kept(run)
    facts = {
        "n_samples": kept.n_samples,
        "features": pca_input(run).features,
        "explained_variance": kept.explained_variance,
        "explained_variance_ratio": kept.explained_variance_ratio,
        "components": kept.components,
    }
    summary = f"{outputs.variance_sentence(kept)}\n\n{table_text(outputs.variance_table(run))}"
    return Answer(summary, facts, lambda: outputs.tables(run))


COMMAND = analysis(_add_arguments, _recipe, _answer)
