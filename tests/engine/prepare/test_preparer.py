from dataclasses import fields, is_dataclass
from itertools import product
from typing import get_args

import numpy as np
import pandas as pd
import pytest
from scipy.stats import zscore
from sklearn.impute import KNNImputer, SimpleImputer
from sklearn.preprocessing import normalize

from eigenlens_engine.core.errors import DataError
from eigenlens_engine.core.rows import Rows
from eigenlens_engine.prepare import preparer as preparing
from eigenlens_engine.settings.preparation import FixedOrder, Missing, Normalisation, Transform
from support.preparing import dataset_of

nan = np.nan


def low_rank(n_rows=120, n_columns=12, missing=0.1):
    random = np.random.default_rng(0)
    truth = random.normal(size=(n_rows, 2)) @ random.normal(size=(2, n_columns)) + 20
    truth += 0.02 * random.normal(size=truth.shape)
    return truth, np.where(random.random(truth.shape) < missing, nan, truth)


def fit_preparer(data, fixed):
    return preparing.prepare(Rows(data), fixed.preparation)[0]


def prepare(columns, **settings):
    data = dataset_of(columns)
    preparer = fit_preparer(data, FixedOrder(**settings))
    return preparer, preparer.transform(data)


def notice(preparer, code):
    (found,) = (notice for notice in preparer.notices if notice.code == code)
    return found


@pytest.mark.parametrize("strategy", ["mean", "median"])
def test_simple_fills_are_learnt_from_the_training_rows_as_in_scikit_learn(strategy):
    _, values = low_rank()
    preparer, _ = prepare(values[:80], missing=strategy)
    expected = SimpleImputer(strategy=strategy).fit(values[:80]).transform(values[80:])
    assert preparer.transform(dataset_of(values[80:])) == pytest.approx(expected, rel=1e-12)
    assert f"{np.isnan(values[:80]).sum()} missing values" in notice(preparer, "missing-filled").text


def test_half_minimum_skips_zeros_and_never_lies_above_a_negative_minimum():
    _, values = prepare({"a": [4, 0, nan, 8], "b": [-6, 2, nan, 1]}, missing="half-minimum")
    assert values[2].tolist() == [2, -6]


def test_neighbours_are_found_among_standardised_training_rows():
    _, values = low_rank()
    values[:, 0] *= 1e6
    mean, deviation = np.nanmean(values[:80], axis=0), np.nanstd(values[:80], axis=0, ddof=1)
    standard = (values - mean) / deviation
    expected = KNNImputer(n_neighbors=3).fit(standard[:80]).transform(standard[80:]) * deviation + mean
    preparer, _ = prepare(values[:80], missing="neighbours", fill_neighbours=3)
    assert preparer.transform(dataset_of(values[80:])) == pytest.approx(expected)


@pytest.mark.parametrize("shape", [(120, 12), (40, 300)])
def test_iterative_pca_restores_low_rank_data_in_old_and_new_rows(shape):
    truth, values = low_rank(*shape)
    preparer, _ = prepare(values[:-10], missing="pca")
    errors = preparer.transform(dataset_of(values)) - truth
    gaps = np.isnan(values)
    assert not errors[~gaps].any()
    assert errors[:-10][gaps[:-10]].std() < 0.04
    assert errors[-10:][gaps[-10:]].std() < 0.04


def test_iterative_pca_does_not_invent_structure_in_noise():
    truth = np.random.default_rng(1).normal(size=(200, 10))
    gaps = np.random.default_rng(2).random(truth.shape) < 0.3
    _, filled = prepare(np.where(gaps, nan, truth), missing="pca")
    assert (filled - truth)[gaps].std() < 1.1


def test_sparse_columns_are_left_out_and_named():
    columns = {"full": [1, 2, 3, 4], "one": [1, nan, 2, 5], "three": [nan, nan, 1, nan], "none": [nan] * 4}
    assert prepare(columns, missing="drop-columns")[0].features == ("full",)
    preparer, _ = prepare(columns, most_missing_percent=25)
    assert preparer.features == ("full", "one")
    assert "three, none" in notice(preparer, "missing-columns").text


@pytest.mark.parametrize("name", ["log", "log2", "log10", "log1p", "sqrt"])
def test_transforms_match_numpy(name):
    truth, _ = low_rank()
    assert prepare(truth, transform=name)[1] == pytest.approx(getattr(np, name)(truth))


def test_a_zero_under_the_logarithm_is_replaced_openly_and_log1p_is_offered():
    preparer, values = prepare({"a": [0.0, 4, 16], "b": [1.0, 2, 4]}, transform="log2")
    assert values[:, 0].tolist() == [1, 2, 4]
    told = notice(preparer, "outside-transform")
    assert "1 value of 0 or less" in told.text
    assert told.fix.changes == (("preparation.steps", FixedOrder(transform="log1p").steps),)


def test_row_sums_count_constant_columns_and_come_before_the_transform():
    values = np.column_stack([low_rank()[0], np.full(120, 7.0)])
    assert prepare(values, normalisation="sum", transform="log")[1] == pytest.approx(np.log(normalize(values, "l1")))


def test_snv_comes_after_the_transform():
    truth, _ = low_rank()
    assert prepare(truth, normalisation="snv", transform="sqrt")[1] == pytest.approx(zscore(truth**0.5, 1, ddof=1))


def test_rows_that_normalise_to_the_same_leave_no_rounding_noise_as_a_feature():
    with pytest.raises(DataError, match="constant"):
        prepare(np.outer([0.1, 0.7, 1.3, 2.9], [0.3, 1.1, 1.7]), normalisation="sum")


def test_the_most_variable_are_judged_after_the_transform_and_keep_their_order():
    columns = {"a": [1.0, 10, 100], "b": [1000.0, 2000, 3000], "c": [0.001, 0.1, 10]}
    assert prepare(columns, most_variable=2)[0].features == ("a", "b")
    assert prepare(columns, most_variable=2, transform="log")[0].features == ("a", "c")


def test_categories_are_one_hot_coded_and_matched_by_label():
    columns = {"site": ["b", "a", "c", None], "x": [1.0, 2, 3, 4], "sex": ["f", "m", "m", "f"]}
    preparer, values = prepare(columns)
    assert preparer.features == ("x", "site = a", "site = b", "site = c", "sex = m")
    assert preparer.origins == ("x", "site", "site", "site", "sex")
    assert preparer.indicators.tolist() == [False, True, True, True, True]
    assert values[:, 1:4].tolist() == pd.get_dummies(pd.Series(columns["site"]), dtype=float).to_numpy().tolist()
    other = dataset_of({"sex": ["m", "m"], "x": [nan, 0], "site": ["new", "c"]})
    assert preparer.transform(other).tolist() == [[2.5, 0, 0, 0, 1], [0, 0, 0, 1, 1]]


def test_a_name_for_each_row_is_not_one_hot_coded():
    preparer, _ = prepare({"name": [f"s{row}" for row in range(150)], "x": np.arange(150.0)})
    assert preparer.features == ("x",)
    assert "name" in notice(preparer, "too-many-categories").text


def test_other_rows_must_have_the_columns_of_the_fit():
    preparer, _ = prepare({"a": [1.0, 2], "b": [3.0, 5], "c": [1.0, 0]})
    with pytest.raises(DataError, match="lacks 2 columns of the fit: a, c"):
        preparer.transform(dataset_of({"b": [1.0]}))
    with pytest.raises(DataError, match="text where the fit had numbers: b"):
        preparer.transform(dataset_of({"a": [1.0], "b": ["x"], "c": [1.0]}))


def test_a_clean_table_is_not_copied_and_a_rare_value_is_not_taken_for_a_constant():
    values = np.random.default_rng(0).normal(size=(5000, 3))
    values[:, 1] = np.arange(5000) == 4321
    data = dataset_of(values)
    result = fit_preparer(data, FixedOrder()).transform(data)
    assert result.shape == (5000, 3)
    assert np.shares_memory(result, data.numbers)


AWKWARD = {
    "two rows": {"a": [1.0, 2], "b": [nan, 3], "c": [5.0, 1]},
    "one feature": {"a": [1.0, nan, 4, 2]},
    "huge": {"a": [1e200, -1e200, nan, 3e199], "b": [1e-200, 3e-200, 0, nan], "c": [1.0, 2, 3, 5]},
    "mostly missing": {"a": [1, 2, nan, nan, nan], "b": [nan, nan, 3, 4, nan], "c": [nan] * 5, "d": [0.1] * 4 + [nan]},
    "zeros and negatives": {"a": [0.0, -1, -2, nan], "b": [0.0, 1, -5, 2], "c": [0.0, 0, 0, 0]},
    "only labels": {"a": ["x", "y", None, "x"]},
}


@pytest.mark.parametrize("columns", AWKWARD.values(), ids=AWKWARD)
def test_awkward_data_ends_in_finite_varying_columns_or_a_plain_message(columns):
    data, n_prepared = dataset_of(columns), 0
    for missing, normalisation, transform in product(get_args(Missing), get_args(Normalisation), get_args(Transform)):
        settings = FixedOrder(missing, normalisation=normalisation, transform=transform, most_variable=2)
        try:
            values = fit_preparer(data, settings).transform(data)
        except DataError as error:
            assert "No feature that varies" in str(error)
        else:
            assert np.isfinite(values).all()
            assert (values.max(axis=0) > values.min(axis=0)).all()
            n_prepared += 1
    assert n_prepared > 10


@pytest.mark.parametrize("missing", get_args(Missing))
def test_a_row_is_prepared_the_same_alone_as_among_others(missing):
    truth, values = low_rank()
    preparer, _ = prepare(truth[:60], missing=missing, normalisation="sum", transform="log", most_variable=5)
    together = preparer.transform(dataset_of(values[60:70]))
    alone = [preparer.transform(dataset_of(row[None]))[0] for row in values[60:70]]
    assert together == pytest.approx(np.array(alone))


@pytest.mark.parametrize("missing", ["neighbours", "pca"])
def test_a_preparer_holds_only_plain_data(missing):
    def is_plain(part):
        if is_dataclass(part):
            return all(is_plain(getattr(part, field.name)) for field in fields(part))
        if isinstance(part, np.ndarray):
            return part.dtype.kind in "fib"
        return all(map(is_plain, part)) if isinstance(part, tuple) else isinstance(part, str | int | float | None)

    columns = {**pd.DataFrame(low_rank()[1]), "kind": ["a", "b", "c"] * 40}
    assert is_plain(prepare(columns, missing=missing, transform="log")[0])


def test_a_third_label_is_neither_of_the_two_that_were_fitted():
    preparer, _ = prepare({"site": ["north", "south", "north"]})
    new = dataset_of({"site": ["south", "east", "north", None]})
    assert preparer.transform(new).ravel().tolist() == [1, 0.5, 0, 0.5]
