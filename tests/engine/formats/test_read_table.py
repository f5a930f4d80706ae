import numpy as np
import pandas as pd
import pytest

from eigenlens_engine import EigenlensError, read_table


@pytest.fixture
def path(tmp_path):
    (path := tmp_path / "t.csv").write_text("tube;mass (g);group;len\na;1,5;x;20\nb;NA;y;19,5\nc;4;x;21\nd;2;y;7\n")
    return path


def test_a_table_gives_its_matrix_target_and_notices(path):
    table = read_table(path)
    assert (table.n_samples, table.features, table.target) == (4, ("mass (g)", "len"), "group")
    np.testing.assert_array_equal(table.X, [[1.5, 20], [np.nan, 19.5], [4, 21], [2, 7]])
    assert (table.y.tolist(), table.columns[1].unit) == (["x", "y", "x", "y"], "g")
    assert table.notices == ("Read as missing: 1 × “NA”.",)


def test_the_frame_is_what_pandas_reads_when_told_how(path):
    pd.testing.assert_frame_equal(read_table(path).to_frame(), pd.read_csv(path, sep=";", decimal=","))


def test_keywords_override_the_guesses(path):
    table = read_table([path, str(path)], target="len", ignore="group", separator="semicolon", missing_marks="4")
    assert (table.features, table.y[:2].tolist(), np.isnan(table.X).sum()) == (("mass (g)",), [20, 19.5], 4)


@pytest.mark.parametrize(
    "keywords", [{"target": "size"}, {"decimal": ";"}, {"kinds": {"len": "float"}}, {"encoding": "zlib"}]
)
def test_a_wrong_keyword_is_a_typed_error(path, keywords):
    with pytest.raises(EigenlensError, match=r"size|;|float|zlib"):
        read_table(path, **keywords)
