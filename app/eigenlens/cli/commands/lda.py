"""Find the directions that best separate the classes of a table (Fisher's discriminant)."""

import argparse

from eigenlens.cli.command import Answer, analysis, positive_integer, table_text
from eigenlens.cli.preparation_arguments import add_preparation_arguments, preparation_from
from eigenlens.cli.table_arguments import add_table_arguments, table_recipe
from eigenlens_engine.methods.predict.fisher import outputs
from eigenlens_engine.methods.predict.fisher.stages import lda_fit, lda_input, lda_validation, training_accuracy
from eigenlens_engine.recipe import Recipe
from eigenlens_engine.settings.predict import LdaSettings
from eigenlens_engine.stages import Run


def _add_arguments(parser: argparse.ArgumentParser) -> None:
    add_table_arguments(parser)
    add_preparation_arguments(parser)
    scheme = parser.add_mutually_exclusive_group()
    scheme.add_argument("--folds", type=positive_integer, default=LdaSettings.folds, metavar="N", help="default: 5")
    scheme.add_argument("--leave-one-out", action="store_true", help="validate by leaving out one row at a time")
    parser.add_argument(
        "--shrinkage", type=float, metavar="S", help="0 to 1 (default: only where rows are too few for the features)"
    )


def _recipe(arguments: argparse.Namespace) -> Recipe:
    settings = LdaSettings(arguments.folds, arguments.leave_one_out, arguments.shrinkage)
    return table_recipe(arguments).changed({"preparation": preparation_from(arguments), "lda": settings})


def _answer(run: Run, arguments: argparse.Namespace) -> Answer:
    given, model, validation = lda_input(run), lda_fit(run), lda_validation(run)
    facts = {
        "n_samples": model.counts.sum(),
        "features": given.table.features,
        "classes": given.target.labels,
        "explained_variance_ratio": model.explained_variance_ratio,
        "coefficients": model.coefficients,
        "shrinkage": model.shrinkage,
        "accuracy": validation.accuracy,
        "balanced_accuracy": validation.balanced_accuracy,
        "training_accuracy": training_accuracy(run),
        "baseline": validation.baseline,
        "confusion": validation.confusion,
    }
    shown = map(table_text, (outputs.separation_table(run), outputs.confusion_table(run)))
    return Answer("\n\n".join([outputs.accuracy_sentence(run), *shown]), facts, lambda: outputs.tables(run))


COMMAND = analysis(_add_arguments, _recipe, _answer)
