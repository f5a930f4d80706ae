from dataclasses import dataclass
from functools import reduce

import numpy as np
import pytest

from eigenlens_engine.core.dataset import Groups, Together, build_dataset
from eigenlens_engine.core.rows import Rows, merged
from eigenlens_engine.validate.dealing import Folding, deal
from eigenlens_engine.validate.folds import make_folds
from eigenlens_engine.validate.learners import cross_validate
from eigenlens_engine.validate.targets import targets_of

SUBJECTS = np.arange(120) % 30
AMOUNTS = np.random.default_rng(0).normal(size=120)
DATA = build_dataset(
    "t",
    AMOUNTS[:, None],
    ["x"],
    target=("y", AMOUNTS),
    annotations=[("subject", Groups(SUBJECTS, [f"S{one}" for one in range(30)]))],
).grouped(Together("subject"))


@dataclass
class Spread:
    """Predicts the variance of its training rows, for which it needs one sum after another."""

    variance: float = 0

    def fit(self, training, progress):
        total, count = training.sum(lambda data: (data.numbers[:, 0].sum(), data.n_samples))
        return Spread(training.sum(lambda data: ((data.numbers[:, 0] - total / count) ** 2).sum()) / count)

    def predict(self, data):
        return np.full(data.n_samples, self.variance)


def in_chunks(log):
    def passes(part, *_):
        log.append(part)
        return reduce(merged, (part(DATA.take(rows)) for rows in np.split(np.arange(120), 8)))

    return Rows(DATA.take(np.arange(0, 120, 7)), passes, 120)


@pytest.mark.parametrize("is_chunked", [False, True])
def test_each_row_is_predicted_from_the_other_folds_which_share_their_passes(is_chunked):
    log, expected = [], np.empty(120)
    rows = in_chunks(log) if is_chunked else Rows(DATA)
    folding = deal(rows, targets_of(rows), lambda target, groups: make_folds(target, 5, groups), 5)
    for training, test in make_folds(120, 5, SUBJECTS).splits:
        expected[test] = AMOUNTS[training].var()
    assert cross_validate(Spread(), rows, folding).predict(DATA) == pytest.approx(expected)
    assert len(log) == 3 * is_chunked


def test_rows_that_are_dealt_by_a_hash_stay_with_their_group():
    homes = Folding(5).of(DATA).reshape(4, 30)
    assert (homes == homes[0]).all()
    assert set(homes[0]) == set(range(5))
