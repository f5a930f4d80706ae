import pytest

from support.cli import json_of, refusal_of, run_command
from support.shared import reference


def test_map_gives_the_factors_of_r_and_writes_their_tables(shared, tmp_path):
    expected = reference(shared, "ordination")["factors"]
    words = ("map", shared / expected["file"], "--method", "factor", "--components", 5, "--rotation", "promax")
    answer = json_of(*words, "--out", tmp_path)
    assert answer["uniquenesses"] == pytest.approx(expected["uniquenesses"], abs=1e-4)
    assert answer["kmo"] == pytest.approx(expected["kmo"]) and len(answer["scores"][0]) == 5
    assert {"factor_loadings", "scales", "row_scores"} <= {path.stem for path in tmp_path.iterdir()}
    assert "χ²(300) = 6,000.9, p < 0.001" in run_command(*words)[1]


@pytest.mark.parametrize("method", ["mca", "famd"])
def test_map_gives_the_eigenvalues_of_factominer(shared, method):
    expected = reference(shared, "ordination")[method]
    answer = json_of("map", shared / expected["file"], "--method", method)
    assert answer["eigenvalues"][:5] == pytest.approx(expected["eigenvalues"])


def test_a_flag_of_another_method_is_refused(tmp_path):
    (path := tmp_path / "a.csv").write_text("a,b\n1,2\n3,1\n5,9\n")
    assert "--distance is for pcoa" in refusal_of("map", path, "--method", "ca", "--distance", "bray")
    assert "--rotation needs" in refusal_of("map", path, "--rotation", "promax")
