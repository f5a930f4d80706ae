import numpy as np
import pytest
from sklearn.datasets import make_swiss_roll

from support.cli import json_of, refusal_of, run_command


def saved(path, values):
    np.savetxt(path, values, delimiter=",", header=",".join(f"c{n}" for n in range(values.shape[1])), comments="")
    return path


def test_a_swiss_roll_has_two_dimensions(tmp_path):
    path = saved(tmp_path / "roll.csv", make_swiss_roll(600, random_state=0)[0])
    found = json_of("dimension", path)
    assert [found["intrinsic"]["twonn"], found["intrinsic"]["mle"]] == pytest.approx([2, 2], rel=0.2)
    assert (found["n_samples"], found["n_features"], found["neighbours"]["kept"][-1]) == (600, 3, 1)
    status, out, _ = run_command("dimension", path, "--out", tmp_path / "out")
    assert (status, len(list((tmp_path / "out").glob("*.csv")))) == (0, 2)
    assert "3 components keep 100%" in out


def test_equidistant_rows_give_null_and_a_notice(tmp_path):
    found = json_of("dimension", saved(tmp_path / "corners.csv", np.eye(12) * 1.5))
    assert (found["intrinsic"]["twonn"], found["intrinsic"]["mle"]) == (None, None)
    assert any("same distance" in notice for notice in found["notices"])


def test_too_few_rows_are_refused(tmp_path):
    assert "5 different rows" in refusal_of(
        "dimension", saved(tmp_path / "two.csv", np.array([[1.5, 2.5], [3.5, 0.5]]))
    )
