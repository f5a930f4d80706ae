"""What a script has to do for each step, and whether the libraries can do it or Eigenlens must."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from eigenlens_engine.core.dataset import Column, Dataset
from eigenlens_engine.core.errors import DataError
from eigenlens_engine.export.script.literals import Code, expression, literal
from eigenlens_engine.methods.faces.evaluation import evaluation
from eigenlens_engine.methods.faces.stages import components_in_use
from eigenlens_engine.methods.pca.outliers import judging_model
from eigenlens_engine.methods.pca.stages import pca_kept
from eigenlens_engine.methods.predict.fisher.stages import lda_fit, lda_input, lda_validation
from eigenlens_engine.methods.selection.candidates.coding import MOST_LEVELS
from eigenlens_engine.methods.selection.stages import choice, coded, current_method, forced_in, labelled, left_out
from eigenlens_engine.methods.selection.validation.scoring import MOST_TRAINING_ROWS
from eigenlens_engine.methods.selection.validation.stages import verdict
from eigenlens_engine.methods.selection.wrappers.estimators import NEIGHBOURS, TREES
from eigenlens_engine.prepare.chosen import chosen_features
from eigenlens_engine.prepare.filling import MOST_DONORS
from eigenlens_engine.prepare.rows import passing_rows
from eigenlens_engine.prepare.stages import full_table, prepared, table
from eigenlens_engine.settings.preparation import RowFilter
from eigenlens_engine.sources.derived.formula import names_in
from eigenlens_engine.sources.loading import source_stream
from eigenlens_engine.stages import Run

Step = dict[str, Any]  # what the template is told

_OPERATORS = {"=": "==", "≠": "!=", "<": "<", "≤": "<=", ">": ">", "≥": ">="}
_WIDE = 200  # features, from which the libraries' loops over columns take minutes
_BY_EIGENLENS: Step = {"by": "project"}


def rows(run: Run) -> Step:
    data, derived = full_table(run), run.read(lambda recipe: recipe.derived)
    formulas = [(column.name, expression(column.formula, data.by_name)) for column in derived]
    made = {column.name for column in derived}
    named = (name for column in derived for name in names_in(column.formula))
    excluded = np.intersect1d(data.row_ids, run.read(lambda recipe: recipe.excluded_rows)).astype(int)
    numbers = [column for column in data.features if not column.is_categorical]
    others = [name for name, column in data.by_name.items() if column.role != "feature" or column.is_categorical]
    return {
        "derived": formulas,
        "inputs": [name for name in dict.fromkeys(named) if name in data.by_name and name not in made],
        "excluded": excluded.tolist(),
        "filters": [_test(data, each) for each in run.read(lambda recipe: recipe.preparation.filters)],
        "numbers": [column.name for column in numbers] if len(numbers) <= max(len(others), 12) else None,
        "others": others,
        "categories": [column.name for column in data.features if column.is_categorical],
    }


def _test(data: Dataset, row_filter: RowFilter) -> Code:
    column = data.column(row_filter.column)
    cells, value = f"table[{column.name!r}]", row_filter.value.strip()
    if row_filter.test not in _OPERATORS:
        return Code(f"{cells}.{'notna' if row_filter.test == 'is present' else 'isna'}()")
    if column.kind == "date":  # dates stay text in the script, and text has another order
        passing = np.unique(data.groups(column).codes[passing_rows(data, row_filter)])
        return Code(f"{cells}.isin({literal([str(column.labels[code]) for code in passing])})")
    compared = literal(float(value.replace("−", "-")) if column.kind == "number" else value)
    test = f"{cells} {_OPERATORS[row_filter.test]} {compared}"
    return Code(f"{cells}.notna() & ({test})" if row_filter.test == "≠" else test)


def preparation(run: Run) -> Step:
    settings, data, preparer = run.read(lambda recipe: recipe.preparation), table(run), prepared(run).preparer
    has_gaps = bool(np.isnan(data.matrix([column for column in data.features if column.kind == "number"])).any())
    fill = settings.missing if has_gaps else None
    if fill == "pca" or (fill == "neighbours" and data.n_samples > MOST_DONORS):
        return _BY_EIGENLENS
    levels = {
        name: (coding.column, float(level) if data.column(coding.column).kind == "number" else str(level))
        for coding in preparer.one_hot
        for name, level in zip(coding.names, coding.levels, strict=True)
    }
    return {"by": "script", "fill": fill, "levels": levels}


def _needs_eigenlens(run: Run) -> bool:
    """Whether the script cannot prepare the rows of a fold by itself."""
    return source_stream(run) is not None or preparation(run) is _BY_EIGENLENS


def components(run: Run) -> Step:
    count, features = pca_kept(run).n_components, chosen_features(run).features
    if source_stream(run):
        return _BY_EIGENLENS
    is_subset = features != prepared(run).features
    return {
        "by": "script",
        "count": count,
        "judging": judging_model(run).n_components,
        "subset": is_subset and features,
    }


def eigenfaces(run: Run) -> Step:
    try:
        is_tested = bool(len(evaluation(run, from_curves=True).tested))
    except DataError:
        is_tested = False
    return {"by": "script", "count": components_in_use(run), "is_tested": is_tested}


def discriminant(run: Run) -> Step:
    given, model, validation = lda_input(run), lda_fit(run), lda_validation(run)
    if _needs_eigenlens(run) or model.is_perfect or len(validation.rows) < len(given.rows):
        return _BY_EIGENLENS
    settings, (n_rows, n_features) = run.read(lambda recipe: recipe.lda), given.table.values.shape
    n_folds = n_rows if settings.leave_one_out else min(settings.folds, int(given.target.class_sizes.max()))
    fewest = n_rows - -(-n_rows // n_folds) - len(given.target.labels)  # degrees of freedom in a training fold
    if settings.shrinkage == 0 and n_features > fewest:
        return _BY_EIGENLENS
    is_shrunk = n_features > fewest / 2 if settings.shrinkage is None else settings.shrinkage > 0
    return {"by": "numpy" if is_shrunk else "library", "folds": n_folds, "subset": components(run)["subset"]}


def selection(run: Run) -> Step:
    method, settings = current_method(run), run.read(lambda recipe: recipe.selection)
    result, barred = choice(run, method), left_out(run)
    categories = [each for each in coded(run).coding.categories if each.name not in barred]
    if _needs_eigenlens(run) or forced_in(run) or any(each.n_levels > MOST_LEVELS for each in categories):
        return _BY_EIGENLENS
    is_wide, is_usual = len(result.problem.features) > _WIDE, method != "mrmr" or settings.relevance == "f"
    is_plain_search = (
        method in ("forward", "backward")
        and settings.search.criterion == "linear"
        and not (settings.search.shortlist or settings.validation.group or result.picks.notices)
    )
    if method in ("mid", "miq") or (method == "mrmr" and categories and is_usual):
        by = "mrmr"
    elif is_plain_search:
        by = "sequential" if categories or is_wide else "library"
    elif method in ("mrmr", "f", "pearson", "spearman") and not categories:
        by = "library"
    else:
        return _BY_EIGENLENS
    return {
        "by": by if coded(run).coding.preparer else "project",
        "k": min(settings.k, len(result.problem.features)),
        "is_class": result.problem.target.is_class,
        "is_wide": is_wide and is_usual,
        "categories": [each.name for each in categories],
        "barred": list(barred),
    }


def validation(run: Run) -> Step:
    result, data = verdict(run), labelled(run).data
    design, group = result.design, run.read(lambda recipe: recipe.selection.validation.group)
    is_sampled = design.estimator != "linear" and len(design.splits[0][0]) >= MOST_TRAINING_ROWS
    asked = run.read(lambda recipe: recipe.selection.validation.folds)
    has_odd_groups = group is not None and (
        np.isnan(data.values(data.column(group))).any() or len(design.splits) < asked
    )
    if selection(run)["by"] == "project" or is_sampled or has_odd_groups:
        return {**_BY_EIGENLENS, "k": result.k}
    return {
        "by": "script",
        "folds": len(design.splits),
        "group_order": group is not None and _order(data.column(group)),
        "neighbours": NEIGHBOURS,
        "trees": TREES,
    }


def _order(column: Column) -> Sequence[str]:
    """The labels, if Eigenlens has them in another order than Python's. Grouped folds depend on it."""
    labels = list(map(str, column.labels))
    return labels if labels != sorted(labels) else ()
