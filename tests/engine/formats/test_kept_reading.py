"""What was chosen in another program's file holds in a moved project, and for a model's new rows."""

import csv

import numpy as np
import pytest
from scipy.io import savemat

from eigenlens.cli.main import main
from eigenlens_engine import project_table

VALUES = np.random.default_rng(0).uniform(1, 9, size=(2, 5, 4)).round(2)


def write_proteins(path, n_samples):
    names = [f"{measure} s{number}" for measure in ("LFQ intensity", "iBAQ") for number in range(n_samples)]
    rows = [[f"P{at}", *VALUES[:, :n_samples, at].ravel()] for at in range(4)]
    path.write_text("\n".join("\t".join(map(str, row)) for row in [["Protein IDs", *names], *rows]))


def write_workspace(path, n_samples):
    savemat(path, {"X": np.hstack(VALUES[:, :n_samples]), "other": VALUES[1, :n_samples]}, appendmat=False)


@pytest.mark.parametrize(
    ("write", "choice"), [(write_proteins, ["--intensity", "iBAQ"]), (write_workspace, ["--sheet", "other"])]
)
def test_the_chosen_values_are_kept(tmp_path, monkeypatch, write, choice):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a").mkdir()
    write(tmp_path / "a" / "fit", 5)
    write(tmp_path / "new", 1)
    saving = ["--save-project", "a/p.eigenlens", "--save-model", "m.eigenmodel"]
    assert main(["pca", "a/fit", *choice, "--components", "2", "--scale", "none", *saving]) == 0
    (tmp_path / "a").rename("b")
    assert main(["apply", "m.eigenmodel", "new", "--out", "out"]) == 0

    left, sizes, _ = np.linalg.svd(VALUES[1] - VALUES[1].mean(axis=0))
    scores = np.abs(left[:, 0] * sizes[0])
    with (tmp_path / "out" / "new_rows.csv").open(encoding="utf-8-sig") as file:
        assert [abs(float(row["PC1"])) for row in csv.DictReader(file)] == pytest.approx(scores[:1])
    assert np.abs(project_table("b/p.eigenlens", "Scores")["PC1"].to_numpy()) == pytest.approx(scores)
