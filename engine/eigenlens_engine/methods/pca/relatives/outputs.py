"""The relatives' results as tables and as the command's JSON."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from eigenlens_engine.core.arrays import Floats
from eigenlens_engine.core.tables import Cells, ResultTable, row_columns
from eigenlens_engine.figures.meaning import blanked
from eigenlens_engine.maths.factors import ChiSquared
from eigenlens_engine.methods.pca.relatives.categories import coded
from eigenlens_engine.methods.pca.relatives.factors import factor_fit, rotated_factors
from eigenlens_engine.methods.pca.relatives.reliability import enough_factors, scales, suitability
from eigenlens_engine.methods.pca.relatives.stages import (
    solution,
    solution_row_quality,
    supplementary_items,
    supplementary_rows,
)
from eigenlens_engine.prepare.replicates.stages import kept_together
from eigenlens_engine.stages import Run


def _kept(run: Run, values: Floats, measure: str = "") -> Iterator[tuple[str, Cells]]:
    reading = solution(run).reading
    return ((f"{reading.names[at]} {measure}".strip(), values[:, at]) for at in range(reading.n_kept))


def adjusted_shares(run: Run) -> Floats:
    """Greenacre's, for MCA. The 0/1 coding itself makes most of the inertia, so plain shares look poor."""
    values, count = solution(run).eigenvalues, len(coded(run).questions)
    between = np.sum(values**2) - values.sum() / count
    return count / (count - 1) * np.maximum(values - 1 / count, 0) ** 2 / between if between > 1e-12 else 0 * values


def eigenvalue_table(run: Run) -> ResultTable:
    found = solution(run)
    names, shares = found.reading.names, found.reading.shares
    columns: list[tuple[str, Cells]] = [
        (found.reading.noun.lower(), names),
        ("eigenvalue" if found.inertia else "variance", shares * found.eigenvalues.sum()),
        ("share", shares),
        ("cumulative share", np.cumsum(shares)),
    ]
    if run.read(lambda recipe: recipe.pca.method == "mca"):
        columns.append(("adjusted share", adjusted_shares(run)[: len(names)]))
    return ResultTable("Dimensions", columns)


def rows_table(run: Run) -> ResultTable:
    found = solution(run)
    columns = [*row_columns(found.data), *_kept(run, found.scores)]
    if found.inertia:
        quality = solution_row_quality(found)
        columns += [*_kept(run, quality.cos2, "cos2"), *_kept(run, quality.contribution, "contribution %")]
    return ResultTable("Row scores", columns)


def columns_table(run: Run) -> ResultTable:
    found = solution(run)
    measures = [
        *_kept(run, found.points),
        *_kept(run, found.reading.correlations**2, "cos2"),
        *_kept(run, found.reading.contributions, "contribution %"),
    ]
    return ResultTable("Column scores", [("feature", found.reading.features), *measures])


def variables_table(run: Run) -> ResultTable:
    """The share of each dimension that goes with a whole variable: r² for a number, η² for categories."""
    found, fit = coded(run), solution(run)
    parts = np.add.reduceat(found.fit.axes**2, found.starts)
    n_questions = len(found.questions) if run.read(lambda recipe: recipe.pca.method == "mca") else 1
    links = parts * fit.eigenvalues[: parts.shape[1]] * n_questions
    names = [*found.numeric, *(one.name for one in found.questions)]
    measures = [*_kept(run, links, "R2"), *_kept(run, 100 * parts, "contribution %")]
    return ResultTable("Variables", [("variable", names), *measures])


def supplementary_table(run: Run) -> ResultTable:
    items = [(item.name, item.kind, item.values) for item in supplementary_items(run)]
    if rows := supplementary_rows(run):
        items += [(rows[0].row_name(at), "excluded row", scores) for at, scores in enumerate(rows[1])]
    values = np.reshape([each for _, _, each in items], (len(items), len(solution(run).reading.names)))
    kinds = [kind.replace("number", "number (correlation)") for _, kind, _ in items]
    return ResultTable(
        "Supplementary items", [("item", [name for name, _, _ in items]), ("kind", kinds), *_kept(run, values)]
    )


def loadings_table(run: Run) -> ResultTable:
    return _items_table(run, solution(run).reading.loadings)


def loadings_excerpt(run: Run) -> ResultTable:
    """As a paper prints it: by factor, rounded, and with the small loadings blanked."""
    loadings = solution(run).reading.loadings
    table, sizes = _items_table(run, blanked(run, loadings)), np.abs(loadings)
    order = np.lexsort([-sizes.max(axis=1), sizes.argmax(axis=1)])
    (heading, names), *numbers = table.columns
    rounded = [(name, np.round(cells, 2)[order] + 0) for name, cells in numbers if name != "uniqueness"]
    return replace(table, columns=[(heading, [names[at] for at in order]), *rounded])


def _items_table(run: Run, loadings: Floats) -> ResultTable:
    uniquenesses = factor_fit(run).uniquenesses
    without = np.full(len(uniquenesses), np.nan)
    for scale in scales(run):
        without[scale.items] = scale.alpha_without
    return ResultTable(
        "Factor loadings",
        [
            ("item", solution(run).reading.features),
            *_kept(run, loadings),
            ("communality", 1 - uniquenesses),
            ("uniqueness", uniquenesses),
            ("KMO", suitability(run).item_kmo),
            ("alpha if dropped", without),
        ],
    )


def scales_table(run: Run) -> ResultTable:
    reading, found = solution(run).reading, scales(run)
    names = np.array(reading.features, dtype=object)
    return ResultTable(
        "Scales",
        [
            ("factor", reading.names),
            ("Cronbach's alpha", np.array([one.alpha for one in found])),
            ("items", [", ".join(names[one.items]) for one in found]),
            ("of which reversed", [", ".join(names[one.items[one.is_reversed]]) for one in found]),
        ],
    )


def factor_correlations_table(run: Run) -> ResultTable:
    correlations = _kept(run, rotated_factors(run).correlations.round(14) + 0)
    return ResultTable("Factor correlations", [("factor", solution(run).reading.names), *correlations])


def facts(run: Run) -> dict[str, object]:
    found = solution(run)
    reading, count = found.reading, found.reading.n_kept
    return {
        "method": run.read(lambda recipe: recipe.pca.method),
        "n_samples": found.data.n_samples,
        "rows": found.data.row_ids + 1,
        "group": kept_together(run),
        "features": list(reading.features),
        "scores": found.scores[:, :count],
        "eigenvalues": found.eigenvalues,
        "shares": reading.shares[:count],
        "column_scores" if found.inertia else "loadings": found.points[:, :count],
        "contributions": reading.contributions[:, :count],
    }


def factor_facts(run: Run) -> dict[str, object]:
    def of(test: ChiSquared | None) -> dict[str, float] | None:
        return {"chi2": test.value, "df": test.freedom, "p": test.p} if test else None

    return {
        "rotation": run.read(lambda recipe: recipe.pca.rotation),
        "uniquenesses": factor_fit(run).uniquenesses,
        "communalities": 1 - factor_fit(run).uniquenesses,
        "factor_correlations": rotated_factors(run).correlations,
        "kmo": suitability(run).kmo,
        "bartlett": of(suitability(run).bartlett),
        "fit": of(enough_factors(run)),
        "alpha": [one.alpha if len(one.items) > 1 else None for one in scales(run)],
    }
