"""The keys of `select --json`."""

from typing import cast

from eigenlens_engine.methods.selection.offered import coded
from eigenlens_engine.methods.selection.outputs import shown_scores
from eigenlens_engine.methods.selection.shift.stages import shift
from eigenlens_engine.methods.selection.stages import choice, current_method, greedy_path, search_path
from eigenlens_engine.methods.selection.validation.stages import comparison, verdict
from eigenlens_engine.settings.selection import Strategy
from eigenlens_engine.stages import Run


def picks(run: Run) -> dict[str, object]:
    result, together = choice(run, method := current_method(run)), coded(run).data.together
    facts: dict[str, object] = {"method": method, "selected": result.names, "group": together and together.name}
    if result.steps:
        facts["relevance"] = [pick.relevance for pick in result.steps.picks]
        facts["redundancy"] = [pick.redundancy for pick in result.steps.picks]
    if result.picks.path:
        path = search_path(run, cast(Strategy, method))
        scores = shown_scores(path, run.read(lambda recipe: recipe.selection.search.criterion))
        facts["path"] = [{"size": len(one), "score": score} for one, score in zip(path.subsets, scores, strict=True)]
    if method == "exhaustive":
        greedy = greedy_path(run).subsets[path.subsets.index(result.selected)]
        facts["greedy"] = result.problem.features.named(greedy)
    return facts


def validation(run: Run) -> dict[str, object]:
    result = verdict(run)
    facts = {
        "honest": result.honest,
        "leaky": result.leaky,
        "baseline": result.validation.baseline,
        "metric": "balanced_accuracy" if result.design.target.is_class else "r2",
        "spread": result.spread,
        "auc": result.auc,
        "suggested_k": result.validation.suggested_k,
        "folds": result.design.n_folds,
        "repeats": result.design.folds.repeats,
        "picked_in_folds": dict(result.validation.frequencies(result.k)),
    }
    return {"validation": facts}


def methods(run: Run) -> dict[str, object]:
    return {"validation": {"methods": {one.method: one.honest for one in comparison(run)}}}


def against(run: Run) -> dict[str, object]:
    result = shift(run)
    found = result.distances
    facts = {
        "distance": dict(zip(found.names, found.distance, strict=True)),
        "disagree": result.disagreeing,
        "one_side_only": (*found.only[0], *found.only[1]),
        "auc": result.auc,
    }
    return {"against": facts}
