"""A map in words: for the headline, and for a paper."""

from eigenlens_engine.associations import outputs
from eigenlens_engine.core.notices import counted
from eigenlens_engine.methods.maps import stages
from eigenlens_engine.methods.maps.measuring import metric
from eigenlens_engine.stages import Run

REFERENCES = {
    "Gower, 1966": "Gower JC (1966). Some distance properties of latent root and vector methods used in multivariate "
    "analysis. Biometrika 53, 325–338.",
    "Kruskal, 1964": "Kruskal JB (1964). Multidimensional scaling by optimizing goodness of fit to a nonmetric "
    "hypothesis. Psychometrika 29, 1–27.",
    "van der Maaten and Hinton, 2008": "van der Maaten L, Hinton G (2008). Visualizing data using t-SNE. Journal of "
    "Machine Learning Research 9, 2579–2605.",
}
TSNE_CAUTION = "Its axes, and the sizes of clusters and the gaps between them, mean nothing; even noise forms clusters."


def _verdict(stress: float) -> str:
    """Clarke's rules of thumb."""
    return "good" if stress < 0.1 else "usable" if stress <= stages.POOR_STRESS else "poor"


def finding(run: Run) -> str:
    found, faith, on = stages.mapped(run), stages.faithfulness(run), metric(run).title
    if (method := stages.method_of(run)) == "tsne":
        nearest = counted(faith.n_neighbours, "nearest neighbour")
        return f"t-SNE on {on} keeps {faith.kept:.0%} of each row's {nearest}. {TSNE_CAUTION}"
    if method == "nmds" and found.nmds:
        axes, stress = counted(len(found.titles), "axis", "axes"), found.nmds.stress
        said = f"NMDS on {on} has a stress of {stress:.3f} on {axes}, which is {_verdict(stress)}"
    else:
        said = f"PCoA on {on} shows {stages.spectrum(run).shares[stages.shown_axes(run)].sum():.0%} of the variation"
    return f"{said}; the distances as drawn have a rank correlation of {faith.correlation:.2f} with the true ones."


def negative_eigenvalues(run: Run) -> str | None:
    if stages.method_of(run) != "pcoa" or not (found := stages.spectrum(run)).negative_share:
        return None
    count, last = int((found.eigenvalues < 0).sum()), found.eigenvalues[max(stages.shown_axes(run))]
    effect = (
        "All are smaller than the axes drawn, so the map stands."
        if -found.eigenvalues[-1] < last
        else "The largest outweighs an axis that is drawn, so prefer NMDS."
    )
    return (
        f"Of the eigenvalues, {count:,} {'is' if count == 1 else 'are'} negative ({found.negative_share:.1%} of the "
        f"positive ones' sum), since no flat space holds these distances exactly. {effect}"
    )


def methods_text(run: Run) -> list[str]:
    found, faith, method = stages.mapped(run), stages.faithfulness(run), stages.method_of(run)
    start = f"{found.data.n_samples:,} samples were mapped from their {metric(run).title} by"
    if method == "tsne":
        return [
            f"{start} exact t-SNE (van der Maaten and Hinton, 2008), with a perplexity of {stages.perplexity(run):.3g} "
            f"and a start from their principal coordinates. The map kept {faith.kept:.0%} of each sample's "
            f"{counted(faith.n_neighbours, 'nearest neighbour')}."
        ]
    if fit := found.nmds:
        return [
            f"{start} non-metric multidimensional scaling (Kruskal, 1964) on "
            f"{counted(len(found.titles), 'axis', 'axes')}, with weak ties. The lowest stress, {fit.stress:.3f}, was "
            f"reached from {fit.n_best} of {fit.n_starts} starts, and that solution was rotated to its principal axes."
        ]
    sentences = [f"{start} principal coordinates analysis (Gower, 1966)."]
    if share := stages.spectrum(run).negative_share:
        sentences.append(
            f"Negative eigenvalues were not corrected; they came to {share:.1%} of the sum of the positive ones, "
            "to which the axes' percentages refer."
        )
    return sentences


def caption(run: Run) -> str:
    return f"The samples, mapped from their {metric(run).title}. {outputs.caption(run, stages.ORDINATION)}".strip()
