"""What PCA did, in the words of a paper's methods."""

from eigenlens_engine.components import pca_kept
from eigenlens_engine.components.resampling import measured
from eigenlens_engine.core.notices import counted, listed
from eigenlens_engine.methods.pca.meaning.bootstrap import intervals
from eigenlens_engine.methods.pca.meaning.varimax import rotated
from eigenlens_engine.methods.pca.outliers import judging_model, outliers
from eigenlens_engine.methods.pca.retention.stages import retention
from eigenlens_engine.prepare.chosen import chosen_features
from eigenlens_engine.prepare.replicates.stages import kept_together
from eigenlens_engine.stages import Run

REFERENCES = {
    "Horn, 1965": "Horn JL (1965). A rationale and test for the number of factors in factor analysis. Psychometrika "
    "30, 179–185.",
    "Jolliffe, 2002": "Jolliffe IT (2002). Principal Component Analysis, 2nd edition. Springer, New York.",
    "Nomikos and MacGregor, 1995": "Nomikos P, MacGregor JF (1995). Multivariate SPC charts for monitoring batch "
    "processes. Technometrics 37, 41–59.",
}
NEW_ROWS = (
    "New samples were prepared and projected with what was learnt from the fitted ones. Where those were few, the "
    "limits came from held-out samples, with the preparation and the scaling refitted in each fold."
)
_SCALES = {
    "standard": "centred and scaled to unit variance",
    "none": "centred but not scaled",
    "pareto": "centred and divided by the square root of their standard deviation (Pareto scaling)",
    "range": "centred and divided by their range",
}


def fit_sentence(run: Run) -> str:
    kept, settings = pca_kept(run), run.read(lambda recipe: recipe.pca)
    subset = f" ({listed(chosen_features(run).features, 20)})" if settings.features else ""
    return (
        f"Principal component analysis (Jolliffe, 2002) was applied to {counted(kept.n_samples, 'sample')} and "
        f"{counted(len(kept.mean), 'feature')}{subset}, {_SCALES[settings.scale]}. Variances have the divisor n − 1. "
        "Loadings are the entries of the eigenvectors, which have length 1, and each component's largest is positive. "
        f"We kept {counted(kept.n_components, 'component')}, with {kept.explained_variance_ratio.sum():.1%} of the "
        "variance."
    )


def varimax_meaning(run: Run) -> str:
    standard = run.read(lambda recipe: recipe.pca.scale == "standard")
    measure = "correlations of the features" if standard else "covariances of the scaled features"
    return f"Varimax loadings are not eigenvectors, but the {measure} with the rotated scores."


def varimax_sentence(run: Run) -> str:
    count = counted(len(rotated(run).rotation), "component")
    return f"Varimax with Kaiser's normalisation rotated {count}. {varimax_meaning(run)}"


def count_sentence(run: Run) -> str:
    gaps = "" if measured(run).gaps is None else ", leaving the filled values out,"
    count = retention(run).recommended or "none"
    return f"Parallel analysis (Horn, 1965) at the 5% level{_together(run)}{gaps} supported {count}."


def screening_sentence(run: Run) -> str:
    outliers(run)
    widened = " and the 99% limit of T²" * any(notice.code == "skewed-limit" for notice in run.notices)
    return (
        f"Samples were screened by Hotelling's T² and the squared residual Q on "
        f"{counted(judging_model(run).n_components, 'component')}, with limits at 95% and 99%, those of Q{widened} "
        "from a moment-matched χ² distribution (Nomikos and MacGregor, 1995)."
    )


def bootstrap_sentence(run: Run) -> str:
    return (
        f"The 95% intervals of loadings and shares are symmetric bootstrap intervals from {intervals(run).n_draws} "
        f"resamples{_together(run)}. Those of shares were extended to the share among the samples that were not drawn."
    )


def _together(run: Run) -> str:
    return f" with the samples of each “{name}” kept together" if (name := kept_together(run)) else ""
