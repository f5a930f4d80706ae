"""Fisher's discriminant as tables and in words."""

import numpy as np

from eigenlens_engine.core.names import component_names
from eigenlens_engine.core.tables import ResultTable, row_columns
from eigenlens_engine.maths.lda import LdaModel
from eigenlens_engine.methods.predict.fisher.stages import (
    lda_fit,
    lda_input,
    lda_scores,
    lda_validation,
    training_accuracy,
)
from eigenlens_engine.sources.loading import is_streamed
from eigenlens_engine.stages import Run


def discriminant_names(model: LdaModel) -> list[str]:
    return component_names(len(model.coefficients), "LD")


def discriminant_title(model: LdaModel, position: int) -> str:
    share = f" ({model.explained_variance_ratio[position]:.1%} of the separation)"
    return f"LD{position + 1}{share if len(model.coefficients) > 1 else ''}"


def accuracy_sentence(run: Run) -> str:
    validation = lda_validation(run)
    return (
        f"Fisher's discriminant names the right “{lda_input(run).target.name}” for {validation.accuracy:.1%} of unseen "
        f"rows ({validation.scheme}) and {training_accuracy(run):.1%} of the rows it was fitted to; "
        f"always naming the largest class gets {validation.baseline:.1%}."
    )


def separation_table(run: Run) -> ResultTable:
    model = lda_fit(run)
    columns = [("between-class variance", model.separation), ("share", model.explained_variance_ratio)]
    return ResultTable("Discriminants", [("discriminant", discriminant_names(model)), *columns])


def coefficients_table(run: Run) -> ResultTable:
    model = lda_fit(run)
    names = discriminant_names(model)
    raw = zip(names, model.coefficients, strict=True)
    standardised = zip([f"{name} standardised" for name in names], model.standardised_coefficients, strict=True)
    return ResultTable("Discriminant coefficients", [("feature", lda_input(run).table.features), *raw, *standardised])


def scores_table(run: Run) -> ResultTable:
    given, validation = lda_input(run), lda_validation(run)
    predicted = np.full(len(given.rows), None, dtype=object)
    predicted[validation.rows] = np.array(given.target.labels, dtype=object)[validation.predicted]
    scores = zip(discriminant_names(lda_fit(run)), lda_scores(run).T, strict=True)
    table = ResultTable(
        "Discriminant scores", [*row_columns(given.table.data), *scores, ("predicted when held out", predicted)]
    )
    if is_streamed(run):
        from eigenlens_engine.methods.predict.fisher.streamed import with_all_scores

        return with_all_scores(run, table)
    return table


def confusion_table(run: Run) -> ResultTable:
    labels = lda_input(run).target.labels
    predicted = zip([f"predicted {label}" for label in labels], lda_validation(run).confusion.T, strict=True)
    return ResultTable("Discriminant confusion", [("true class", labels), *predicted])


def tables(run: Run) -> list[ResultTable]:
    return [separation_table(run), coefficients_table(run), scores_table(run), confusion_table(run)]
