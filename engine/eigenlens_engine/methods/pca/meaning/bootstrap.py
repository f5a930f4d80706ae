"""How far loadings and variance shares would move with another sample of rows."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from eigenlens_engine.components import pca_fit
from eigenlens_engine.core.arrays import Floats
from eigenlens_engine.core.errors import DataError
from eigenlens_engine.core.notices import Notice
from eigenlens_engine.core.progress import Progress, silent, within
from eigenlens_engine.maths.moments import Moments, moments_of
from eigenlens_engine.maths.pca import PcaModel, Solver, fit_pca, pca_from_moments
from eigenlens_engine.maths.sampling import affordable_sample, sample_notices
from eigenlens_engine.prepare.chosen import chosen_features
from eigenlens_engine.settings.pca import Scale
from eigenlens_engine.stages import Run, stage

MOST_COMPONENTS = 10
_FEWEST_ROWS = 8
_CELLS_IN_ALL = 50_000_000
_BLOCKS = 200
_MOST_BLOCKED_COLUMNS = 300
_FEWEST_BLOCKED_ROWS = 10_000
_ACTIVITY = "Bootstrapping"

Refit = Callable[[], PcaModel | None]


@dataclass(frozen=True, eq=False)
class Intervals:
    """95% intervals. The first index of `loadings` and `shares` is 0 for the lower end and 1 for the upper."""

    n_draws: int
    loadings: Floats  # 2 x components x features
    shares: Floats  # 2 x components
    agreement: Floats  # for each component, the cosine with its refitted self that 95% of the draws exceed
    notices: tuple[Notice, ...]


def bootstrap(values: Floats, model: PcaModel, scale: Scale, progress: Progress = silent, seed: int = 0) -> Intervals:
    from scipy.optimize import linear_sum_assignment

    n_rows, n_columns = values.shape
    if n_rows < _FEWEST_ROWS:
        raise DataError(f"The bootstrap needs at least {_FEWEST_ROWS} rows, and there are {n_rows}.")
    random, count = np.random.default_rng(seed), model.n_components
    if n_rows >= _FEWEST_BLOCKED_ROWS and n_columns <= _MOST_BLOCKED_COLUMNS:
        used, cells = n_rows, 20 * n_columns**2
        refit = _by_blocks(values, model, scale, random, within(progress, 0, 0.5))
        progress = within(progress, 0.5, 1)
    else:
        sample = affordable_sample(values)
        used, cells = len(sample), sample.size
        refit = _by_rows(sample, count, scale, random)
    n_draws = int(np.clip(_CELLS_IN_ALL // cells, 100, 500))
    axes, shares, cosines = [], [], []
    for number in range(n_draws):
        progress(number / n_draws, _ACTIVITY)
        if (other := refit()) is None:
            continue
        # Components of similar variance change places, and any of them may change sign.
        overlap = model.components @ other.components.T
        ours, theirs = linear_sum_assignment(-np.abs(overlap))
        cosine = overlap[ours, theirs]
        axes.append((other.components[theirs] * np.where(cosine < 0, -1, 1)[:, None]).astype(np.float32))
        shares.append(other.explained_variance_ratio)
        cosines.append(np.abs(cosine))
    if not axes:
        raise DataError("Too few rows differ from the rest to resample them.")
    loadings = np.stack([_ends([draw[place] for draw in axes], progress) for place in range(count)], axis=1)
    # Repeated rows inflate the first shares, above all in wide data, so the draws are centred on the estimate.
    share_ends = _ends(shares, progress) - np.median(shares, axis=0) + model.explained_variance_ratio
    notices = sample_notices("The bootstrap", used, n_rows, ", so its intervals are wider than they need be")
    return Intervals(len(axes), loadings, np.clip(share_ends, 0, 1), np.quantile(cosines, 0.05, axis=0), notices)


def _ends(draws: list[Floats], progress: Progress) -> Floats:
    progress(None, _ACTIVITY)
    return np.quantile(draws, [0.025, 0.975], axis=0).astype(np.float64)


def _by_rows(values: Floats, count: int, scale: Scale, random: np.random.Generator) -> Refit:
    # Past the rank of a resample any axes will do, so the fit is spared its search for precision there.
    solver: Solver = "covariance" if len(values) >= values.shape[1] else "gram"

    def refit() -> PcaModel | None:
        rows = values[random.integers(len(values), size=len(values))]
        return fit_pca(rows, count, scale, solver=solver) if (rows != rows[0]).any() else None

    return refit


def _by_blocks(values: Floats, model: PcaModel, scale: Scale, random: np.random.Generator, progress: Progress) -> Refit:
    """Resample the moments of random blocks of rows: every row takes part, and is read only once."""
    blocks: list[Moments] = []
    for rows in np.array_split(random.permutation(len(values)), _BLOCKS):
        progress(len(blocks) / _BLOCKS, _ACTIVITY)
        blocks.append(moments_of(values[np.sort(rows)]))
    counts = np.array([block.count for block in blocks])
    offsets = np.array([block.mean - model.mean for block in blocks])
    scatters = np.array([block.scatter for block in blocks])
    span = model.divisor if scale == "range" else None

    def refit() -> PcaModel | None:
        times = np.bincount(random.integers(_BLOCKS, size=_BLOCKS), minlength=_BLOCKS)
        weights = times * counts
        shift = weights @ offsets / weights.sum()
        apart = offsets - shift
        scatter = np.tensordot(times, scatters, 1) + apart.T * weights @ apart
        moments = Moments(int(weights.sum()), model.mean + shift, scatter)
        return pca_from_moments(moments, model.n_components, scale, span) if scatter.any() else None

    return refit


@stage
def intervals(run: Run) -> Intervals:
    fit, scale = pca_fit(run), run.read(lambda recipe: recipe.pca.scale)
    return bootstrap(chosen_features(run).values, fit.first(min(fit.rank, MOST_COMPONENTS)), scale, run.progress)


def stability_sentence(found: Intervals, place: int) -> str:
    low, high = found.shares[:, place]
    clear = int(np.count_nonzero(found.loadings[0, place] * found.loadings[1, place] > 0))
    angle = np.degrees(np.arccos(min(found.agreement[place], 1)))
    verdict = "is stable" if angle < 30 else "is uncertain, so read its loadings with care"
    return (
        f"PC{place + 1} carries {low:.1%} to {high:.1%} of the variance. Its direction {verdict}: 95% of "
        f"{found.n_draws} resamples turn it by under {np.ceil(angle):.0f}°. "
        f"{clear:,} of its {found.loadings.shape[2]:,} loadings are clear of zero."
    )
