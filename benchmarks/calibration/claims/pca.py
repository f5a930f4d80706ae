"""Principal components.

Intervals need a truth to cover, so their tables have a strong and a weak component, among noise.
"""

from dataclasses import replace
from functools import cache, partial

import numpy as np

from calibration.claim import Claim
from calibration.tables import GAPPY, REPLICATED, SHAPES, Shape
from eigenlens_engine.components import parallel_count, pca_fit
from eigenlens_engine.core.arrays import Bools, Floats
from eigenlens_engine.core.figure import Curve
from eigenlens_engine.maths.model_distances import LEVELS, Distances
from eigenlens_engine.methods.pca.figures import full_score_figure
from eigenlens_engine.methods.pca.meaning.bootstrap import Intervals, intervals
from eigenlens_engine.methods.pca.meaning.supplementary import annotations, association_sentence
from eigenlens_engine.methods.pca.new_data import new_distances
from eigenlens_engine.methods.pca.outliers import outliers
from eigenlens_engine.methods.pca.retention.stages import retention
from eigenlens_engine.settings.preparation import FixedOrder

Random = np.random.Generator
RARE = Shape("21,000 rows of rare events", 21_000, 6, noise="rare")
VERY_WIDE = Shape("20 × 1,000", 20, 1000)
TWO = {"pca.n_components": 2}
FILLED_BY_PCA = {"preparation": FixedOrder(missing="pca").preparation}


def finds_components(shape: Shape, rng: Random, changes: dict[str, object] | None = None) -> bool:
    return parallel_count(shape.draw(rng).run(changes)).count > 0


def predicts_cells(shape: Shape, rng: Random) -> bool:
    found = retention(shape.draw(rng).run(FILLED_BY_PCA)).cellwise
    return found is not None and found.count > 0


def in_ellipse(shape: Shape, rng: Random) -> Bools:
    run, further = shape.draw(rng).run({"pca_view.ellipses": True}), replace(shape, rows=200, gaps=0).draw(rng)
    points = pca_fit(run).transform(further.values, [0, 1]) @ [1, 1j]
    outlines = [curve.x + 1j * curve.y for curve in full_score_figure(run).layers if isinstance(curve, Curve)]
    # An outline winds once round a point inside it.
    rays = [outline[:, None] - points for outline in outlines]
    return np.array([np.abs(np.angle(ray[1:] / ray[:-1]).sum(axis=0)) > np.pi for ray in rays])


def annotation_p(shape: Shape, rng: Random) -> Bools:
    run = shape.draw(rng).run(amount=np.nan_to_num(shape.draw(rng).values[:, 0]))
    return np.array([one.p_value for one in annotations(run) if one.name != "subject"]) < 0.05


def v_test(shape: Shape, rng: Random) -> Bools:
    found = annotations(shape.draw(rng).run())
    return np.abs([one.categories.v_test for one in found if one.categories and one.name == "class"]) > 1.96


def names_an_annotation(shape: Shape, rng: Random) -> bool:
    return "“class” accounts for" in association_sentence(annotations(shape.draw(rng).run()))


@cache
def _planted(n_columns: int) -> tuple[Floats, Floats, Floats]:
    """A mixing of noise, and the shares and axes of the correlation matrix that it gives."""
    axes = np.zeros((2, n_columns))
    axes[0, : n_columns // 2] = axes[1, n_columns // 2 :] = (n_columns / 2) ** -0.5
    variances = np.array([[0.6], [0.1]]) * (n_columns / 2 - 1) + 1
    mixing = np.eye(n_columns)
    for axis, (variance,) in zip(axes, variances, strict=True):
        rest = (n_columns / 2 - variance) / (n_columns / 2 - 1)
        mixing += (rest**0.5 - 1) * np.diag(axis > 0) + (variance**0.5 - rest**0.5) * np.outer(axis, axis)
    return mixing, np.linalg.eigvalsh(mixing @ mixing)[::-1] / n_columns, axes


def clear_of_zero(shape: Shape, rng: Random) -> Bools:
    return intervals(shape.draw(rng).run()).loadings[:, 0].prod(axis=0) > 0


@cache
def _distances(are_new: bool, shape: Shape, seed: int) -> Distances:
    rng = np.random.default_rng(seed)
    if not are_new:
        return outliers(shape.draw(rng).run(TWO))
    new = replace(shape, rows=60, replicates=1).draw(rng).source()
    return new_distances(shape.draw(rng).run({**TWO, "pca.new_data": new}))


def beyond(are_new: bool, name: str, place: int, shape: Shape, rng: Random) -> Bools:
    found = _distances(are_new, shape, rng.integers(2**32))
    return found.t2 > found.t2_limits[place] if name == "T²" else found.q > found.q_limits[place]


@cache
def _planted_intervals(shape: Shape, seed: int) -> Intervals:
    return intervals(shape.draw(np.random.default_rng(seed), _planted(shape.columns)[0]).run())


def covers_share(place: int, shape: Shape, rng: Random) -> bool:
    low, high = _planted_intervals(shape, rng.integers(2**32)).shares[:, place]
    return low <= _planted(shape.columns)[1][place] <= high


def covers_loadings(place: int, shape: Shape, rng: Random) -> Bools:
    low, high = _planted_intervals(shape, rng.integers(2**32)).loadings[:, place]
    axis = _planted(shape.columns)[2][place]
    truth = axis * np.sign((low + high) @ axis)
    return (low <= truth) & (truth <= high)


CLAIMS = (
    Claim("Parallel analysis finds a component", 0.05, finds_components, trials=60),
    Claim("The same, on a long table", 0.05, finds_components, (RARE,), trials=20),
    Claim("The same, with gaps filled by PCA", 0.05, partial(finds_components, changes=FILLED_BY_PCA), (GAPPY,), 60),
    Claim("Cross-validation finds a component", 0.05, predicts_cells, (GAPPY, REPLICATED), trials=20),
    *(
        Claim(
            f"{rows} beyond the {level:.0%} limit of {name}",
            1 - level,
            partial(beyond, new, name, at),
            shapes,
            20,
            rows,
        )
        for rows, new, shapes in (("Fitted rows", False, SHAPES), ("New rows", True, (*SHAPES, VERY_WIDE)))
        for name in ("T²", "Q")
        for at, level in enumerate(LEVELS)
    ),
    Claim("A class's ellipse holds a further row", 0.95, in_ellipse, trials=30),
    Claim("An annotation's p is under 0.05", 0.05, annotation_p, trials=20),
    Claim("A category's v-test is past 1.96", 0.05, v_test, trials=20),
    Claim("The headline names an annotation", 0.05, names_an_annotation),
    *(
        Claim(f"The interval covers {what} of {which}", 0.95, partial(covers, at), trials=25, seed="planted")
        for what, covers, count in (("the share", covers_share, 3), ("a loading", covers_loadings, 2))
        for at, which in enumerate(("a strong component", "a weak component", "a component of noise")[:count])
    ),
    Claim("A loading of noise is clear of zero", 0.05, clear_of_zero, trials=8),
)
