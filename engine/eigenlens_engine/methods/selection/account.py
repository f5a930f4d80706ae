"""What the selection did, in the words of a paper's methods."""

from typing import cast

from eigenlens_engine.core.notices import counted, listed
from eigenlens_engine.methods.selection.offered import annotations, coded
from eigenlens_engine.methods.selection.sentences import spread_text
from eigenlens_engine.methods.selection.stages import choice, current_method, forced_in, search_cost
from eigenlens_engine.methods.selection.validation.stages import permutations, verdict
from eigenlens_engine.picking.wrappers.estimators import estimator_title
from eigenlens_engine.picking.wrappers.plan import criterion_title
from eigenlens_engine.settings.selection import Strategy
from eigenlens_engine.stages import Run
from eigenlens_engine.validate.sentences import group_sizes_text, refitting

REFERENCES = {
    "Ambroise and McLachlan, 2002": "Ambroise C, McLachlan GJ (2002). Selection bias in gene extraction on the basis "
    "of microarray gene-expression data. Proceedings of the National Academy of Sciences 99, 6562–6566.",
    "Ding and Peng, 2005": "Ding C, Peng H (2005). Minimum redundancy feature selection from microarray gene "
    "expression data. Journal of Bioinformatics and Computational Biology 3, 185–205.",
    "Kohavi and John, 1997": "Kohavi R, John GH (1997). Wrappers for feature subset selection. Artificial Intelligence "
    "97, 273–324.",
    "Pedregosa et al., 2011": "Pedregosa F, Varoquaux G, Gramfort A, et al. (2011). Scikit-learn: machine learning in "
    "Python. Journal of Machine Learning Research 12, 2825–2830.",
    "Peng et al., 2005": "Peng H, Long F, Ding C (2005). Feature selection based on mutual information: criteria of "
    "max-dependency, max-relevance, and min-redundancy. IEEE Transactions on Pattern Analysis and Machine "
    "Intelligence 27, 1226–1238.",
    "Tibshirani, 1996": "Tibshirani R (1996). Regression shrinkage and selection via the lasso. Journal of the Royal "
    "Statistical Society B 58, 267–288.",
    "Wold et al., 2001": "Wold S, Sjöström M, Eriksson L (2001). PLS-regression: a basic tool of chemometrics. "
    "Chemometrics and Intelligent Laboratory Systems 58, 109–130.",
    "Zou and Hastie, 2005": "Zou H, Hastie T (2005). Regularization and variable selection via the elastic net. "
    "Journal of the Royal Statistical Society B 67, 301–320.",
}
_PENALTIES = {
    "lasso": "a least-squares lasso (Tibshirani, 1996)",
    "elastic-net": "a least-squares elastic net with equal shares of both penalties (Zou and Hastie, 2005)",
}
_RELEVANCES = {"f": "F statistic", "forest": "random-forest importance", "ks": "Kolmogorov–Smirnov distance"}
_MEASURES = {
    "pearson": "the size of their Pearson correlation with it",
    "spearman": "the size of their Spearman correlation with it",
    "f": "their F statistic",
    "mi": "their mutual information with it, on bins of equal counts",
}


def selection(run: Run) -> str:
    result, settings = choice(run, current_method(run)), run.read(lambda recipe: recipe.selection)
    method, problem = result.method, result.problem
    if method == "mrmr":
        how = (
            "minimum redundancy and maximum relevance (Ding and Peng, 2005), as the quotient of a feature's "
            f"{_RELEVANCES[settings.relevance]} and its mean absolute correlation with the earlier picks"
        )
    elif method in ("mid", "miq"):
        form = "difference" if method == "mid" else "quotient"
        how = f"minimum redundancy and maximum relevance (Peng et al., 2005), as a {form} of mutual informations"
    elif method == "vip":
        how = (
            "their importance in the projection (VIP; Wold et al., 2001) of a PLS model of the standardised features, "
            f"with up to {counted(settings.components, 'component')}"
        )
    elif method in _PENALTIES:
        coding = ", with the classes as 0/1 columns" if problem.target.is_class else ""
        how = f"the order in which they enter the path of {_PENALTIES[method]}, standardised{coding}"
    elif method in _MEASURES:
        how = _MEASURES[method]
    else:
        criterion = criterion_title(settings.search.criterion, problem.target)
        how = f"{method} search (Kohavi and John, 1997), with the criterion “{criterion}”"
        searched = search_cost(run, cast(Strategy, method)).n_features + len(forced_in(run))
        how += f", among a shortlist of the {searched:,} of highest F" if searched < len(problem.features) else ""
    forced = f" Included by hand: {listed(forced_in(run), 20)}." if forced_in(run) else ""
    forced += f" Barred by hand: {listed(settings.forced_out, 20)}." if settings.forced_out else ""
    forced += f" Annotations among the candidates: {listed(annotations(run), 20)}." if annotations(run) else ""
    target, rows = problem.target, counted(len(problem.target.values), coded(run).data.row_noun)
    if target.is_class:
        rows += ": " + listed([f"{n:,} {name}" for name, n in zip(target.labels, target.class_sizes, strict=True)], 12)
    count = f"{len(result.names):,} of {counted(len(problem.features), 'feature')}"
    return f"To predict “{target.name}” ({rows}), we selected {count} by {how}.{forced}"


def validation(run: Run) -> list[str]:
    result, seed = verdict(run), run.read(lambda recipe: recipe.selection.validation.seed)
    design = result.design
    library = "" if design.estimator == "linear" else " in scikit-learn (Pedregosa et al., 2011)"
    repeats = f"{design.folds.repeats} repeats, " if design.folds.repeats > 1 else ""
    kind, metric = ("stratified ", "balanced accuracy") if design.target.is_class else ("", "R²")
    sentences = [
        f"The selection was assessed with {estimator_title(design.estimator, design.target)}{library} by {kind}"
        f"{design.n_folds}-fold cross-validation ({repeats}seed {seed}), and repeated within each training fold to "
        "avoid selection bias (Ambroise and McLachlan, 2002).",
        refitting(run),
        group_sizes_text(design.data),
        "The classes were weighted equally." if design.target.is_class else "",
        f"The {metric} of the held-out predictions was {result.honest:.2f} (SD {spread_text(result.spread)} over the "
        f"folds), against {result.validation.baseline:z.2f} by chance.",
        "" if result.auc is None else f"The area under the ROC curve (AUC) was {result.auc:.2f}, as the folds' mean.",
    ]
    return list(filter(None, sentences))


def permutation_test(run: Run) -> str:
    test, how = permutations(run), "" if verdict(run).design.folds.groups is None else " that respected the groups"
    how += ", on the folds of the first repeat" if verdict(run).design.folds.repeats > 1 else ""
    return (
        f"A permutation test with {counted(len(test.shuffled), 'shuffle')} of the target{how}, with the selection "
        f"repeated for each, gave p = {test.p:.2g}."
    )
