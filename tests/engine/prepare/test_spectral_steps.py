import json

import numpy as np
import pandas as pd
import pybaselines
import pytest
from scipy import signal

from eigenlens_engine.core.dataset import build_dataset
from eigenlens_engine.core.errors import EigenlensError
from eigenlens_engine.core.rows import Rows
from eigenlens_engine.prepare.preparer import prepare
from eigenlens_engine.prepare.steps import parse_step
from eigenlens_engine.settings.preparation import Preparation
from support.cli import json_of

X = np.arange(900.0, 1200, 2)


def spectra(x=X, n_rows=6):
    random, t = np.random.default_rng(1), np.linspace(0, 1, len(x))
    peaks = np.exp(-(((t - np.array([[0.2], [0.55], [0.8]])) / 0.02) ** 2))
    drift = random.random((n_rows, 3)) @ np.array([t**0, t, (t - 0.5) ** 2])
    return random.random((n_rows, 3)) @ peaks + drift + random.normal(0, 0.01, (n_rows, len(x)))


def through(*steps, values=None, x=X, names=None):
    data = build_dataset("s", spectra(x) if values is None else values, names or [f"{at:g} nm" for at in x])
    preparer, rows = prepare(Rows(data), Preparation(tuple(map(parse_step, steps))))
    return rows.sample, preparer


@pytest.mark.parametrize("seed", range(12))
def test_savgol_is_scipys(seed):
    random = np.random.default_rng(seed)
    order = int(random.integers(0, 5))
    window, derivative = 2 * int(random.integers(3, 60)) + 1, int(random.integers(0, order + 1))
    x = X[::-1] if seed % 2 else X
    block, _ = through(f"savgol:window={window},order={order},derivative={derivative}", x=x)
    np.testing.assert_allclose(block.values, signal.savgol_filter(spectra(), window, order, derivative), atol=1e-7)


def test_savgol_never_reaches_across_a_cut():
    block, preparer = through("cut:from=1000,to=1050", "savgol:window=9,derivative=1")
    parts = [signal.savgol_filter(spectra()[:, side], 9, 2, 1) for side in (X < 1000, X > 1050)]
    np.testing.assert_allclose(block.values, np.hstack(parts), atol=1e-12)
    assert any("separately" in sentence for sentence in preparer.sentences)


def test_a_feature_off_the_axis_passes_unchanged():
    values = np.column_stack([np.arange(6.0), spectra()])
    steps = ("crop:from=950", "savgol", "baseline", "msc", "detrend", "resample:step=5")
    block, _ = through(*steps, values=values, names=["moisture", *(f"{at:g} nm" for at in X)])
    np.testing.assert_array_equal(block.values[:, block.features.index("moisture")], np.arange(6))
    np.testing.assert_allclose(block.values[:, block.axis.places], through(*steps)[0].values, atol=1e-9)


@pytest.mark.parametrize("x", [X, X[::-1]])
@pytest.mark.parametrize(
    ("options", "name", "given"),
    [
        ("asls", "asls", {}),
        ("asls,lam=1e3,p=0.05", "asls", {"lam": 1e3, "p": 0.05}),
        ("arpls", "arpls", {}),
        ("polynomial,order=3", "modpoly", {"poly_order": 3}),
        ("rubberband", "rubberband", {}),
    ],
)
def test_baselines_are_those_of_pybaselines(options, name, given, x):
    expected = [row - getattr(pybaselines.Baseline(x), name)(row, **given)[0] for row in spectra()]
    block, _ = through(f"baseline:method={options}", x=x)
    np.testing.assert_allclose(block.values, np.array(expected)[:, np.isin(x, block.axis.positions)], atol=1e-6)


@pytest.mark.parametrize("method", ["asls", "arpls", "polynomial", "rubberband"])
def test_flat_straight_and_huge_spectra_have_baselines_too(method):
    values = np.vstack([np.zeros(len(X)), np.full(len(X), 3), X, spectra()[0], 1e150 * spectra()[0]])
    rows = through(f"baseline:method={method}", values=values)[0].values
    np.testing.assert_allclose(rows[:3], 0, atol=1e-8)
    np.testing.assert_allclose(rows[4] / 1e150, rows[3], atol=1e-6)


def test_detrending_is_scipys_and_goes_by_position_across_a_cut():
    np.testing.assert_allclose(through("detrend")[0].values, signal.detrend(spectra()), atol=1e-12)
    kept = (X < 1000) | (X > 1050)
    expected = [row - np.polyval(np.polyfit(X[kept], row, 2), X[kept]) for row in spectra()[:, kept]]
    np.testing.assert_allclose(through("cut:from=1000,to=1050", "detrend:order=2")[0].values, expected, atol=1e-9)


def test_msc_corrects_a_new_row_against_the_training_mean():
    _, preparer = through("msc")
    mean = spectra().mean(axis=0)
    new = build_dataset("new", 3 * mean[None] + 7, list(preparer.inputs))
    np.testing.assert_allclose(preparer.transform(new)[0], mean)


def test_msc_of_gasoline_is_that_of_r(shared, tmp_path):
    expected = json.loads((shared / "reference/pls.json").read_text())["gasoline"]["msc"]
    file = shared / "tables/gasoline_nir.csv"
    features = json_of("prepare", file, "--target", "octane", "--step", "msc", "--out", tmp_path)["features"]
    values = pd.read_csv(tmp_path / "prepared.csv")[features].to_numpy()
    np.testing.assert_allclose(values[:3, :4], expected["first_rows_and_columns"], rtol=1e-9)
    assert np.sum(values**2) == pytest.approx(expected["sum_of_squares"], rel=1e-10)


def test_a_range_includes_its_ends_in_either_order_and_may_be_open():
    assert through("crop:from=1004,to=1000")[0].features == ("1000 nm", "1002 nm", "1004 nm")
    assert through("cut:from=906")[0].features == ("900 nm", "902 nm", "904 nm")


@pytest.mark.parametrize("x", [X, X[::-1]])
def test_resampling_interpolates_and_leaves_a_cut_empty(x):
    block, _ = through("cut:from=1000,to=1050", "resample:step=3", x=x)
    grid, order = block.axis.positions, np.argsort(x)
    assert grid[0] == x[0] and not np.any((grid > 998) & (grid < 1052))
    np.testing.assert_allclose(block.values, [np.interp(grid, x[order], row[order]) for row in spectra()])


def test_bins_hold_the_mean_of_their_points():
    block, _ = through("resample:step=10,method=mean")
    expected = [spectra()[:, np.abs(X - centre) < 5].mean(axis=1) for centre in block.axis.positions]
    np.testing.assert_allclose(block.values.T, expected)


@pytest.mark.parametrize(
    ("steps", "said"),
    [
        (["savgol:window=151"], "wider than the spectrum, which has 150"),
        (["cut:from=912,to=1000", "savgol"], "wider than the stretch from 900 to 910 nm"),
        (["savgol:window=10"], "odd number"),
        (["savgol:order=1,derivative=2"], "no second derivative"),
        (["savgol:window=3,order=4"], "more than the order"),
        (["crop:from=1,to=5"], "runs from 900 to 1198 nm"),
        (["cut:from=1,to=2"], "No point lies in the range 1 to 2 nm"),
        (["cut"], "leave 0 points"),
        (["resample:step=1e-6"], "far finer"),
        (["resample:step=500"], "leaves 1 point"),
        (["crop:to=904", "baseline"], "needs 4 points"),
        (["crop:to=904", "detrend:order=2"], "Lower the order"),
    ],
)
def test_a_step_that_cannot_apply_says_why_and_its_remedy_works(steps, said):
    with pytest.raises(EigenlensError, match=said) as caught:
        through(*steps)
    data = build_dataset("s", spectra(), [f"{at:g} nm" for at in X])
    assert prepare(Rows(data), Preparation(dict(caught.value.fix.changes)["preparation.steps"]))[0].features


def test_what_is_doubtful_is_said():
    def codes(*steps, **given):
        return [notice.code for notice in through(*steps, **given)[1].notices]

    words = {"values": spectra()[:, :5], "names": list("abcde")}
    assert codes("savgol:window=3,order=1", **words) == ["no-axis"]
    assert codes("savgol", x=np.geomspace(100, 1000, 150).round(2)) == ["uneven-axis"]
    assert codes("msc", values=np.vstack([spectra(), np.ones(len(X))])) == ["unlike-the-mean"]
    assert codes("savgol", "msc") == []
    with pytest.raises(EigenlensError, match="named by rising or falling positions"):
        through("crop:from=1", **words)


def test_the_methods_text_gives_a_range_its_unit():
    cropped, cut = through("crop:from=950,to=1150", "cut:from=1000,to=1050")[1].sentences
    assert cropped.endswith("950 to 1150 nm.") and cut.endswith("1000 to 1050 nm.")
