"""Whether a t test keeps its promise on this very data: how often it finds something when the labels are shuffled."""

from dataclasses import dataclass

import numpy as np

from eigenlens_engine.core.arrays import Floats, Ints
from eigenlens_engine.core.progress import Progress
from eigenlens_engine.methods.compare.t_tests import TTest
from eigenlens_engine.picking.filters.significance import LEVEL

_FEWEST_SHUFFLES, _MOST_SHUFFLES = 100, 400
_MOST_TESTS, _MOST_PRODUCTS, _CELLS_AT_ONCE = 2e6, 2e9, 2**18
_LEAST_T = 1.95  # no smaller t has p < 0.05
_TOO_OFTEN = 1.8 * LEVEL
_MOST_LIKENESS = 0.5


@dataclass(frozen=True)
class FalseAlarms:
    n_shuffles: int
    with_finding: int  # shuffles in which some feature has q below the level
    small_p: float  # the share of all their p-values that are below it

    @property
    def finds_too_often(self) -> bool:
        """A tiny table has so few shuffles that one alarm among them proves nothing."""
        from scipy.special import bdtrc

        is_many = self.with_finding > _TOO_OFTEN * self.n_shuffles
        return is_many and bool(bdtrc(self.with_finding - 1, self.n_shuffles, LEVEL) < 0.1)

    @property
    def is_trusted(self) -> bool:
        return not self.finds_too_often and (self.small_p <= _TOO_OFTEN or self.n_shuffles < _FEWEST_SHUFFLES / 2)


def false_alarms(test: TTest, signs: Floats, progress: Progress) -> FalseAlarms:
    n_rows, width = test.values.shape
    count = int(np.clip(min(_MOST_TESTS, _MOST_PRODUCTS / n_rows) / width, _FEWEST_SHUFFLES, _MOST_SHUFFLES))
    shuffles, step = _shuffles(signs, test.is_paired, count), max(_CELLS_AT_ONCE // max(width, n_rows // 8), 1)
    with_finding = n_small = n_tested = 0
    for start in range(0, len(shuffles), step):
        progress(start / len(shuffles), "Checking the test on shuffled classes")
        for p in test.p(np.array(shuffles[start : start + step], dtype=np.float64), _LEAST_T):
            small, tested = np.sort(p[p < LEVEL]), int((~np.isnan(p)).sum())
            with_finding += bool((small * tested < LEVEL * np.arange(1, len(small) + 1)).any())
            n_small, n_tested = n_small + len(small), n_tested + tested
    return FalseAlarms(len(shuffles), with_finding, n_small / max(n_tested, 1))


def _shuffles(signs: Floats, is_paired: bool, count: int) -> list[Ints]:
    """Each once, and none so like the true labels that real differences would pass for false alarms."""
    random, found = np.random.default_rng(0), {}
    centred = signs if is_paired else signs - signs.mean()
    for _ in range(count):
        drawn = random.choice([-1, 1], len(signs)) if is_paired else random.permutation(signs)
        if abs(drawn @ centred) <= _MOST_LIKENESS * (signs @ centred):
            found[np.packbits(drawn == drawn[0]).tobytes()] = drawn.astype(np.int8)
    return list(found.values())
