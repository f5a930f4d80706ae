"""What the components mean, as tables."""

from collections.abc import Iterator, Sequence

import numpy as np

from eigenlens_engine.components import pca_fit, pca_kept
from eigenlens_engine.core.arrays import Floats
from eigenlens_engine.core.names import component_names
from eigenlens_engine.core.tables import Cells, ResultTable, row_columns
from eigenlens_engine.methods.pca.meaning.bootstrap import intervals
from eigenlens_engine.methods.pca.meaning.formula import weights_and_constants
from eigenlens_engine.methods.pca.meaning.quality import feature_contributions, feature_correlations, row_quality
from eigenlens_engine.methods.pca.meaning.supplementary import annotations
from eigenlens_engine.methods.pca.meaning.varimax import rotated, rotated_scores
from eigenlens_engine.methods.pca.stages import fitted_names, kept_positions
from eigenlens_engine.prepare.chosen import chosen_features
from eigenlens_engine.stages import Run


def _by_component(measure: str, values: Floats, prefix: str = "PC") -> Iterator[tuple[str, Cells]]:
    names = component_names(values.shape[1], prefix)
    return zip([f"{name} {measure}".strip() for name in names], values.T, strict=True)


def feature_quality_table(run: Run) -> ResultTable:
    kept = pca_kept(run)
    correlations = feature_correlations(kept)
    return ResultTable(
        "Feature quality",
        [
            ("feature", chosen_features(run).features),
            *_by_component("correlation", correlations),
            *_by_component("cos2", correlations**2),
            *_by_component("contribution %", feature_contributions(kept)),
        ],
    )


def row_quality_table(run: Run) -> ResultTable:
    quality = row_quality(run, kept_positions(run))
    measures = [*_by_component("cos2", quality.cos2), *_by_component("contribution %", quality.contribution)]
    return ResultTable("Row quality", [*row_columns(chosen_features(run).data), *measures])


def formula_table(run: Run) -> ResultTable:
    given = chosen_features(run)
    weights, constants = weights_and_constants(pca_kept(run))
    terms = _by_component("weight", np.vstack([weights.T, constants]))
    return ResultTable("Formulas", [("term", [*given.features, "(constant)"]), ("unit", [*given.units, ""]), *terms])


def _long_table(title: str, names: Sequence[str], rows: Sequence[Sequence[object]]) -> ResultTable:
    return ResultTable(title, [(name, [row[place] for row in rows]) for place, name in enumerate(names)])


def annotation_table(run: Run) -> ResultTable:
    rows = [
        (one.name, name, one.explained[at], one.p_value[at], None if one.correlation is None else one.correlation[at])
        for one in annotations(run)
        for at, name in enumerate(fitted_names(run)[: len(one.explained)])
    ]
    return _long_table("Annotations", ("annotation", "component", "R2", "p", "correlation"), rows)


def category_table(run: Run) -> ResultTable:
    rows = [
        (
            one.name,
            label,
            groups.counts[code],
            name,
            *(part[code, at] for part in (groups.centres, groups.cos2, groups.v_test)),
        )
        for one in annotations(run)
        if (groups := one.categories)
        for code, label in enumerate(groups.labels)
        for at, name in enumerate(fitted_names(run)[: len(one.explained)])
    ]
    return _long_table("Categories", ("annotation", "category", "rows", "component", "centre", "cos2", "v-test"), rows)


def varimax_loadings_table(run: Run) -> ResultTable:
    loadings = _by_component("", rotated(run).loadings, "RC")
    return ResultTable("Varimax loadings", [("feature", chosen_features(run).features), *loadings])


def varimax_scores_table(run: Run) -> ResultTable:
    scores = _by_component("", rotated_scores(run), "RC")
    return ResultTable("Varimax scores", [*row_columns(chosen_features(run).data), *scores])


def loading_intervals_table(run: Run) -> ResultTable:
    low, high = intervals(run).loadings
    columns: list[tuple[str, Cells]] = [("feature", chosen_features(run).features)]
    for place, name in enumerate(component_names(len(low))):
        columns += [
            (name, pca_fit(run).components[place]),
            (f"{name} 2.5%", low[place]),
            (f"{name} 97.5%", high[place]),
        ]
    return ResultTable("Loading intervals", columns)


def share_intervals_table(run: Run) -> ResultTable:
    low, high = intervals(run).shares
    shares = [("share", pca_fit(run).explained_variance_ratio[: len(low)]), ("2.5%", low), ("97.5%", high)]
    return ResultTable("Share intervals", [("component", component_names(len(low))), *shares])
