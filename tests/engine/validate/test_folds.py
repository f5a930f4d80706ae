import numpy as np
import pytest
from sklearn.model_selection import KFold, StratifiedKFold

from eigenlens_engine.core.dataset import Groups, build_dataset
from eigenlens_engine.core.errors import DataError
from eigenlens_engine.core.rows import Rows
from eigenlens_engine.validate.folds import Target, make_folds
from eigenlens_engine.validate.targets import targets_of


def classes(*sizes):
    return Target("kind", np.repeat(np.arange(len(sizes)), sizes), tuple("abcdef"[: len(sizes)]))


def test_each_fold_has_the_class_shares_of_the_whole():
    target = classes(40, 10)
    assert [target.take(test).class_sizes.tolist() for _, test in make_folds(target, 5).splits] == [[8, 2]] * 5


@pytest.mark.parametrize("target", [classes(30, 30), Target("mass", np.arange(60.0))])
def test_a_group_is_never_on_both_sides(target):
    groups = np.arange(60) // 5
    splits = make_folds(target, 4, groups).splits
    assert sorted(np.concatenate([test for _, test in splits])) == list(range(60))
    assert not any(set(groups[train]) & set(groups[test]) for train, test in splits)


def test_a_class_too_small_for_the_folds_is_named():
    (notice,) = make_folds(classes(20, 2, 20), 5).notices
    assert "b (2 rows)" in notice.text


def test_there_are_no_more_folds_than_groups():
    folds = make_folds(classes(6, 6), 5, np.arange(12) % 3)
    assert len(folds.splits) == 3
    assert "only 3 groups" in folds.notices[0].text
    with pytest.raises(DataError, match="one group"):
        make_folds(classes(6, 6), 5, np.zeros(12, dtype=int))


def test_a_class_without_rows_gets_no_code():
    target = ("kind", Groups(np.array([0, 2, 2, 0]), ("a", "unused", "c")))
    data = build_dataset("t", np.arange(4.0)[:, None], ["x"], target=target)
    found = targets_of(Rows(data)).of(data)
    assert (found.labels, found.values.tolist()) == (("a", "c"), [0, 1, 1, 0])


@pytest.mark.filterwarnings("ignore:The least populated class")
@pytest.mark.parametrize("seed", [None, 0, 7])
def test_the_folds_are_scikit_learns(seed):
    random = np.random.default_rng(0)
    for _ in range(30):
        count, codes = random.integers(2, 8), random.choice(4, random.integers(30, 90), p=[0.05, 0.5, 0.15, 0.3])
        for kind, target in ((StratifiedKFold, Target("y", codes, tuple("abcd"))), (KFold, Target("y", codes * 0.5))):
            expected = kind(count, shuffle=seed is not None, random_state=seed).split(codes, codes)
            np.testing.assert_equal(make_folds(target, count, seed=seed).splits, list(expected))
