"""The flags, JSON keys and file names of release 0.1.0. A release may add to them, and never take away."""

import json
import re
from pathlib import Path

import pytest

from eigenlens.cli.main import main
from eigenlens_engine import project_table
from support.cli import json_of
from support.exports import study
from support.faces import face_files, write_files

RELEASED = json.loads(Path(__file__).with_name("released.json").read_text("utf-8"))


def write_inputs(folder):
    study(30, 4).to_csv(folder / "table.csv", index=False)
    write_files(folder / "faces", face_files(3, 4))
    write_files(folder / "texts", {f"{'ab'[n % 2]}/{n}.txt": b"several ordinary words " * n for n in range(1, 7)})


def keys_of(facts, prefix=""):
    """With those of the objects within, unless their keys are the user's names."""
    for key, value in facts.items():
        yield prefix + key
        inner = value[0] if isinstance(value, list) and value else value
        if isinstance(inner, dict) and key not in ("classes", "picked_in_folds", "distance"):
            yield from keys_of(inner, f"{prefix}{key}.")


@pytest.fixture
def inputs(tmp_path, monkeypatch):
    write_inputs(tmp_path)
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("command", RELEASED["flags"])
def test_flags(command, capsys):
    with pytest.raises(SystemExit):
        main([command, "--help"])
    assert set(RELEASED["flags"][command].split()) <= set(re.findall(r"-[\w-]+", capsys.readouterr().out))


@pytest.mark.parametrize("line", RELEASED["answers"])
def test_keys_and_files(line, inputs):
    facts, released = json_of(*line.split(), "--out", "out"), RELEASED["answers"][line]
    assert set(released["keys"].split()) <= set(keys_of(facts))
    assert set(released["files"].split()) <= {file.name for file in Path("out").iterdir()}


def test_the_tables_of_a_project(inputs):
    json_of("select", "table.csv", "--target", "kind", "-k", 2, "--save-project", "a.eigenlens")
    for title, columns in RELEASED["tables"].items():
        assert set(columns.split("|")) <= set(project_table("a.eigenlens", title).columns), title


def test_new_rows_keep_the_labels_of_a_categorical_feature(tmp_path):
    path = tmp_path / "fit.csv"
    path.write_text("a,b,site\n" + "".join(f"{row * 0.7},{row % 5 + 0.5},{'xy'[row % 2]}\n" for row in range(12)))
    json_of("pca", path, "--feature", "site", "--components", 2, "--save-model", tmp_path / "m.eigenmodel")
    json_of("apply", tmp_path / "m.eigenmodel", path, "--out", tmp_path / "out")
    assert (tmp_path / "out" / "new_rows.csv").read_text("utf-8-sig").startswith("row,site,PC1,")
