"""PCA's results as tables and in words."""

from dataclasses import replace
from functools import partial

from eigenlens_engine.components import chosen_rows, pca_fit, pca_kept
from eigenlens_engine.core.names import component_names
from eigenlens_engine.core.notices import counted
from eigenlens_engine.core.tables import Cells, ResultTable, row_columns
from eigenlens_engine.maths.pca import PcaModel, variance_columns
from eigenlens_engine.methods.pca.meaning.reading import read_plane, shown_axes
from eigenlens_engine.methods.pca.relatives import sentences as relatives
from eigenlens_engine.methods.pca.stages import is_pca
from eigenlens_engine.prepare.block import Block
from eigenlens_engine.prepare.chosen import chosen_features
from eigenlens_engine.sources.streaming.writing import table_of_rows
from eigenlens_engine.stages import Run


def variance_sentence(kept: PcaModel) -> str:
    count, shares = kept.n_components, kept.explained_variance_ratio
    sentence = (
        f"{counted(count, 'component')} {'carries' if count == 1 else 'carry'} {shares.sum():.1%} "
        f"of the variance of {counted(len(kept.mean), 'feature')}"
    )
    return f"{sentence}; the first two carry {shares[:2].sum():.1%}." if count > 2 else f"{sentence}."


def kept_sentence(run: Run) -> str:
    return variance_sentence(pca_kept(run)) if is_pca(run) else relatives.kept_sentence(run)


def plane_sentence(run: Run) -> str:
    found, shown = shown_axes(run), sorted(set(read_plane(run)))
    names, share = " and ".join(found.names[place] for place in shown), found.shares[shown].sum()
    whole = "inertia" if found.noun == "Dimension" else "variance"
    caution = ", so rows that look close here may be far apart" if share < 0.5 else ""
    return f"{names} {'show' if len(shown) > 1 else 'shows'} {share:.1%} of the {whole}{caution}."


def variance_table(run: Run) -> ResultTable:
    return ResultTable("Variance", variance_columns(pca_fit(run)))


def loadings_table(run: Run) -> ResultTable:
    kept = pca_kept(run)
    named = zip(component_names(kept.n_components), kept.components, strict=True)
    return ResultTable("Loadings", [("feature", chosen_features(run).features), *named])


def scores_table(run: Run) -> ResultTable:
    columns = partial(_score_columns, pca_kept(run))
    return table_of_rows("Scores", chosen_rows(run), columns)


def _score_columns(model: PcaModel, block: Block) -> list[tuple[str, Cells]]:
    scores = zip(component_names(model.n_components), model.transform(block.values).T, strict=True)
    return [*row_columns(block.data), *scores]


def loadings_excerpt(run: Run) -> ResultTable:
    return replace(loadings_table(run), title="Loadings (eigenvectors)")
