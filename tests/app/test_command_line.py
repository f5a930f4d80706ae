import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from eigenlens_engine import __version__
from support.cli import json_of, refusal_of, run_command
from support.shared import aligned, reference


@pytest.fixture
def table(tmp_path):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(12, 3)), columns=["a", "b", "c"]).assign(flat=0.1)
    frame.to_csv(path := tmp_path / "table.csv", index=False)
    return path


def python(code, *arguments):
    return subprocess.run([sys.executable, "-c", code, *arguments], capture_output=True, text=True, check=True).stdout


@pytest.mark.parametrize("name", ["usarrests", "iris", "wine"])
@pytest.mark.parametrize(("flags", "key"), [([], "scaled"), (["--scale", "none"], "unscaled")])
def test_pca_gives_the_numbers_of_r(shared, tmp_path, name, flags, key):
    case = reference(shared, "pca_prcomp")[name]
    result, expected = json_of("pca", shared / case["file"], "--out", tmp_path, *flags), case[key]
    rotation, scores = expected["rotation"]["values"], expected["scores_first5"]["values"]
    assert (result["n_samples"], result["features"]) == (case["n"], expected["rotation"]["rows"])
    np.testing.assert_allclose(np.sqrt(result["explained_variance"]), expected["sdev"], rtol=1e-8)
    np.testing.assert_allclose(aligned(np.transpose(result["components"]), rotation), rotation, atol=1e-8)
    written = pd.read_csv(tmp_path / "scores.csv")[expected["scores_first5"]["columns"]][:5]
    np.testing.assert_allclose(aligned(written, scores), scores, atol=1e-8)


def test_an_offset_of_a_billion_leaves_the_shares_of_wine(shared, tmp_path):
    frame = pd.read_csv(shared / "tables/wine.csv")
    frame[frame.columns[:13]] += 1e9
    frame.to_csv(tmp_path / "moved.csv", index=False)
    expected = reference(shared, "pca_prcomp")["wine"]["scaled"]["variance_ratio"]
    np.testing.assert_allclose(json_of("pca", tmp_path / "moved.csv")["explained_variance_ratio"], expected, atol=1e-6)


def test_redirected_output_is_utf8_whatever_the_code_page(tmp_path):
    (path := tmp_path / "greek.csv").write_text("α,β\n1.5,2\n3,4.5\n2,7\n", "utf-8")
    command = [sys.executable, "-m", "eigenlens", "inspect", path]
    done = subprocess.run(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"}, capture_output=True, check=True)
    assert "α".encode() in done.stdout


def test_patterns_are_expanded_and_brackets_are_part_of_a_name(tmp_path, table):
    (parts := tmp_path / "run [1]").mkdir()
    for name in ("a.csv", "b.csv", "c.txt"):
        (parts / name).write_bytes(table.read_bytes())
    assert json_of("pca", parts / "*.csv") == json_of("pca", parts / "a.csv", parts / "b.csv")
    assert "*.tsv" in refusal_of("pca", parts / "*.tsv")
    assert "would be overwritten" in refusal_of("pca", parts / "?.csv", "--save-project", parts / "a.csv")


def test_notices_go_to_stderr_and_into_the_json(table):
    _, out, err = run_command("pca", table, "--components", 2)
    assert out.startswith("2 components carry")
    assert "constant column left out: flat" in err
    assert any("flat" in notice for notice in json_of("pca", table)["notices"])


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--components", "0"], "1 or more"),
        (["--scale", "big"], "big"),
        (["--target", "typo"], "typo"),
        (["--x"], "--x"),
    ],
)
def test_a_wrong_flag_is_one_message(table, flags, cause):
    assert cause in refusal_of("pca", table, *flags)


def test_a_mistyped_command_is_named(table):
    assert "“pcx” is neither a file nor one of the commands" in refusal_of("pcx", table)


def test_version():
    assert python("from eigenlens.cli.main import main; main(['--version'])") == f"eigenlens {__version__}\n"


def test_commands_do_not_import_qt(table):
    code = """
import contextlib, sys
from eigenlens.cli.main import main
main(["pca", sys.argv[1]])
with contextlib.suppress(SystemExit):
    main(["--help"])
print("PySide6" in sys.modules)
"""
    assert python(code, table).endswith("False\n")


def test_the_window_starts_without_the_slow_libraries():
    code = "import sys, eigenlens.launch; print(*{'sklearn', 'scipy', 'pandas', 'polars', 'mrmr'} & set(sys.modules))"
    assert python(code).strip() == ""
