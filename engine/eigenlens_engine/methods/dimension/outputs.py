"""The dimensionality results as tables and in words."""

import numpy as np

from eigenlens_engine.core.notices import counted
from eigenlens_engine.core.tables import Cells, ResultTable
from eigenlens_engine.maths.data_budget import Budget
from eigenlens_engine.methods.dimension.distances import Distances
from eigenlens_engine.methods.dimension.intrinsic import IntrinsicDimension
from eigenlens_engine.methods.dimension.own_data import intrinsic, preservation
from eigenlens_engine.methods.dimension.space import EmptySpace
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
        f"about {value:.1f} by {name}" for name, value in list(estimates(result).items())[:2] if not np.isnan(value)
    ] or ["unknown"]
    # The estimates are noisy, and can come out above the number of features.
    verdict = (
        ": the rows spread in every direction" if min(result.twonn, result.mle) > 0.9 * result.n_features > 1 else ""
    )
    at = min(np.flatnonzero(curve.kept >= _MOST_KEPT), default=-1)
    count = curve.components[at]
    return (
        f"The intrinsic dimension of {counted(result.n_features, 'feature')} is {' and '.join(local)}{verdict}. "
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


def space_table(space: EmptySpace) -> ResultTable:
    uniform = space.uniform
    columns: list[tuple[str, Cells]] = [
        ("dimensions", uniform.dimensions),
        ("occupied cells", uniform.occupied),
        ("log10 share", uniform.log_share),
        ("log10 expected share", uniform.log_expected),
        ("log10 samples needed", space.log_needed),
    ]
    if space.own:
        gap = (0, len(uniform.occupied) - len(space.own.occupied))
        columns.append(("log10 share of the data", np.pad(space.own.log_share, gap, constant_values=np.nan)))
    return ResultTable("Empty space", columns)


def contrast_table(result: Distances) -> ResultTable:
    curves = [("random", metric, curve) for metric, curve in result.uniform.items()]
    curves += [("the data", result.metric, result.own)] if result.own else []
    rows = [
        (points, metric, *numbers)
        for points, metric, curve in curves
        for numbers in zip(curve.dimensions, curve.ratio, curve.spread, strict=True)
    ]
    names = ("points", "metric", "dimensions", "nearest / farthest", "sd / mean")
    return ResultTable("Distances", list(zip(names, zip(*rows, strict=True), strict=True)))


def noise_table(result: Distances) -> ResultTable:
    own = [("the data", result.own_noise.accuracy)] if result.own_noise else []
    made_up = ("two made-up classes", result.noise.accuracy)
    return ResultTable("Accuracy with noise", [("noise columns", result.noise.added), made_up, *own])


def budget_table(budget: Budget) -> ResultTable:
    names, values = zip(*budget.lines(), strict=True)
    return ResultTable("Data budget", [("quantity", names), ("value", values)])
