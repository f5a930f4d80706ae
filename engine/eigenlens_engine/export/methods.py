"""What each analysis did, in the words of a paper's methods. A source is cited as it is keyed in `REFERENCES`."""

from eigenlens_engine.core.notices import counted, listed
from eigenlens_engine.methods.faces.evaluation import evaluation
from eigenlens_engine.methods.faces.outputs import metric_text, model_in_use
from eigenlens_engine.methods.pca.outliers import judging_model
from eigenlens_engine.methods.pca.retention.stages import retention
from eigenlens_engine.methods.pca.stages import pca_kept
from eigenlens_engine.methods.predict.fisher.stages import lda_fit, lda_input, lda_validation
from eigenlens_engine.methods.selection.sentences import spread_text
from eigenlens_engine.methods.selection.stages import choice, current_method, forced_in
from eigenlens_engine.methods.selection.validation.stages import verdict
from eigenlens_engine.methods.selection.wrappers.estimators import estimator_title
from eigenlens_engine.methods.selection.wrappers.plan import criterion_title
from eigenlens_engine.prepare.chosen import chosen_features
from eigenlens_engine.stages import Run
from eigenlens_engine.version import __version__

REFERENCES = {
    "Ambroise and McLachlan, 2002": "Ambroise C, McLachlan GJ (2002). Selection bias in gene extraction on the basis "
    "of microarray gene-expression data. Proceedings of the National Academy of Sciences 99, 6562–6566.",
    "Belhumeur et al., 1997": "Belhumeur PN, Hespanha JP, Kriegman DJ (1997). Eigenfaces vs. Fisherfaces: recognition "
    "using class specific linear projection. IEEE Transactions on Pattern Analysis and Machine Intelligence 19, "
    "711–720.",
    "Chen et al., 2010": "Chen Y, Wiesel A, Eldar YC, Hero AO (2010). Shrinkage algorithms for MMSE covariance "
    "estimation. IEEE Transactions on Signal Processing 58, 5016–5029.",
    "Ding and Peng, 2005": "Ding C, Peng H (2005). Minimum redundancy feature selection from microarray gene "
    "expression data. Journal of Bioinformatics and Computational Biology 3, 185–205.",
    "Fisher, 1936": "Fisher RA (1936). The use of multiple measurements in taxonomic problems. Annals of Eugenics 7, "
    "179–188.",
    "Harris et al., 2020": "Harris CR, Millman KJ, van der Walt SJ, et al. (2020). Array programming with NumPy. "
    "Nature 585, 357–362.",
    "Hillas, 1985": "Hillas AM (1985). Cerenkov light images of EAS produced by primary gamma rays and by nuclei. "
    "Proceedings of the 19th International Cosmic Ray Conference 3, 445–448.",
    "Horn, 1965": "Horn JL (1965). A rationale and test for the number of factors in factor analysis. Psychometrika "
    "30, 179–185.",
    "Jolliffe, 2002": "Jolliffe IT (2002). Principal Component Analysis, 2nd edition. Springer, New York.",
    "Kohavi and John, 1997": "Kohavi R, John GH (1997). Wrappers for feature subset selection. Artificial Intelligence "
    "97, 273–324.",
    "Nomikos and MacGregor, 1995": "Nomikos P, MacGregor JF (1995). Multivariate SPC charts for monitoring batch "
    "processes. Technometrics 37, 41–59.",
    "Pedregosa et al., 2011": "Pedregosa F, Varoquaux G, Gramfort A, et al. (2011). Scikit-learn: machine learning in "
    "Python. Journal of Machine Learning Research 12, 2825–2830.",
    "Peng et al., 2005": "Peng H, Long F, Ding C (2005). Feature selection based on mutual information: criteria of "
    "max-dependency, max-relevance, and min-redundancy. IEEE Transactions on Pattern Analysis and Machine "
    "Intelligence 27, 1226–1238.",
    "Turk and Pentland, 1991": "Turk M, Pentland A (1991). Eigenfaces for recognition. Journal of Cognitive "
    "Neuroscience 3, 71–86.",
}
SOFTWARE = f"The analysis was made with Eigenlens {__version__}, which computes with NumPy (Harris et al., 2020)."
CAMERA = (
    "Each pixel's waveform was reduced to an amplitude and a time, each image was cleaned and described by its "
    "moments (Hillas, 1985), and the direction was found where the axes of the images cross."
)

_SCALES = {
    "standard": "centred and scaled to unit variance",
    "none": "centred but not scaled",
    "pareto": "centred and divided by the square root of their standard deviation (Pareto scaling)",
    "range": "centred and divided by their range",
}
_RELEVANCES = {"f": "F statistic", "forest": "random-forest importance", "ks": "Kolmogorov–Smirnov distance"}
_MEASURES = {
    "pearson": "the size of their Pearson correlation with it",
    "spearman": "the size of their Spearman correlation with it",
    "f": "their F statistic",
    "mi": "their mutual information with it, on bins of equal counts",
}


def cited_in(text: str) -> list[str]:
    return [reference for citation, reference in REFERENCES.items() if f"({citation})" in text]


def components(run: Run) -> str:
    kept, settings = pca_kept(run), run.read(lambda recipe: recipe.pca)
    subset = f" ({listed(chosen_features(run).features, 20)})" if settings.features else ""
    share = kept.explained_variance_ratio.sum()
    return (
        f"Principal component analysis (Jolliffe, 2002) was applied to {counted(kept.n_samples, 'sample')} and "
        f"{counted(len(kept.mean), 'feature')}{subset}, {_SCALES[settings.scale]}. Variances have the divisor n − 1, "
        f"and each component's largest loading is positive. We kept {counted(kept.n_components, 'component')}, with "
        f"{share:.1%} of the variance."
    )


def component_count(run: Run) -> str:
    return f"Parallel analysis (Horn, 1965) at the 5% level supported {retention(run).recommended or 'none'}."


def outliers(run: Run) -> str:
    return (
        f"Samples were screened by Hotelling's T² and the squared residual Q on "
        f"{counted(judging_model(run).n_components, 'component')}, with limits at 95% and 99%, those of Q from a "
        "moment-matched χ² distribution (Nomikos and MacGregor, 1995)."
    )


def discriminant(run: Run) -> str:
    target, model, validation = lda_input(run).target, lda_fit(run), lda_validation(run)
    rule = "" if run.read(lambda recipe: recipe.lda.shrinkage) else " (Chen et al., 2010)"
    shrunk = f", with the covariance shrunk by {model.shrinkage:.2g} towards its diagonal{rule}"
    chosen = " The features were chosen beforehand, not again in each fold."
    return (
        f"The {len(target.labels):,} classes of “{target.name}” were separated by linear discriminant analysis "
        f"(Fisher, 1936){shrunk if model.shrinkage else ''}. The priors were the classes' shares. "
        f"Its accuracy by {validation.scheme}, with the preparation "
        f"refitted in each fold, was {validation.accuracy:.1%}, against {validation.baseline:.1%} for always naming "
        f"the largest class.{chosen if run.read(lambda recipe: recipe.pca.features) else ''}"
    )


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
    elif method in _MEASURES:
        how = _MEASURES[method]
    else:
        criterion = criterion_title(settings.search.criterion, problem.target)
        how = f"{method} search (Kohavi and John, 1997), with the criterion “{criterion}”"
        how += f", among the {settings.search.shortlist:,} of highest F" if settings.search.shortlist else ""
    forced = f" Included by hand: {listed(forced_in(run), 20)}." if forced_in(run) else ""
    forced += f" Barred by hand: {listed(settings.forced_out, 20)}." if settings.forced_out else ""
    count = f"{len(result.names):,} of {counted(len(problem.features), 'feature')}"
    return f"To predict “{problem.target.name}”, we selected {count} by {how}.{forced}"


def validation(run: Run) -> str:
    result, settings = verdict(run), run.read(lambda recipe: recipe.selection.validation)
    design = result.design
    library = "" if design.estimator == "linear" else " in scikit-learn (Pedregosa et al., 2011)"
    kind, metric = ("stratified ", "balanced accuracy") if design.target.is_class else ("", "R²")
    grouped = f", never splitting a group of “{settings.group}”" if settings.group else ""
    return (
        f"The selection was assessed with {estimator_title(design.estimator, design.target)}{library} by {kind}"
        f"{len(design.splits)}-fold cross-validation (seed {settings.seed}{grouped}). Preparation and selection were "
        "repeated within each training fold to avoid selection bias (Ambroise and McLachlan, 2002). The "
        f"{metric} of the held-out predictions was {result.honest:.2f} (SD {spread_text(result.spread)} over the "
        f"folds), against {result.validation.baseline:z.2f} by chance."
        f"{' The classes were weighted equally.' if design.target.is_class else ''}"
    )


def eigenfaces(run: Run) -> str:
    model = model_in_use(run)
    return (
        f"The {counted(model.n_samples, 'picture')} were centred on their mean and described by "
        f"{counted(model.n_components, 'eigenface')} (Turk and Pentland, 1991), with "
        f"{model.explained_variance_ratio.sum():.1%} of the variance."
    )


def recognition(run: Run) -> str:
    result = evaluation(run, from_curves=True)
    source = " (Belhumeur et al., 1997)" if result.metric.method == "fisherfaces" else ""
    return (
        f"Recognition ({metric_text(result.metric)}){source} was tested on {len(result.tested):,} pictures held out of "
        f"the fit ({result.description}), and was right for {result.accuracy:.1%}."
    )
