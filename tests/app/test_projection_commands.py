import json

import numpy as np
import pytest

from support.cli import json_of, refusal_of, run_command
from support.components import AWKWARD, planted, saved, saved_awkward
from support.shared import reference


def test_diagnostics_of_gasoline_match_r(shared, tmp_path):
    expected = reference(shared, "diagnostics_gasoline")
    options = ["--target", "octane", "--scale", "none", "--components", 4, "--diagnostics", "--out", tmp_path]
    facts = json_of("pca", shared / expected["file"], *options)
    assert facts["t2"] == pytest.approx(expected["T2"])
    assert facts["q"] == pytest.approx(expected["Q"])
    assert facts["t2_limit"] == pytest.approx(expected["T2_limit_95"]["value"])
    assert facts["q_limit"] == pytest.approx(expected["Q_limit_95"]["value"])
    assert len((tmp_path / "outliers.csv").read_text().splitlines()) == 61


def test_diagnostics_without_a_count_use_the_suggested_one(tmp_path):
    facts = json_of("pca", saved(tmp_path / "t.csv", planted(100, 12)), "--diagnostics")
    assert facts["suggested_components"]["parallel"] == facts["suggested_components"]["cross_validation"] == 3
    assert (facts["diagnostic_components"], len(facts["components"])) == (3, 12)
    assert sum(facts["t2"]) == pytest.approx(3 * 99)


def test_varimax_bootstrap_and_new_data_add_their_keys(tmp_path):
    values = planted(40, 5)
    extras = ["--varimax", "--bootstrap", "--new-data", saved(tmp_path / "new.csv", values[:3]), "--diagnostics"]
    facts = json_of("pca", saved(tmp_path / "t.csv", values), "--components", 2, *extras)
    assert np.sum(np.square(facts["varimax"])) == pytest.approx(sum(facts["explained_variance"]))
    low, high = np.array(facts["intervals"]["explained_variance_ratio"])[:, 0]
    assert low < facts["explained_variance_ratio"][0] < high
    assert facts["new_data"]["t2"] == pytest.approx(facts["t2"][:3])


def test_lda_of_iris(shared, tmp_path):
    facts = json_of("lda", shared / "tables/iris.csv", "--target", "Species", "--leave-one-out", "--out", tmp_path)
    assert facts["explained_variance_ratio"][0] == pytest.approx(0.9912, abs=5e-5)
    assert facts["accuracy"] == pytest.approx(147 / 150)
    assert (tmp_path / "discriminant_confusion.csv").read_text().splitlines()[2] == "versicolor,0,48,2"


def test_lda_refuses_what_it_cannot_do_and_says_why(tmp_path):
    path = saved(tmp_path / "t.csv", planted(20, 4), kind=list("ab" * 10))
    assert "holds amounts" in refusal_of("lda", path, "--target", "v1")
    assert "between 0 and 1" in refusal_of("lda", path, "--target", "kind", "--shrinkage", 2)
    assert "two folds" in refusal_of("lda", path, "--target", "kind", "--folds", 1)
    assert "needs a target" in refusal_of("lda", saved(tmp_path / "u.csv", planted(20, 4)))


@pytest.mark.parametrize("name", AWKWARD)
@pytest.mark.parametrize("command", ["lda", "standard", "none"])
def test_awkward_tables_end_in_finite_numbers_or_a_message(tmp_path, name, command):
    path, values = saved_awkward(tmp_path / "t.csv", name), AWKWARD[name][0]
    extras = ["--diagnostics", "--varimax", "--new-data", path, *["--bootstrap"] * (len(values) > 3)]
    words = ["lda"] if command == "lda" else ["pca", "--scale", command, *extras]
    status, out, err = run_command(*words, path, "--target", "kind", "--json", "--out", tmp_path / "out")
    if status:
        assert (status, len(err.splitlines())) == (2, 1)
        assert name in ("all constant", "huge") or (command == "lda" and name in ("two rows", "one class")), err
    else:
        facts = json.loads(out)
        facts.get("suggested_components", {}).pop("cross_validation", None)
        assert "null" not in json.dumps(facts)
