"""PCA done by hand, one textbook step at a time, and checked against scikit-learn."""

from dataclasses import dataclass, replace

import numpy as np

from eigenlens_engine.components import pca_fit, pca_kept
from eigenlens_engine.core.arrays import Floats, Ints
from eigenlens_engine.core.errors import DataError
from eigenlens_engine.core.names import component_names
from eigenlens_engine.core.notices import Notice, counted
from eigenlens_engine.maths.eigen import axis_signs
from eigenlens_engine.maths.pca import fit_pca
from eigenlens_engine.maths.sampling import sample_notices, sampled_rows
from eigenlens_engine.prepare.chosen import chosen_features
from eigenlens_engine.stages import Run, stage

STEP_TITLES = (
    "The data",
    "Centre",
    "Covariance",
    "Eigenvalues and vectors",
    "Choose k",
    "Build W",
    "Project",
    "Compare with scikit-learn",
)
_EXAMPLE_COUNT = 2
# scikit-learn's exact solver holds the GIL, so these keep the window from stalling while it runs.
_MOST_FEATURES = 500
_MOST_ROWS = 20_000
_MOST_OPERATIONS = 25_000_000


@dataclass(frozen=True, eq=False)
class Walkthrough:
    features: tuple[str, ...]
    row_numbers: Ints
    values: Floats
    divisor: Floats
    centred: Floats
    covariance: Floats
    eigenvalues: Floats
    eigenvectors: Floats  # as columns
    count: int
    scores: Floats
    units: tuple[str, ...] = ()

    @property
    def is_scaled(self) -> bool:
        return bool((self.divisor != 1).any())

    @property
    def shares(self) -> Floats:
        return self.eigenvalues / self.eigenvalues.sum()


@dataclass(frozen=True, eq=False)
class Comparison:
    scores: Floats  # scikit-learn's, with their signs as they came
    signs: Floats  # what turns them our way
    difference: float  # the largest, up to sign, as a share of the largest score


@dataclass(frozen=True, eq=False)
class Step:
    formula: str  # with the shapes
    explanation: str
    matrix: Floats
    row_names: list[str]
    column_names: list[str]


def walk_through(values: Floats, divisor: Floats, count: int, features: tuple[str, ...], rows: Ints) -> Walkthrough:
    centred = (values - values.mean(axis=0)) / divisor
    covariance = centred.T @ centred / (len(values) - 1)
    rising_values, rising_vectors = np.linalg.eigh(covariance)
    eigenvalues, eigenvectors = rising_values[::-1], rising_vectors[:, ::-1]
    eigenvalues = np.where(eigenvalues > 1e-14 * eigenvalues[0], eigenvalues, 0)
    eigenvectors = eigenvectors * axis_signs(eigenvectors.T)
    count = min(count, int(np.count_nonzero(eigenvalues)), len(values) - 1)
    if not count:
        raise DataError("The sampled rows are all alike, so there are no steps to show. Use the small example.")
    scores = centred @ eigenvectors[:, :count]
    return Walkthrough(features, rows, values, divisor, centred, covariance, eigenvalues, eigenvectors, count, scores)


@stage
def walkthrough(run: Run) -> Walkthrough:
    if run.read(lambda recipe: recipe.pca_view.steps.example or recipe.source is None):
        values = np.random.default_rng(0).normal(size=(8, 4))
        return walk_through(values, np.ones(4), _EXAMPLE_COUNT, tuple(component_names(4, "x")), np.arange(1, 9))
    given, fit = chosen_features(run), pca_fit(run)
    n_rows, n_columns = given.values.shape
    columns = np.sort(np.argsort(-fit.column_variance * fit.divisor**2, kind="stable")[:_MOST_FEATURES])
    if len(columns) < n_columns:
        text = (
            f"The steps use the {len(columns)} most variable of the {n_columns:,} features, so that their covariance "
            "matrix can be shown. The other pages use all of them."
        )
        run.note(Notice("steps-fewer-features", text))
    rows = sampled_rows(n_rows, min(_MOST_OPERATIONS // len(columns) ** 2, _MOST_ROWS))
    run.note(*sample_notices("This page", len(rows), n_rows))
    values, divisor = given.values[np.ix_(rows, columns)], fit.divisor[columns]
    if len(rows) < n_rows and np.ptp(values, axis=0).any():
        divisor = fit_pca(values, 1, run.read(lambda recipe: recipe.pca.scale)).divisor
    features = tuple(given.features[place] for place in columns)
    walk = walk_through(values, divisor, pca_kept(run).n_components, features, given.data.row_ids[rows] + 1)
    return replace(walk, units=tuple(given.units[place] for place in columns))


@stage
def comparison(run: Run) -> Comparison:
    from sklearn.decomposition import PCA

    walk = walkthrough(run)
    scores = PCA(walk.count, svd_solver="full").fit_transform(walk.values / walk.divisor)
    signs = np.where(np.sum(walk.scores * scores, axis=0) < 0, -1.0, 1.0)
    return Comparison(scores, signs, float(np.abs(walk.scores - scores * signs).max() / np.abs(walk.scores).max()))


def step_at(run: Run, position: int) -> Step:
    """The step at this position of STEP_TITLES. Only the last waits for scikit-learn to load."""
    own = _own_steps(run)
    if position < len(own):
        return own[position]
    walk, found = walkthrough(run), comparison(run)
    call = f'PCA({walk.count}, svd_solver="full").fit_transform({"X / scale" if walk.is_scaled else "X"})'
    formula = f"{call}   ({len(found.scores):,} × {walk.count})"
    return replace(own[-1], formula=formula, explanation=_verdict(found), matrix=found.scores)


@stage
def _own_steps(run: Run) -> tuple[Step, ...]:
    walk = walkthrough(run)
    (n, p), k = walk.values.shape, walk.count
    rows, features = [str(number) for number in walk.row_numbers.tolist()], list(walk.features)
    every, kept, cumulative = component_names(p), component_names(k), np.cumsum(walk.shares)
    scaling = ", and divide by its scale so that its unit does not matter" if walk.is_scaled else ""
    return (
        Step(
            f"X   ({n:,} × {p})",
            f"One row for each of {counted(n, 'sample')}, and one column for each of {counted(p, 'feature')}.",
            walk.values,
            rows,
            features,
        ),
        Step(
            f"Z = {'(X − mean) / scale' if walk.is_scaled else 'X − mean'}   ({n:,} × {p})",
            f"Subtract each column's mean{scaling}. The cloud of points now lies around the origin.",
            walk.centred,
            rows,
            features,
        ),
        Step(
            f"C = ZᵀZ / (n − 1)   ({p} × {p})",
            "The diagonal holds each feature's variance; the rest says how each pair varies together.",
            walk.covariance,
            features,
            features,
        ),
        Step(
            f"C v = λ v   ({counted(p, 'eigenvalue')}, and eigenvectors {p} × {p})",
            "Each eigenvector v is a direction in the cloud, and its eigenvalue λ is the variance along it. "
            "They are sorted, largest first.",
            np.vstack([walk.eigenvalues, walk.eigenvectors]),
            ["eigenvalue λ", *features],
            every,
        ),
        Step(
            f"share = λ / Σλ   (k = {k} of {p})",
            f"Keep the directions with the most variance: the first {k} of {p} hold {cumulative[k - 1]:.1%} of it.",
            np.column_stack([walk.eigenvalues, walk.shares, cumulative]),
            every,
            ["λ", "share", "cumulative"],
        ),
        Step(
            f"W = [{'v₁' if k == 1 else 'v₁ v₂' if k == 2 else 'v₁ … vₖ'}]   ({p} × {k})",
            "Put the kept eigenvectors side by side. Each column has length 1 and is at right angles to the others.",
            walk.eigenvectors[:, :k],
            features,
            kept,
        ),
        Step(
            f"T = Z W   ({n:,} × {p}) ({p} × {k}) = ({n:,} × {k})",
            "Each sample's scores are its coordinates along the kept directions. Their variances are the eigenvalues.",
            walk.scores,
            rows,
            kept,
        ),
    )


def _verdict(found: Comparison) -> str:
    if found.difference > 1e-6:
        return (
            f"scikit-learn's scores differ by up to {found.difference:.1g} of the largest. That happens where "
            "eigenvalues are equal or tiny: any directions within their plane then do equally well."
        )
    flipped = int(np.count_nonzero(found.signs < 0))
    signs = f", once {counted(flipped, 'arbitrary sign')} {'is' if flipped == 1 else 'are'} turned" if flipped else ""
    return f"scikit-learn gives the same scores{signs}: they differ by at most {found.difference:.1g} of the largest."
