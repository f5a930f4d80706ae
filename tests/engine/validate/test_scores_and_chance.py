from itertools import islice

import numpy as np
import pytest
from sklearn import metrics
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import cross_val_predict

from eigenlens_engine.validate import scores
from eigenlens_engine.validate.chance import bootstrap_draws, chance, shuffles
from eigenlens_engine.validate.crossing import held_out
from eigenlens_engine.validate.folds import Target, leave_one_out, make_folds

SUBJECTS = np.arange(60) // 3
BY_SUBJECT = Target("kind", SUBJECTS % 2, ("a", "b"))


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (scores.accuracy, metrics.accuracy_score),
        (scores.balanced_accuracy, metrics.balanced_accuracy_score),
        (scores.auc, metrics.roc_auc_score),
        (scores.rmse, metrics.root_mean_squared_error),
        (scores.r2, metrics.r2_score),
    ],
)
def test_scores_are_scikit_learns_at_each_place_of_further_axes(ours, theirs):
    random = np.random.default_rng(0)
    truth, predicted = random.random(50) < 0.3, random.integers(2, size=(50, 2, 3))
    expected = np.apply_along_axis(lambda column: theirs(truth, column), 0, predicted)
    assert ours(truth, predicted) == pytest.approx(expected)
    assert ours(truth, predicted[:, 0, 0]) == pytest.approx(expected[0, 0])


def test_held_out_predictions_are_scikit_learns():
    values, amounts = np.split(np.random.default_rng(0).normal(size=(60, 4)), [3], axis=1)
    target, splits = Target("mass", amounts[:, 0]), leave_one_out(60, SUBJECTS).splits
    found = held_out(
        splits, lambda train, test, _: LinearRegression().fit(values[train], target.values[train]).predict(values[test])
    )
    expected = cross_val_predict(LinearRegression(), values, target.values, cv=splits)
    assert found.predicted == pytest.approx(expected[found.rows])
    assert found.score(target) == pytest.approx(metrics.r2_score(target.values, expected))


def test_chance_is_counted_in_groups():
    assert chance(BY_SUBJECT, make_folds(BY_SUBJECT, 5, SUBJECTS)) == pytest.approx((0.5, 0.5 / np.sqrt(20)))
    assert chance(BY_SUBJECT, make_folds(BY_SUBJECT, 5)) == pytest.approx((0.5, 0.5 / np.sqrt(60)))


def test_batches_that_hold_all_classes_do_not_raise_chance():
    assert chance(BY_SUBJECT, make_folds(BY_SUBJECT, 2, np.arange(60) // 30)) == pytest.approx((0.5, 0.5 / np.sqrt(60)))


@pytest.mark.parametrize("codes", [SUBJECTS % 2, np.arange(60) % 2])
def test_shuffles_keep_the_mixes_of_classes_that_groups_have(codes):
    target = Target("kind", codes, ("a", "b"))
    for shuffle in shuffles(target, make_folds(target, 5, SUBJECTS), 10):
        assert sorted(np.bincount(SUBJECTS, codes[shuffle])) == sorted(np.bincount(SUBJECTS, codes))
        assert (codes[shuffle] != codes).any()


def test_rows_left_out_one_by_one_are_still_shuffled():
    (shuffle,) = shuffles(BY_SUBJECT, leave_one_out(60), 1)
    assert (BY_SUBJECT.take(shuffle).values != BY_SUBJECT.values).any()


def test_the_bootstrap_draws_whole_groups():
    for rows in islice(bootstrap_draws(60, SUBJECTS * 7, np.random.default_rng(0)), 5):
        times = np.bincount(rows, minlength=60).reshape(20, 3)
        assert (times == times[:, :1]).all()
        assert (times.sum(), times.min()) == (60, 0)


@pytest.mark.parametrize("target", [BY_SUBJECT, 60])
@pytest.mark.parametrize("groups", [None, SUBJECTS])
def test_each_repeat_tests_every_row_in_other_company(target, groups):
    tests = [tuple(test) for _, test in make_folds(target, 4, groups, repeats=3).splits]
    assert np.bincount(np.concatenate(tests)).tolist() == [3] * 60
    assert len(set(tests)) == 12


def test_shuffled_groups_leave_each_fold_its_class_sizes():
    folds = make_folds(BY_SUBJECT, 5, SUBJECTS)
    drawn = [BY_SUBJECT.take(shuffle) for shuffle in shuffles(BY_SUBJECT, folds, 10)]
    assert any((target.values != BY_SUBJECT.values).any() for target in drawn)
    for _, test in folds.splits:
        assert {tuple(target.take(test).class_sizes) for target in drawn} == {tuple(BY_SUBJECT.take(test).class_sizes)}
