"""What the components mean, as tables."""

from collections.abc import Iterator, Sequence

import numpy as np

from eigenlens_engine.arrays import Floats
from eigenlens_engine.export.tables import Cells, ResultTable, row_columns
from eigenlens_engine.projection.meaning.bootstrap import intervals
from eigenlens_engine.projection.meaning.formula import weights_and_constants
from eigenlens_engine.projection.meaning.quality import feature_contributions, feature_correlations, row_quality
from eigenlens_engine.projection.meaning.supplementary import Supplement, supplements
from eigenlens_engine.projection.meaning.varimax import rotated, rotated_scores
from eigenlens_engine.projection.names import component_names
from eigenlens_engine.projection.stages import kept_positions, pca_fit, pca_input, pca_kept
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
            ("feature", pca_input(run).features),
            *_by_component("correlation", correlations),
            *_by_component("cos2", correlations**2),
            *_by_component("contribution %", feature_contributions(kept)),
        ],
    )


def row_quality_table(run: Run) -> ResultTable:
    quality = row_quality(run, kept_positions(run))
    measures = [*_by_component("cos2", quality.cos2), *_by_component("contribution %", quality.contribution)]
    return ResultTable("Row quality", [*row_columns(pca_input(run).data), *measures])


def formula_table(run: Run) -> ResultTable:
    given = pca_input(run)
    weights, constants = weights_and_constants(pca_kept(run))
    terms = _by_component("weight", np.vstack([weights.T, constants]))
    return ResultTable("Formulas", [("term", [*given.features, "(constant)"]), ("unit", [*given.units, ""]), *terms])


def _long_table(title: str, names: Sequence[str], rows: Sequence[Sequence[object]]) -> ResultTable:
    return ResultTable(title, [(name, [row[place] for row in rows]) for place, name in enumerate(names)])


def annotation_table(found: Sequence[Supplement]) -> ResultTable:
    rows = [
        (one.name, name, one.explained[at], one.p_value[at], None if one.correlation is None else one.correlation[at])
        for one in found
        for at, name in enumerate(component_names(len(one.explained)))
    ]
    return _long_table("Annotations", ("annotation", "component", "R2", "p", "correlation"), rows)


def category_table(found: Sequence[Supplement]) -> ResultTable:
    rows = [
        (
            one.name,
            label,
            groups.counts[code],
            name,
            *(part[code, at] for part in (groups.centres, groups.cos2, groups.v_test)),
        )
        for one in found
        if (groups := one.categories)
        for code, label in enumerate(groups.labels)
        for at, name in enumerate(component_names(len(one.explained)))
    ]
    return _long_table("Categories", ("annotation", "category", "rows", "component", "centre", "cos2", "v-test"), rows)


def supplementary_tables(run: Run) -> list[ResultTable]:
    found = supplements(run, kept_positions(run))
    return [table for table in (annotation_table(found), category_table(found)) if table.n_rows]


def varimax_tables(run: Run) -> list[ResultTable]:
    given = pca_input(run)
    return [
        ResultTable("Varimax loadings", [("feature", given.features), *_by_component("", rotated(run).loadings, "RC")]),
        ResultTable("Varimax scores", [*row_columns(given.data), *_by_component("", rotated_scores(run), "RC")]),
    ]


def interval_tables(run: Run) -> list[ResultTable]:
    found, fit = intervals(run), pca_fit(run)
    names = component_names(len(found.agreement))
    loadings: list[tuple[str, Cells]] = [("feature", pca_input(run).features)]
    for place, name in enumerate(names):
        low, high = found.loadings[:, place]
        loadings += [(name, fit.components[place]), (f"{name} 2.5%", low), (f"{name} 97.5%", high)]
    shares = [
        ("share", fit.explained_variance_ratio[: len(names)]),
        ("2.5%", found.shares[0]),
        ("97.5%", found.shares[1]),
    ]
    return [ResultTable("Loading intervals", loadings), ResultTable("Share intervals", [("component", names), *shares])]


def tables(run: Run) -> list[ResultTable]:
    """Those that take no refitting."""
    return [feature_quality_table(run), row_quality_table(run), formula_table(run), *supplementary_tables(run)]
