"""Fisher's discriminant as tables and facts."""

import numpy as np

from eigenlens_engine.core.names import component_names
from eigenlens_engine.core.tables import Cells, ResultTable, row_columns
from eigenlens_engine.maths.lda import LdaModel
from eigenlens_engine.methods.predict.fisher.stages import lda_fit, lda_input, lda_validation, training_accuracy
from eigenlens_engine.prepare.block import Block
from eigenlens_engine.prepare.replicates.stages import kept_together
from eigenlens_engine.sources.streaming.writing import table_of_rows
from eigenlens_engine.stages import Run


def discriminant_names(model: LdaModel) -> list[str]:
    return component_names(len(model.coefficients), "LD")


def discriminant_title(model: LdaModel, position: int) -> str:
    share = f" ({model.explained_variance_ratio[position]:.1%} of the separation)"
    return f"LD{position + 1}{share if len(model.coefficients) > 1 else ''}"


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
    given, model, validation = lda_input(run), lda_fit(run), lda_validation(run)
    labels = np.array(given.target.labels, dtype=object)
    untested = np.setdiff1d(given.table.data.row_ids, validation.tested.row_ids)

    def columns(block: Block) -> list[tuple[str, Cells]]:
        tested = np.flatnonzero(~np.isin(block.data.row_ids, untested))
        named = np.full(block.n_samples, None, dtype=object)
        named[tested] = labels[validation.held_out.predict(block.data.take(tested) if len(untested) else block.data)]
        scores = zip(discriminant_names(model), model.transform(block.values).T, strict=True)
        return [*row_columns(block.data), *scores, ("predicted when held out", named)]

    return table_of_rows("Discriminant scores", given.blocks, columns)


def confusion_table(run: Run) -> ResultTable:
    labels = lda_input(run).target.labels
    predicted = zip([f"predicted {label}" for label in labels], lda_validation(run).confusion.T, strict=True)
    return ResultTable("Discriminant confusion", [("true class", labels), *predicted])


def facts(run: Run) -> dict[str, object]:
    given, model, validation = lda_input(run), lda_fit(run), lda_validation(run)
    return {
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
        "group": kept_together(run),
    }
