import csv

import numpy as np
import pytest
from PIL import Image
from sklearn.decomposition import PCA
from sklearn.model_selection import LeaveOneOut, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

from support.cli import json_of, refusal_of, run_command
from support.faces import face, face_files, write_files


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return write_files(tmp_path_factory.mktemp("faces"), face_files(4, 6))


def test_the_json_holds_shares_matches_and_accuracy(folder, tmp_path):
    write_files(tmp_path, {"new.png": face(1, 9)})
    answer = json_of("faces", folder, "--components", 8, "--query", tmp_path / "new.png", "--validate", "loo")
    values = np.array([pixels.ravel() for pixels in face_files(4, 6).values()], float)
    assert answer["explained_variance_ratio"] == pytest.approx(
        PCA(8, svd_solver="full").fit(values).explained_variance_ratio_
    )
    assert (answer["n_images"], answer["n_people"], answer["image_shape"]) == (24, 4, [48, 40])
    assert (len(answer["matches"]), answer["matches"][0]["person"], answer["verdict"]) == (16, "p2", "match")
    assert set(answer["matches"][0]) == {"path", "person", "distance"}
    pipeline = make_pipeline(PCA(8, svd_solver="full"), KNeighborsClassifier(1))
    assert answer["accuracy"] == cross_val_score(pipeline, values, np.arange(24) // 6, cv=LeaveOneOut()).mean()


def test_flags_crop_resize_and_trim(folder):
    answer = json_of("faces", folder, "--crop", "4,6,30,40", "--resize", "50%", "--trim", 2, "--equalise")
    assert answer["image_shape"] == [16, 11]


def test_out_writes_the_mean_face_eigenfaces_scores_and_evaluation(folder, tmp_path):
    words = ["--components", 3, "--validate", "kfold", "--query", "p1/1.png", "--out", tmp_path]
    status, out, _ = run_command("faces", folder, *words)
    assert status == 0
    assert "24 pictures of 4 people (by folder)" in out
    tables = ["eigenface_variance", "eigenfaces", "face_accuracy", "face_confusion", "face_predictions", "face_scores"]
    assert sorted(path.stem for path in tmp_path.glob("*.csv")) == [*tables, "matches"]
    assert len(list(tmp_path.glob("eigenface_*.png"))) == 3
    mean = np.mean(list(face_files(4, 6).values()), axis=0)
    np.testing.assert_allclose(np.asarray(Image.open(tmp_path / "mean_face.png")), mean, atol=0.51)
    axes = np.loadtxt(tmp_path / "eigenfaces.csv", delimiter=",", skiprows=1)
    first = list(csv.reader((tmp_path / "face_scores.csv").read_text().splitlines()))[1]
    assert first[:3] == ["1", "p1/1.png", "p1"]
    scores = (face(0, 0).ravel() / 255 - axes[:, 2]) @ axes[:, 3:]
    assert list(map(float, first[3:])) == pytest.approx(scores, abs=1e-5)


def test_a_table_of_pixels_is_read_with_its_target(tmp_path):
    rows = [[f"p{who}", *face(who, at)[::4, ::4].flat] for who in range(3) for at in range(5)]
    with (tmp_path / "t.csv").open("w", newline="") as file:
        csv.writer(file).writerows([["who", *(f"v{at}" for at in range(120))], *rows])
    answer = json_of("faces", tmp_path / "t.csv", "--target", "who", "--width", 10)
    assert (answer["n_people"], answer["image_shape"]) == (3, [12, 10])


def test_one_person_gives_eigenfaces_and_a_reason_for_no_accuracy(tmp_path):
    write_files(tmp_path, face_files(1, 5))
    assert sum(json_of("faces", tmp_path)["explained_variance_ratio"]) == pytest.approx(1)
    assert "at least two people" in refusal_of("faces", tmp_path, "--validate", "loo", "--method", "fisherfaces")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--query", "gone.png"], "gone.png does not exist"),
        (["--crop", "1,2,3"], "four whole numbers"),
        (["--resize", "nan"], "not a number"),
        (["--resize", "0"], "above 0"),
        (["--query", "p1/1.png", "--method", "svm"], "--validate"),
        (["--validate", "kfold", "--folds", "1"], "two folds"),
    ],
)
def test_a_bad_request_names_its_cause(folder, words, cause):
    assert cause in refusal_of("faces", folder, *words)


def test_an_empty_folder_a_folder_of_texts_and_one_picture_name_their_cause(tmp_path):
    assert "holds no files" in refusal_of("faces", tmp_path)
    assert "no pictures" in refusal_of("faces", write_files(tmp_path / "texts", {"a.txt": b"Some words"}))
    assert "at least two pictures" in refusal_of("faces", write_files(tmp_path / "one", face_files(1, 1)))
