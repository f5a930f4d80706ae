import json

import numpy as np
import pytest
from sklearn.decomposition import PCA

from support.cli import json_of, refusal_of, run_command
from support.components import AWKWARD, planted, saved, saved_awkward
from support.faces import face_files, write_files
from support.shared import reference
from support.showers import simulated_arrays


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
        facts.pop("group", None)
        assert "null" not in json.dumps(facts)


def test_pictures_are_analysed_by_their_pixels(tmp_path):
    files = face_files(3, 4)
    pixels = np.array(list(files.values())).reshape(12, -1) / 255
    facts = json_of("pca", write_files(tmp_path, files), "--scale", "none", "--components", 3)
    assert facts["explained_variance_ratio"] == pytest.approx(
        PCA(3, svd_solver="full").fit(pixels).explained_variance_ratio_, rel=1e-5
    )


def test_texts_and_camera_events_are_analysed_by_their_features(tmp_path):
    texts = write_files(tmp_path / "texts", {"a/1.txt": b"ravens fly", "a/2.txt": b"ravens", "b/1.txt": b"owls fly"})
    np.savez(tmp_path / "run.npz", **simulated_arrays(30))
    assert "word: ravens" in json_of("pca", texts)["features"]
    assert any("width" in name for name in json_of("pca", tmp_path / "run.npz")["features"])
