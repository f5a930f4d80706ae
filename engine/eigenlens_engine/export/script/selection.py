"""What a script has to do to select features and validate them."""

from collections.abc import Sequence

import numpy as np

from eigenlens_engine.core.dataset import Column
from eigenlens_engine.export.script.preparation import BY_EIGENLENS, Step, needs_eigenlens
from eigenlens_engine.methods.selection.offered import coded, left_out
from eigenlens_engine.methods.selection.stages import choice, current_method, forced_in
from eigenlens_engine.methods.selection.validation.scoring import MOST_TRAINING_ROWS
from eigenlens_engine.methods.selection.validation.stages import verdict
from eigenlens_engine.picking.candidates.coding import MOST_LEVELS
from eigenlens_engine.picking.wrappers.estimators import NEIGHBOURS, TREES
from eigenlens_engine.stages import Run

_WIDE = 200  # features, from which the libraries' loops over columns take minutes


def selection(run: Run) -> Step:
    method, settings = current_method(run), run.read(lambda recipe: recipe.selection)
    result, barred = choice(run, method), left_out(run)
    categories = [each for each in coded(run).coding.categories if each.name not in barred]
    if needs_eigenlens(run) or forced_in(run) or any(each.n_levels > MOST_LEVELS for each in categories):
        return BY_EIGENLENS
    is_wide, is_usual = len(result.problem.features) > _WIDE, method != "mrmr" or settings.relevance == "f"
    is_plain_search = (
        method in ("forward", "backward")
        and settings.search.criterion == "linear"
        and not (settings.search.shortlist or coded(run).data.together or result.picks.notices)
    )
    if method in ("mid", "miq") or (method == "mrmr" and categories and is_usual):
        by = "mrmr"
    elif is_plain_search:
        by = "sequential" if categories or is_wide else "library"
    elif method in ("mrmr", "f", "pearson", "spearman") and not categories:
        by = "library"
    else:
        return BY_EIGENLENS
    return {
        "by": by if coded(run).coding.preparer.features else "project",
        "k": min(settings.k, len(result.problem.features)),
        "is_class": result.problem.target.is_class,
        "is_wide": is_wide and is_usual,
        "categories": [each.name for each in categories],
        "barred": list(barred),
    }


def validation(run: Run) -> Step:
    result, data = verdict(run), coded(run).data
    design, group = result.design, data.together
    is_sampled = design.estimator != "linear" and len(design.folds.splits[0][0]) >= MOST_TRAINING_ROWS
    asked = run.read(lambda recipe: recipe.selection.validation.folds)
    has_odd_groups = group is not None and (
        group.mark
        or group.by_row_id
        or np.isnan(data.values(data.column(group.name))).any()
        or len(design.folds.splits) < asked
    )
    if selection(run)["by"] == "project" or is_sampled or has_odd_groups or design.folds.repeats > 1:
        return {**BY_EIGENLENS, "k": result.k}
    return {
        "by": "script",
        "folds": len(design.folds.splits),
        "group": group and group.name,
        "group_order": group is not None and _order(data.column(group.name)),
        "neighbours": NEIGHBOURS,
        "trees": TREES,
    }


def _order(column: Column) -> Sequence[str]:
    """The labels, if Eigenlens has them in another order than Python's. Grouped folds depend on it."""
    labels = list(map(str, column.labels))
    return labels if labels != sorted(labels) else ()
