import numpy as np
import pandas as pd
import pytest

from eigenlens_engine import pls
from support.cli import json_of, refusal_of, run_command
from support.shared import reference

QUICK = ("--permutations", 0, "--repeats", 1)


def test_gasoline_equals_r(shared):
    expected = reference(shared, "pls")["gasoline"]
    words = ("predict", shared / expected["file"], "--target", "octane", "--leave-one-out", *QUICK)
    found = json_of(*words, "--components", 4)
    assert found["validation"]["rmse"] == pytest.approx(0.2412, abs=5e-5)
    for key in ("intercept", "coefficients", "fitted", "vip"):
        assert found[key] == pytest.approx(expected[key], abs=1e-7), key
    for method, key in (("pls", "rmse_loo_by_components"), ("pcr", "pcr_rmse_loo_by_components")):
        found = json_of(*words, "--components", 10, "--method", method)["validation"]
        assert found["rmse_by_components"] == pytest.approx(expected[key], abs=1e-7)
    found = json_of(*words, "--components", 4, "--scale", "standard")["validation"]
    assert found["rmse"] == pytest.approx(expected["rmse_loo_standardised"])


def test_olive_oil_equals_r(shared):
    expected = reference(shared, "pls")["olive_oil"]
    targets = [word for name in expected["targets"] for word in ("--target", name)]
    found = json_of("predict", shared / expected["file"], *targets, "--components", 2, *QUICK)
    assert np.array(found["fitted"]) == pytest.approx(np.array(expected["fitted"]), abs=1e-4)
    frame = pd.read_csv(shared / expected["file"])
    values = frame[found["features"]]
    assert pls(values, frame[expected["targets"]], 2, "standard").predict(values) == pytest.approx(
        np.array(found["fitted"])
    )


def test_the_interval_of_the_auc_equals_r(shared):
    expected = reference(shared, "pls")["roc"]
    path = shared / expected["file"]
    found = json_of("predict", path, "--target", "outcome", "--ignore", "ndka", "--ignore", "age", "--test", path)
    assert found["positive"] == expected["positive"] and found["p"] == 0.001
    assert [found["validation"]["auc"], *found["validation"]["auc_interval"]] == pytest.approx(
        [expected["auc"], *expected["interval"]]
    )


@pytest.fixture
def frame():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(36, 4)), columns=list("pqrs"))
    frame = frame.assign(y=frame.p + 0.1 * random.normal(size=36), kind=np.where(frame.q > 0, "high", "low"))
    return frame.assign(site=list("ABC") * 12)


def saved(tmp_path, frame, name="t.csv"):
    frame.to_csv(tmp_path / name, index=False)
    return tmp_path / name


def test_one_new_row_gets_its_value_with_an_interval(tmp_path, frame):
    frame.loc[3, "y"] = np.nan
    model = tmp_path / "m.eigenmodel"
    found = json_of("predict", saved(tmp_path, frame), "--target", "y", "--leave-out", "site", "--save-model", model)
    assert found["n_samples"] == 35 and "1 row with no “y” left out." in found["notices"]
    assert found["validation"]["scheme"] == "leaving out each “site”" and found["p"] == 0.001
    applied = json_of("apply", model, saved(tmp_path, frame[list("srqp")][:1], "one.csv"))
    assert applied["predictions"] == pytest.approx(found["fitted"][:1]) and applied["outside"] == [False]
    assert applied["intervals"][0][0] < frame.y[0] < applied["intervals"][0][1]


def test_averaged_replicates_are_predicted_as_one(tmp_path, frame):
    path = saved(tmp_path, pd.concat([frame, frame]).assign(jar=[f"J{at % 36}" for at in range(72)]))
    found = json_of("predict", path, "--target", "y", "--step", "average:by=jar", "--test", path, *QUICK)
    assert found["n_samples"] == 36 and found["validation"]["scheme"] == "a test set of 36 rows"


@pytest.mark.parametrize("method", ["pls", "opls", "pcr", "lda", "logistic", "svm"])
def test_four_rows_and_a_class_of_one_still_get_an_answer(tmp_path, frame, method):
    path = saved(tmp_path, frame[list("pq")][:4].assign(kind=list("aaab")))
    words = ("--method", method, "--save-model", tmp_path / "m.eigenmodel", "--out", tmp_path / "out")
    status, out, err = run_command("predict", path, "--target", "kind", *words, "--repeats", 1, "--permutations", 19)
    assert status == 0 and out.startswith("No better than chance") and "nan" not in out.split(), err


@pytest.mark.parametrize(
    ("change", "words", "cause"),
    [
        (lambda frame: frame[:3], ("--target", "y"), "3 rows are too few"),
        (lambda frame: frame, ("--target", "y", "--group", "site"), "3 groups are too few"),
        (lambda frame: frame.assign(kind="low"), ("--target", "kind"), "only the class “low”"),
        (lambda frame: frame, ("--target", "y", "--method", "lda"), "holds amounts"),
        (lambda frame: frame, ("--target", "y", "--target", "kind"), "must all be amounts"),
        (lambda frame: frame, ("--target", "kind", "--classes", "high,middle"), "no class “middle”"),
        (lambda frame: frame, ("--target", "y", "--test-rows", "site=D"), "No row has “D”"),
        (lambda frame: frame.assign(y=frame.y * 1e170), ("--target", "y"), "too large or too small"),
        (
            lambda frame: frame.assign(site=frame.kind),
            ("--target", "kind", "--leave-out", "site"),
            "told from the classes",
        ),
        (lambda frame: frame, ("--target", "y", "--step", "combat:batch=site", "--leave-out", "site"), "has not seen"),
        (lambda frame: frame, ("--target", "y", "--leave-out", "farm"), "no column “farm”"),
        (lambda frame: frame, ("--target", "y", "--folds", 3, "--leave-one-out"), "only one of"),
    ],
)
def test_a_refusal_names_its_cause(tmp_path, frame, change, words, cause):
    assert cause in refusal_of("predict", saved(tmp_path, change(frame)), *words)


@pytest.mark.parametrize("steps", [("--step", "log"), ("--step", "pqn")])
def test_a_panel_asks_new_samples_for_its_features_alone_or_says_why_not(tmp_path, steps):
    values = np.random.default_rng(0).lognormal(size=(40, 12))
    values[:28, :5] *= 20
    frame = pd.DataFrame(values).add_prefix("m").assign(group=["Patient"] * 28 + ["Control"] * 12)
    frame.to_csv(tmp_path / "fit.csv", index=False)
    frame.iloc[[0, 39], :5].to_csv(tmp_path / "new.csv", index=False)
    model = tmp_path / "panel.eigenmodel"
    words = ("predict", tmp_path / "fit.csv", *steps, "--select", 5, "--select-by", "f", *QUICK)
    status, _, said = run_command(*words, "--save-model", model)
    assert status == 0 and ("new samples need 12" in said) == ("pqn" in steps)
    if "pqn" in steps:
        assert "lacks" in refusal_of("apply", model, tmp_path / "new.csv")
    else:
        assert "1 “Control”, 1 “Patient”" in run_command("apply", model, tmp_path / "new.csv")[1]


def test_new_samples_in_columns_find_their_batch_even_alone_and_fitted_ones_are_no_test(tmp_path):
    names = [f"GSM{at:02}" for at in range(30)]
    matrix = pd.DataFrame(np.random.default_rng(0).normal(8, size=(40, 30)), [f"{at}_at" for at in range(40)], names)
    pd.DataFrame({"sample": names, "batch": list("pqr") * 10, "group": list("ab") * 15}).to_csv(
        sheet := tmp_path / "samples.csv", index=False
    )
    for name, part in {"fit": names[:24], "test": names[22:], "one": names[-1:]}.items():
        matrix[part].rename_axis("probe").to_csv(tmp_path / f"{name}.csv")
    words = ("predict", tmp_path / "fit.csv", sheet, "--step", "combat:batch=batch", *QUICK)
    out = run_command(*words, "--test", tmp_path / "test.csv", "--save-model", model := tmp_path / "m.eigenmodel")[1]
    assert "2 of 8 test rows are among the fitted ones" in out
    alone, among = (run_command("apply", model, tmp_path / name, sheet)[1] for name in ("one.csv", "test.csv"))
    assert alone.splitlines()[-1].split()[1:] == among.splitlines()[-1].split()[1:] and "GSM29" in alone
