"""Minimum redundancy, maximum relevance. Each step needs one row of the redundancy matrix, never the whole of it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from eigenlens_engine.core.arrays import Bools, Floats
from eigenlens_engine.core.progress import Progress, silent
from eigenlens_engine.picking.candidates.summary import Correlations
from eigenlens_engine.picking.filters.information import Binned

CORRELATION_FLOOR = 0.001  # mrmr-selection's
_MIQ_OFFSET = 1e-4  # Peng's
_ROUNDING = 1e-11


@dataclass(frozen=True)
class Entry:
    """How a feature stood at one step."""

    feature: int
    relevance: float
    redundancy: float  # the mean over the earlier picks; NaN at the first step
    score: float


@dataclass(frozen=True, eq=False)
class Steps:
    picks: tuple[Entry, ...]
    runners_up: tuple[Entry | None, ...]  # None for a forced pick, or for the last feature left
    relevance: Floats  # of every feature
    redundancy: Floats  # between the picks, as measured

    @property
    def selected(self) -> tuple[int, ...]:
        return tuple(pick.feature for pick in self.picks)

    def first(self, count: int) -> "Steps":
        return Steps(self.picks[:count], self.runners_up[:count], self.relevance, self.redundancy[:count, :count])


def by_correlation(
    relevance: Floats, correlations: Correlations, k: int, forced: Sequence[int] = (), progress: Progress = silent
) -> Steps:
    """mrmr-selection's rule: relevance over mean |r|, among the features that have any relevance."""

    def score(redundancy: Floats) -> Floats:
        # As in the package, an exact copy of all that has been picked scores nothing.
        return np.where(redundancy > 1 - _ROUNDING, 0.0, relevance / redundancy)

    def redundancy_with(feature: int) -> Floats:
        return np.abs(correlations.of_features([feature])[0])

    is_open = relevance > _ROUNDING**2
    return _greedy(relevance, redundancy_with, CORRELATION_FLOOR, score, is_open, k, forced, progress)


def by_information(
    relevance: Floats, binned: Binned, quotient: bool, k: int, forced: Sequence[int] = (), progress: Progress = silent
) -> Steps:
    """Peng's forms: the difference (MID) or the quotient (MIQ) of mutual informations."""

    def score(redundancy: Floats) -> Floats:
        return relevance / (redundancy + _MIQ_OFFSET) if quotient else relevance - redundancy

    def redundancy_with(feature: int) -> Floats:
        return binned.information(binned.codes[feature])

    varies = np.count_nonzero(binned.level_sizes, axis=1) > 1
    return _greedy(relevance, redundancy_with, 0.0, score, varies, k, forced, progress)


def _greedy(
    relevance: Floats,
    redundancy_with: Callable[[int], Floats],
    floor: float,
    score: Callable[[Floats], Floats],
    is_open: Bools,
    k: int,
    forced: Sequence[int],
    progress: Progress,
) -> Steps:
    is_open[list(forced)] = False
    count = min(k, len(forced) + int(is_open.sum()))
    picks: list[Entry] = []
    runners_up: list[Entry | None] = []
    matrix = np.empty((count, count))
    total = np.zeros(len(relevance))
    for step in range(count):
        progress(step / count, "Picking features")
        redundancy = total / step if step else total + np.nan
        scores = score(redundancy) if step else relevance
        feature = forced[step] if step < len(forced) else _best(scores, is_open)
        is_open[feature] = False
        contenders = [feature, _best(scores, is_open)] if step >= len(forced) and is_open.any() else [feature]
        entries = [Entry(one, float(relevance[one]), float(redundancy[one]), float(scores[one])) for one in contenders]
        picks.append(entries[0])
        runners_up.append(entries[1] if len(entries) > 1 else None)
        row = redundancy_with(feature)
        matrix[step, : step + 1] = matrix[: step + 1, step] = row[[pick.feature for pick in picks]]
        total += np.maximum(row, floor)
    return Steps(tuple(picks), tuple(runners_up), relevance, matrix)


def _best(scores: Floats, is_open: Bools) -> int:
    """Ties, also those that rounding has broken, go to the first column."""
    scores = np.where(is_open, scores, -np.inf)
    top = scores.max()
    return int((scores >= top - _ROUNDING * abs(top)).argmax())
