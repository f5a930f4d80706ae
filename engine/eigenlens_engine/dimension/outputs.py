"""The dimensionality results as tables and in words."""

import numpy as np

from eigenlens_engine.dimension.budget import Budget
from eigenlens_engine.dimension.distances import Distances
from eigenlens_engine.dimension.intrinsic import IntrinsicDimension
from eigenlens_engine.dimension.own_data import intrinsic, mapped_rows, pca_map, preservation, tsne_map
from eigenlens_engine.dimension.space import EmptySpace, Filling
from eigenlens_engine.export.tables import ResultTable, row_columns
from eigenlens_engine.notices import counted
from eigenlens_engine.stages import Run

_MOST_KEPT = 0.9


def estimates(result: IntrinsicDimension) -> dict[str, float]:
    return {
        "TwoNN": result.twonn,
        "Levina–Bickel": result.mle,
        "Participation ratio": result.participation_ratio,
        "Features": result.n_features,
    }


def dimension_sentence(run: Run) -> str:
    result, curve = intrinsic(run), preservation(run)
    local = [
        f"{value:.1f} by {name}" for name, value in list(estimates(result).items())[:2] if not np.isnan(value)
    ] or ["unknown"]
    at = min(np.flatnonzero(curve.kept >= _MOST_KEPT), default=-1)
    count = curve.components[at]
    return (
        f"The intrinsic dimension of {counted(result.n_features, 'feature')} is {' and '.join(local)}. "
        f"{counted(count, 'component')} {'keeps' if count == 1 else 'keep'} {curve.kept[at]:.0%} "
        f"of each row's {counted(curve.n_neighbours, 'nearest neighbour')}."
    )


def intrinsic_table(run: Run) -> ResultTable:
    named = estimates(intrinsic(run))
    return ResultTable("Intrinsic dimension", [("estimate", list(named)), ("dimensions", list(named.values()))])


def neighbours_table(run: Run) -> ResultTable:
    curve = preservation(run)
    return ResultTable(
        "Neighbours kept",
        [("components", curve.components), ("share of neighbours", curve.kept), ("share of variance", curve.variance)],
    )


def maps_table(run: Run) -> ResultTable:
    places = np.hstack([pca_map(run).places, tsne_map(run).places])
    named = zip(("PC1", "PC2", "t-SNE 1", "t-SNE 2"), places.T, strict=True)
    return ResultTable("PCA and t-SNE", [*row_columns(mapped_rows(run)), *named])


def _filling_table(title: str, filling: Filling) -> ResultTable:
    columns = [
        ("dimensions", filling.dimensions),
        ("occupied cells", filling.occupied),
        ("log10 share", filling.log_share),
        ("log10 share expected of uniform points", filling.log_expected),
    ]
    return ResultTable(title, columns)


def space_tables(space: EmptySpace) -> list[ResultTable]:
    uniform = _filling_table("Empty space", space.uniform)
    uniform = ResultTable(uniform.title, [*uniform.columns, ("log10 samples needed", space.log_needed)])
    return [uniform] if space.own is None else [uniform, _filling_table("Empty space of the data", space.own)]


def distance_tables(result: Distances) -> list[ResultTable]:
    curves = [(f"{metric} distances of random points", curve) for metric, curve in result.uniform.items()]
    curves += [(f"{result.metric} distances of the data", result.own)] if result.own else []
    found = [
        ResultTable(
            title.capitalize(),
            [("dimensions", curve.dimensions), ("nearest / farthest", curve.ratio), ("sd / mean", curve.spread)],
        )
        for title, curve in curves
    ]
    noise = [("noise columns", result.noise.added), ("two made-up classes", result.noise.accuracy)]
    noise += [("the data", result.own_noise.accuracy)] if result.own_noise else []
    return [*found, ResultTable("Accuracy with noise columns", noise)]


def budget_table(budget: Budget) -> ResultTable:
    names, values = zip(*budget.lines(), strict=True)
    return ResultTable("Data budget", [("quantity", names), ("value", values)])


def tables(run: Run) -> list[ResultTable]:
    """Those about the open data. The t-SNE map, which takes seconds, is `maps_table`."""
    return [intrinsic_table(run), neighbours_table(run)]
